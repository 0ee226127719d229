#include <csignal>
#include <string>
#include <vector>

#include "commands.h"
#include "heap.h"
#include "hlsl2x/settings.h"

namespace hlsl2x::tool {
namespace {

/// The process still dies by its signal, so that debuggers and core dumps see the fault where it happened.
[[maybe_unused]] void reportCrash(int signal) {
  std::signal(signal, SIG_DFL);
  printError(
      "hlsl2x: internal error: the compiler crashed. This is a fault in hlsl2x, not in the shader; run the same "
      "command with '--reproducer FILE' to get one file that shows it, and report that.\n");
  std::raise(signal);
}

ExitStatus run(std::string_view program, std::span<const std::string> words) {
  if (program.ends_with("dxc") || program.ends_with("dxc.exe")) return runDxcCommand(words);
  if (!words.empty() && words.front() == "dxc") return runDxcCommand(words.subspan(1));
  return runNativeCommand(words);
}

}  // namespace
}  // namespace hlsl2x::tool

int main(int count, char** arguments) {
  using namespace hlsl2x::tool;
#ifndef HLSL2X_SANITIZED
  for (const int signal : {SIGSEGV, SIGILL, SIGFPE, SIGABRT}) std::signal(signal, reportCrash);
#endif
  keepFreedMemory();
  try {
    return run(arguments[0], std::vector<std::string>(arguments + 1, arguments + count));
  } catch (const hlsl2x::UsageError& error) {
    printError("hlsl2x: error: " + std::string(error.what()) + "\n");
    return WrongUsage;
  } catch (const std::exception& error) {
    printError("hlsl2x: internal error: " + std::string(error.what()) + "\n");
    return OurFault;
  }
}
