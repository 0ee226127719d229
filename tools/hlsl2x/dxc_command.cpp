#include "commands.h"
#include "hlsl2x/dxc.h"
#include "hlsl2x/settings.h"

namespace hlsl2x::tool {
namespace {

constexpr std::string_view kHelp = R"(Compiles HLSL with DXC's flags and DXC's defaults.

Usage: hlsl2x dxc [FLAGS] FILE      or      hlsl2x-dxc [FLAGS] FILE

The commonest of DXC's flags, each also with '/' for '-':
  -T PROFILE  -E NAME  -D NAME[=VALUE]  -I FOLDER  -HV VERSION  -enable-16bit-types  -Zpr  -Zi  -WX  -Wno-NAME
  -spirv  -fspv-target-env=ENV  -fvk-use-dx-layout  -fvk-{b,t,s,u}-shift AMOUNT SPACE
  -Fo FILE  -Fc FILE  -Fh FILE  -Vn NAME  -Fe FILE  -Fd FILE  -P  -Fi FILE  -M  -MD  -MF FILE  @FILE

A flag that cannot change the output is accepted. One that would, and that hlsl2x lacks, is an error.

Additions:
  --target NAME       spirv, dxil, vulkan-glsl, glsl, essl, msl, wgsl or llvm
  -MP                 Add an empty rule for each file to the depfile, so that Make goes on if one is renamed
  -fsyntax-only       Only report errors
  --batch FILE        Run the command line on each line of FILE, in parallel; other flags apply to every line
  --jobs COUNT        The threads for --batch; by default one a core
  --reflect FILE, --header FILE, --reproducer FILE, and the settings that 'hlsl2x --help' lists, in their long form

Examples:
  hlsl2x dxc -T ps_6_0 -E main lit.hlsl -Fo lit.dxil
  hlsl2x dxc -T cs_6_0 -spirv -fspv-target-env=vulkan1.2 blur.hlsl -Fo blur.spv
  hlsl2x dxc -T cs_6_0 -spirv --target msl blur.hlsl -Fo blur.metal
)";

}  // namespace

ExitStatus runDxcCommand(std::span<const std::string> words) {
  DxcCommand command = parseDxcArguments(words);
  if (command.showHelp) return print(kHelp);
  if (command.showVersion) return printVersion();
  if (!command.batchFile.empty()) runAndExit(readDxcBatch(command.batchFile, words), command.threads, command.colour);
  takeStandardInput(command.job);
  runAndExit({&command.job, 1}, 1, command.colour);
}

}  // namespace hlsl2x::tool
