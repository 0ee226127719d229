#include <atomic>
#include <csignal>
#include <string>
#include <system_error>
#include <tuple>
#include <vector>

#include <unistd.h>

#include "commands.h"
#include "heap.h"
#include "hlsl2x/settings.h"

namespace hlsl2x::tool {
namespace {

constexpr std::string_view kOurFault =
    "hlsl2x: note: this is a fault in hlsl2x, not in the shader; run the same command with '--reproducer FILE' to get "
    "one file that shows it, and report that\n";

/// Calls only what a signal handler may: the thread may have stopped while it held one of the C library's locks.
void reportCrash(int /*signal*/) {
  static std::atomic_flag isReported;
  // Threads that share a faulty header crash together.
  if (isReported.test_and_set()) {
    for (;;) pause();
  }
  for (const std::string_view line : {std::string_view("hlsl2x: error: internal error: a crash\n"), kOurFault})
    std::ignore = write(STDERR_FILENO, line.data(), line.size());
  _exit(OurFault);
}

[[maybe_unused]] void catchCrashes() {
  static char room[1 << 16];
  const stack_t signalStack{.ss_sp = room, .ss_size = sizeof room};
  sigaltstack(&signalStack, nullptr);
  struct sigaction action{};
  action.sa_handler = reportCrash;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) sigaction(signal, &action, nullptr);
}

ExitStatus fail(ExitStatus status, const std::string& message) {
  printError("hlsl2x: error: " + message + "\n");
  if (status == OurFault) printError(kOurFault);
  return status;
}

ExitStatus run(std::string_view program, std::span<const std::string> words) {
  if (program.ends_with("dxc")) return runDxcCommand(words);
  if (!words.empty() && words.front() == "dxc") return runDxcCommand(words.subspan(1));
  return runNativeCommand(words);
}

}  // namespace
}  // namespace hlsl2x::tool

int main(int count, char** arguments) {
  using namespace hlsl2x::tool;
#ifndef HLSL2X_SANITIZED
  catchCrashes();
#endif
  keepFreedMemory();
  try {
    return run(arguments[0], std::vector<std::string>(arguments + 1, arguments + count));
  } catch (const hlsl2x::UsageError& error) {
    return fail(WrongUsage, error.what());
  } catch (const std::system_error& error) {
    return fail(ShaderFailed, error.what());
  } catch (const std::exception& error) {
    return fail(OurFault, "internal error: " + std::string(error.what()));
  }
}
