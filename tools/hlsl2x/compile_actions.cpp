#include <algorithm>

#include "actions.h"
#include "hlsl2x/settings.h"

namespace hlsl2x::tool {
namespace {

Job jobFor(const CompileArguments& arguments, const std::string& input) {
  Job job = arguments.job;
  job.request.path = input;
  takeStandardInput(job);
  return job;
}

Target targetFor(const CompileArguments& arguments, const Job& job, const std::string& output) {
  if (arguments.namesTarget || job.request.task != Task::Compile) return job.request.options.target;
  if (output == kPrinted) return Target::VulkanGlsl;
  if (const std::optional<Target> target = targetOfFile(output)) return *target;
  throw UsageError("cannot tell the target from the name '" + output +
                   "'; end it in .spv, .dxil, .metal, .wgsl, .glsl, .vk.glsl, .essl or .ll, or give --target");
}

/// Runs a shader's job, or those of a program, for each output.
[[noreturn]] void writeOutputs(CompileArguments& arguments, const std::vector<Job>& stages) {
  const JobFiles& files = stages.front().files;
  std::vector<std::string>& outputs = arguments.outputs;
  const bool describes = !files.reflection.empty() || !files.header.empty() || !files.array.empty();
  if (outputs.empty() && describes && files.pdb.empty()) runAndExit(stages, 1, arguments.colour);
  if (outputs.empty()) outputs.emplace_back(kPrinted);
  if (outputs.size() > 1 && (describes || !files.depfile.empty() || arguments.namesTarget))
    throw UsageError("--target, --reflect, --header, --array and --depfile go with one output, not several");

  std::vector<Job> jobs;
  for (const std::string& output : outputs) {
    for (const Job& stage : stages) {
      if (output == stage.request.path) throw UsageError("'" + output + "' is both the source and an output");
      Job& job = jobs.emplace_back(stage);
      job.joinsPrevious = jobs.size() > 1;
      const Target target = job.request.options.target = targetFor(arguments, job, output);
      const bool isRead = output == kPrinted ? isTerminal(stdout) || stages.size() > 1 : output.ends_with(".spvasm");
      (isRead && isBinary(target) && job.request.task == Task::Compile ? job.files.listing : job.files.code) = output;
    }
  }
  const auto isDxil = [](const Job& job) { return job.request.options.target == Target::Dxil; };
  if (!files.pdb.empty() && std::ranges::none_of(jobs, isDxil)) throw UsageError("--pdb goes with a DXIL output");
  runAndExit(jobs, 1, arguments.colour);
}

bool namesStage(const std::string& path) { return path.find(kStagePlaceholder) != std::string::npos; }

void checkLinkArguments(const CompileArguments& arguments) {
  const Options& options = arguments.job.request.options;
  if (!options.entryPoint.empty() || options.stage)
    throw UsageError(
        "each stage of a program has its own entry point and stage, as in lit.hlsl:PixelMain:pixel; "
        "--shader-model sets the model of all");
  if (arguments.inputs.size() == 1) return;
  const JobFiles& files = arguments.job.files;
  std::vector<std::string> paths = arguments.outputs;
  paths.insert(paths.end(), {files.reflection, files.header, files.array});
  if (!files.pdb.ends_with('/') && !files.pdb.ends_with('\\')) paths.push_back(files.pdb);
  for (const std::string& path : paths) {
    if (!path.empty() && path != kPrinted && !namesStage(path))
      throw UsageError("each stage has its own '" + path + "', so that name needs {stage} in it");
  }
}

}  // namespace

void compileShader(CompileArguments arguments) {
  Job job = jobFor(arguments, arguments.inputs.front());
  if (arguments.preprocess) job.request.task = Task::Preprocess;
  if (arguments.dumpTree || !job.request.dumpAfter.empty()) job.request.task = Task::DumpTree;
  writeOutputs(arguments, {std::move(job)});
}

void linkShaders(CompileArguments arguments) {
  checkLinkArguments(arguments);
  std::vector<Job> stages;
  std::optional<Job> fromStandardInput;
  for (const std::string& input : arguments.inputs) {
    const StageName name = parseStageName(input);
    if (name.path == "-" && !fromStandardInput) fromStandardInput = jobFor(arguments, name.path);
    Job& job = stages.emplace_back(name.path == "-" ? *fromStandardInput : jobFor(arguments, name.path));
    job.linking = stages.size() == 1 ? Linking::FirstStage : Linking::NextStage;
    job.request.options.entryPoint = name.entryPoint;
    job.request.options.stage = name.stage;
    if (stages.size() > 1 && !namesStage(job.files.depfile)) job.files.depfile.clear();
    if (!name.entryPoint.empty()) job.commandLine += " --entry " + name.entryPoint;
    if (name.stage) job.commandLine += " --stage " + std::string(stageName(*name.stage));
  }
  writeOutputs(arguments, stages);
}

void checkShaders(CompileArguments arguments) {
  // With a target, compile too: what a target cannot express is found only on the way there.
  arguments.job.request.task = arguments.namesTarget ? Task::Compile : Task::Check;
  std::vector<Job> jobs;
  jobs.reserve(arguments.inputs.size());
  for (const std::string& input : arguments.inputs) jobs.push_back(jobFor(arguments, input));
  runAndExit(jobs, 0, arguments.colour);
}

void reflectShader(CompileArguments arguments) {
  Job job = jobFor(arguments, arguments.inputs.front());
  if (!arguments.outputs.empty()) {
    job.files.reflection = arguments.outputs.back();
  } else if (arguments.job.files.table == kPrinted ||
             (!arguments.json && job.files.header.empty() && isTerminal(stdout))) {
    job.files.table = kPrinted;
    job.colourTable = arguments.colour.value_or(wantsColour(stdout));
  } else if (arguments.json || job.files.header.empty()) {
    job.files.reflection = kPrinted;
  }
  runAndExit({&job, 1}, 1, arguments.colour);
}

}  // namespace hlsl2x::tool
