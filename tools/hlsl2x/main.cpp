#include <new>
#include <string>
#include <system_error>
#include <vector>

#include "commands.h"
#include "hlsl2x/settings.h"
#include "support/platform/heap.h"
#include "support/platform/process.h"

namespace hlsl2x::tool {
namespace {

constexpr std::string_view kCrash =
    "hlsl2x: error: internal error: a crash\n"
    "hlsl2x: note: this is a fault in hlsl2x, not in the shader; run the same command with '--reproducer FILE' to get "
    "one file that shows it, and report that\n";
constexpr std::string_view kOurFault = kCrash.substr(kCrash.find('\n') + 1);
constexpr const char* kOutOfMemory = "hlsl2x: error: out of memory\n";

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
  hlsl2x::platform::catchCrashes(kCrash, OurFault);
  hlsl2x::platform::catchLlvmOutOfMemory(kOutOfMemory, ShaderFailed);
  hlsl2x::platform::keepFreedMemory();
  try {
    return run(arguments[0], std::vector<std::string>(arguments + 1, arguments + count));
  } catch (const hlsl2x::UsageError& error) {
    return fail(WrongUsage, error.what());
  } catch (const std::system_error& error) {
    return fail(ShaderFailed, error.what());
  } catch (const std::bad_alloc&) {
    printError(kOutOfMemory);
    return ShaderFailed;
  } catch (const std::exception& error) {
    return fail(OurFault, "internal error: " + std::string(error.what()));
  }
}
