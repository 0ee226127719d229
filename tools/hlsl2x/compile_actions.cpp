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
                   "'; end it in .spv, .dxil, .metal, .glsl, .vk.glsl, .essl or .ll, or give --target");
}

}  // namespace

void compileShader(CompileArguments arguments) {
  Job base = jobFor(arguments, arguments.inputs.front());
  if (arguments.preprocess) base.request.task = Task::Preprocess;
  if (arguments.dumpTree || !base.request.dumpAfter.empty()) base.request.task = Task::DumpTree;

  std::vector<std::string>& outputs = arguments.outputs;
  const bool describes = !base.files.reflection.empty() || !base.files.header.empty() || !base.files.array.empty();
  if (outputs.empty() && describes) runAndExit({&base, 1}, 1, arguments.colour);
  if (outputs.empty()) outputs.emplace_back(kPrinted);
  if (outputs.size() > 1 && (describes || !base.files.depfile.empty() || arguments.namesTarget))
    throw UsageError("--target, --reflect, --header, --array and --depfile go with one output, not several");

  std::vector<Job> jobs;
  for (const std::string& output : outputs) {
    if (output == base.request.path) throw UsageError("'" + output + "' is both the source and an output");
    Job& job = jobs.emplace_back(base);
    job.joinsPrevious = jobs.size() > 1;
    const Target target = job.request.options.target = targetFor(arguments, job, output);
    const bool isRead = output == kPrinted ? isTerminal(stdout) : output.ends_with(".spvasm");
    (isRead && isBinary(target) && job.request.task == Task::Compile ? job.files.listing : job.files.code) = output;
  }
  runAndExit(jobs, 1, arguments.colour);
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
