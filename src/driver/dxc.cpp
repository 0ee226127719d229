#include "hlsl2x/dxc.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "driver/dxc_flags.h"
#include "driver/setting_value.h"
#include "driver/words.h"
#include "hlsl2x/settings.h"

namespace hlsl2x {
namespace {

using driver::DxcFlags;
using driver::usageError;

DxcFlags dxcDefaults() {
  DxcFlags flags;
  flags.job().depfileHasEmptyRules = false;
  Options& options = flags.options();
  options.convention = Convention::Dxc;
  options.vulkan.version = 10;
  options.stageInterface.direct3DPositionW = false;
  options.stageInterface.direct3DVertexId = false;
  options.stageInterface.direct3DInstanceId = false;
  return flags;
}

std::string withExtension(llvm::StringRef path, const char* extension) {
  llvm::SmallString<128> name(path);
  llvm::sys::path::replace_extension(name, extension);
  return name.str().str();
}

void settleTarget(DxcFlags& flags) {
  Options& options = flags.options();
  if (!flags.namesTarget) options.target = flags.spirv ? Target::Spirv : Target::Dxil;
  if (!isDirect3D(options.target)) {
    if (!flags.unsupportedForSpirv.empty())
      usageError("hlsl2x does not support DXC's flag '-" + flags.unsupportedForSpirv + "'");
    if (!flags.namesLayout) options.layout = BufferLayout::Vulkan;
    return;
  }
  if (!flags.unsupportedForDxil.empty())
    usageError("hlsl2x does not support DXC's flag '-" + flags.unsupportedForDxil + "' for DXIL");
  options.stageInterface.direct3DPositionW = true;
  options.stageInterface.direct3DVertexId = true;
  options.stageInterface.direct3DInstanceId = true;
}

void settleLanguage(DxcFlags& flags) {
  Options& options = flags.options();
  LanguageOptions& language = options.language;
  DxilOptions& dxil = options.dxil;
  if (dxil.onlyRootSignature && dxil.rootSignatureMacro.empty())
    dxil.rootSignatureMacro = options.entryPoint.empty() ? "main" : options.entryPoint;
  // DXC warns too, and goes on even under -WX.
  if (options.shaderModel.origin == ShaderModelOption::Origin::OlderProfile)
    options.warnings.switches.insert(options.warnings.switches.begin(), "no-error=dxil-older-profile");
  if (!options.stage && !dxil.onlyRootSignature && flags.job().request.task != Task::Preprocess)
    usageError("a profile is needed, as in -T ps_6_0");
  if (options.stage == Stage::Library)
    options.entryPoint.clear();
  else if (options.entryPoint.empty())
    options.entryPoint = "main";

  if (language.backwardCompatible && !flags.namesLanguage) language.version = kHlsl2016;
  if (language.backwardCompatible && language.version > kHlsl2016) usageError("-Gec needs HLSL 2016");
  if (language.enable16BitTypes && (language.version < kHlsl2018 || options.shaderModel < kShaderModel6_2))
    usageError("-enable-16bit-types needs shader model 6.2 and HLSL 2018, or later ones");
  if (!options.dxil.denormals.empty() && options.shaderModel < kShaderModel6_2)
    usageError("-denorm needs shader model 6.2 or later");
  if (flags.columnMajor && language.rowMajorMatrices) usageError("-Zpr and -Zpc contradict each other");
}

void warnOfUnusedArgument(DxcFlags& flags, std::string message) {
  const WarningOptions& warnings = flags.options().warnings;
  if (!warnings.silent && !llvm::is_contained(warnings.switches, "no-unused-command-line-argument"))
    flags.job().warnings.push_back({Severity::Warning, "unused-command-line-argument", std::move(message)});
}

void settleDebug(DxcFlags& flags) {
  Options& options = flags.options();
  flags.debug.settle(options);
  if (options.debugInfo) options.debug.arguments = std::move(flags.dxcWords);
  std::string& pdb = flags.job().files.pdb;
  if (pdb.empty() || (options.debugInfo && options.target == Target::Dxil)) return;
  // Builds written for older versions of DXC pass it for every target.
  if (options.target != Target::Dxil)
    warnOfUnusedArgument(flags, "only DXIL keeps its debug information apart, so -Fd writes nothing");
  else if (!flags.call)
    usageError("-Fd needs -Zi or -Zs");
  pdb.clear();
}

void settleInput(DxcFlags& flags) {
  std::vector<std::string>& inputs = flags.inputs;
  if (flags.preprocess && flags.preprocessedFile.empty() && inputs.size() == 2) {
    // FXC's form, -P OUTPUT, which builds written for older versions of DXC use.
    flags.preprocessedFile = inputs[flags.inputsBeforePreprocess == 0 ? 0 : 1];
    inputs.erase(inputs.begin() + (flags.inputsBeforePreprocess == 0 ? 0 : 1));
  }
  if (inputs.empty()) usageError("no input file; try --help");
  flags.job().request.path = inputs.back();
  inputs.pop_back();
  if (!inputs.empty())
    warnOfUnusedArgument(
        flags, "as in DXC, only the last input file is compiled; ignoring '" + llvm::join(inputs, "', '") + "'");
}

void settleFiles(DxcFlags& flags) {
  Job& job = flags.job();
  JobFiles& files = job.files;
  Task& task = job.request.task;
  if (!job.arrayName.empty() && files.array.empty()) usageError("-Vn needs -Fh");
  if (flags.writeDependencies && files.depfile.empty()) files.depfile = withExtension(job.request.path, "d");
  const bool writesNothing = files.code.empty() && files.listing.empty() && files.array.empty() &&
                             files.reflection.empty() && files.header.empty() && !files.hasDxilParts();

  if (flags.preprocess) {
    task = Task::Preprocess;
    files.code = flags.preprocessedFile.empty() ? withExtension(job.request.path, "i") : flags.preprocessedFile;
  } else if (flags.printDependencies || (writesNothing && !files.depfile.empty())) {
    task = Task::Preprocess;
    job.depfileTarget = files.code.empty() ? job.request.path : files.code;
    if (files.depfile.empty()) files.depfile = kPrinted;
    files = {.depfile = files.depfile, .messages = files.messages, .reproducer = files.reproducer};
  } else if (task == Task::DumpTree) {
    files.code = kPrinted;
  } else if (task == Task::Compile && writesNothing) {
    files.listing = kPrinted;
  }
}

bool namesOneCompile(const DxcCommand& command) {
  return !command.showHelp && !command.showVersion && command.batchFile.empty();
}

void settle(DxcFlags& flags) {
  settleInput(flags);
  settleFiles(flags);
  settleTarget(flags);
  settleLanguage(flags);
  settleDebug(flags);
}

DxcCommand readCommand(std::span<const std::string> words, DxcFlags flags) {
  driver::readDxcFlags(driver::expandResponseFiles(words, flags.job().otherInputs), flags);
  if (!namesOneCompile(flags.command)) return std::move(flags.command);

  settle(flags);
  if (!flags.job().files.reproducer.empty()) flags.job().commandLine = "hlsl2x dxc " + joinShellWords(flags.otherWords);
  return std::move(flags.command);
}

}  // namespace

DxcCommand parseDxcArguments(std::span<const std::string> words) { return readCommand(words, dxcDefaults()); }

DxcLibraryCall parseDxcLibraryArguments(std::span<const std::string> words) {
  DxcFlags flags = dxcDefaults();
  flags.call.emplace();
  driver::readDxcFlags(words, flags);
  if (!namesOneCompile(flags.command)) usageError("the library takes only the flags of one compile");
  if (flags.inputs.empty()) flags.inputs.emplace_back("hlsl.hlsl");
  // Whatever else is asked for, the library gives only the dependencies.
  flags.printDependencies |= flags.writeDependencies || !flags.job().files.depfile.empty();
  settle(flags);
  flags.call->job = std::move(flags.job());
  return std::move(*flags.call);
}

std::vector<Job> readDxcBatch(const std::string& path, std::span<const std::string> common) {
  DxcFlags commonFlags = dxcDefaults();
  driver::readDxcFlags(driver::expandResponseFiles(common, commonFlags.job().otherInputs), commonFlags);
  commonFlags.command.batchFile.clear();
  commonFlags.job().otherInputs.push_back(path);

  const std::string text = driver::readTextFile(path);
  std::vector<Job> jobs;
  unsigned lineNumber = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    ++lineNumber;
    try {
      std::vector<std::string> words;
      driver::splitShellWords(line, words);
      if (words.empty()) continue;
      DxcCommand command = readCommand(words, commonFlags);
      if (!namesOneCompile(command)) usageError("each line of a batch must name one compile");
      jobs.push_back(std::move(command.job));
    } catch (const UsageError& error) {
      usageError(path + ":" + llvm::Twine(lineNumber) + ": " + error.what());
    }
  }
  return jobs;
}

}  // namespace hlsl2x
