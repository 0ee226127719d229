// Running other programs, which files.h declares.
#include <chrono>
#include <stdexcept>
#include <thread>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include "hlsl2x/dxc.h"
#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

namespace fs = llvm::sys::fs;

void enter(const llvm::Twine& folder) {
  if (const std::error_code error = fs::set_current_path(folder))
    throw std::runtime_error(folder.str() + ": " + error.message());
}

int runDirectly(const std::vector<std::string>& words, const std::string& folder, const TemporaryFolder& streams) {
  llvm::SmallString<128> home;
  if (fs::current_path(home)) throw std::runtime_error("the current folder is gone");
  if (!folder.empty()) enter(folder);
  const std::string in = streams.path("in"), out = streams.path("out"), err = streams.path("err");
  const std::vector<llvm::StringRef> arguments(words.begin(), words.end());
  const int status = llvm::sys::ExecuteAndWait(*llvm::sys::findProgramByName(words.front()), arguments, std::nullopt,
                                               {{in, out, err}});
  enter(home);
  return status;
}

/// Wine can start one of this machine's own programs, but not wait for it, so a script leaves the status in a file.
int runFromWine(const std::vector<std::string>& words, const std::string& folder, const TemporaryFolder& streams) {
  const auto quoted = [](const std::string& word) { return joinShellWords({&word, 1}); };
  const std::string script =
      streams.write("script", "s=" + quoted(streams.path()) + "\n(cd " + quoted(folder.empty() ? "." : folder) +
                                  " && exec " + joinShellWords(words) + ") <$s/in >$s/out 2>$s/err\n" +
                                  "echo $? >$s/partial; mv $s/partial $s/status\n");
  bool failed = false;
  llvm::sys::ExecuteNoWait("/bin/sh.", {"sh", script}, std::nullopt, {}, 0, nullptr, &failed);
  if (failed) throw std::runtime_error("wine cannot start /bin/sh");
  while (!streams.has("status")) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return std::stoi(streams.read("status"));
}

ProgramRun capture(decltype(runDirectly) run, const std::vector<std::string>& words, const std::string& folder,
                   std::string_view input) {
  const TemporaryFolder streams;
  streams.write("in", input);
  streams.write("out", "");
  streams.write("err", "");
  const int status = run(words, folder, streams);
  return {status, streams.read("out"), streams.read("err")};
}

}  // namespace

std::optional<std::string> findProgram(std::string_view name) {
  if (kUnderWine) {
    const ProgramRun found = runProgram({"sh", "-c", "command -v \"$0\"", std::string(name)});
    return found.status == 0 ? std::optional(llvm::StringRef(found.output).rtrim().str()) : std::nullopt;
  }
  const auto found = llvm::sys::findProgramByName(name);
  return found ? std::optional(*found) : std::nullopt;
}

ProgramRun runProgram(const std::vector<std::string>& words, const std::string& folder, std::string_view input) {
  return kUnderWine ? capture(runFromWine, words, folder, input) : runNativeProgram(words, folder, input);
}

ProgramRun runNativeProgram(const std::vector<std::string>& words, const std::string& folder, std::string_view input) {
  if (!llvm::sys::findProgramByName(words.front())) return {-1, "", words.front() + " is not on PATH"};
  return capture(runDirectly, words, folder, input);
}

}  // namespace hlsl2x::test
