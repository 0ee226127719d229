#include <cctype>
#include <new>
#include <string>
#include <system_error>
#include <vector>

#include "commands.h"
#include "hlsl2x/settings.h"
#include "support/platform/deferred_start.h"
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

/// As hlsl2x-dxc, dxc and DXC.EXE are.
bool isNamedDxc(std::string name) {
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return name.ends_with("dxc") || name.ends_with("dxc.exe");
}

ExitStatus run(const std::string& program, std::span<const std::string> words) {
  if (isNamedDxc(program)) return runDxcCommand(words);
  if (!words.empty() && words.front() == "dxc") return runDxcCommand(words.subspan(1));
  startCommandLineParser();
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
    const std::vector<std::string> words = hlsl2x::platform::startProgram(count, arguments);
    return run(words.front(), std::span(words).subspan(1));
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
