#include "tests/support/webgpu.h"

#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"

namespace hlsl2x::test {
namespace {

namespace json = llvm::json;

std::string installation() {
  const char* folder = std::getenv("HLSL2X_WEBGPU");
  return folder ? folder : "";
}

/// The other end of webgpu_server.mjs. They talk through files, which every system has.
class Server {
 public:
  explicit Server(std::vector<std::string> runtime) : command_(std::move(runtime)) {
    command_.insert(command_.end(), {sourcePath("tests/support/webgpu_server.mjs"), installation(), mailbox_.path()});
  }

  /// The reply has `result` or `error`.
  json::Object ask(const std::string& script, json::Value argument) {
    if (!isRunning_) start();
    const json::Value request = json::Object{{"script", sourcePath(script)}, {"argument", std::move(argument)}};
    if (llvm::sys::fs::rename(mailbox_.write("draft", llvm::formatv("{0}", request).str()), mailbox_.path("request")))
      throw std::runtime_error("cannot hand a request to " + command_.front());
    while (!mailbox_.has("reply")) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      if (!mailbox_.has("ended")) continue;
      // The next test gets a new one.
      isRunning_ = false;
      throw std::runtime_error(command_.front() + " has ended: " + mailbox_.read("log"));
    }
    json::Value reply = llvm::cantFail(json::parse(mailbox_.read("reply")));
    llvm::sys::fs::remove(mailbox_.path("reply"));
    return std::move(*reply.getAsObject());
  }

 private:
  void start() {
    llvm::sys::fs::remove(mailbox_.path("ended"));
    std::vector<std::string> words = {"sh", "-c", R"({ "$@"; : > "$0/ended"; } > "$0/log" 2>&1 &)", mailbox_.path()};
    words.insert(words.end(), command_.begin(), command_.end());
    isRunning_ = runProgram(words).status == 0;
    if (!isRunning_) throw std::runtime_error("cannot start " + command_.front());
  }

  const TemporaryFolder mailbox_;  ///< The server ends when it is removed.
  std::vector<std::string> command_;
  bool isRunning_ = false;
};

Server& dawn() {
  static Server server({findProgram("node").value()});
  return server;
}

Server& wgpu() {
  static Server server(
      {installation() + "/deno", "run", "--allow-read", "--allow-write", "--allow-env", "--unstable-webgpu"});
  return server;
}

}  // namespace

bool hasWebGpu() { return !installation().empty() && fileExists(installation() + "/deno") && findProgram("node"); }

json::Value describeShader(const std::string& code, const Reflection& reflection) {
  return json::Object{{"code", code}, {"reflection", llvm::cantFail(json::parse(toJson(reflection)))}};
}

json::Value runOnDawn(const std::string& script, json::Value argument) {
  json::Object reply = dawn().ask(script, std::move(argument));
  if (const std::optional<llvm::StringRef> error = reply.getString("error")) throw std::runtime_error(error->str());
  return std::move(reply["result"]);
}

std::string faultsOfWgsl(const std::string& code, const Reflection& reflection) {
  std::string faults;
  for (Server* server : {&dawn(), &wgpu()})
    faults +=
        server->ask("tests/support/check_wgsl.mjs", describeShader(code, reflection)).getString("error").value_or("");
  return faults.empty() ? faults : faults + "\n" + code;
}

}  // namespace hlsl2x::test
