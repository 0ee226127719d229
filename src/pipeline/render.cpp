#include "pipeline/render.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "hlsl2x/reflection.h"
#include "hlsl2x/settings.h"
#include "pipeline/depfile.h"
#include "support/containers.h"
#include "support/folder_path.h"
#include "support/parts.h"
#include "target/routes/spirv_tools/spirv_tools.h"

namespace hlsl2x::pipeline {
namespace {

/// A path or name that the job gives.
std::string nameIn(const Job& job, const Result& result, const std::string& given) {
  return job.linking == Linking::Alone || !result.stage ? given : withStage(given, *result.stage);
}

std::string arrayName(const Job& job, const Result& result) {
  std::string name = nameIn(job, result, job.arrayName);
  if (const DxilOptions& dxil = job.request.options.dxil; name.empty() && dxil.onlyRootSignature)
    name = "g_" + dxil.rootSignatureMacro;
  if (name.empty()) {
    const std::vector<ReflectedEntryPoint>& entries = result.reflection->entryPoints;
    name = "g_" + (entries.size() == 1 ? entries[0].name : llvm::sys::path::stem(job.request.path).str());
  }
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  return llvm::isDigit(name[0]) ? "_" + name : name;
}

std::string cArray(const std::string& name, llvm::StringRef code) {
  std::string text = "const unsigned char " + name + "[] = {";
  for (const auto& [index, byte] : llvm::enumerate(code.bytes()))
    text += (index % 16 == 0 ? "\n  0x" : " 0x") + llvm::utohexstr(byte, /*LowerCase=*/true, 2) + ",";
  return text + "\n};\n";
}

[[maybe_unused]] void refuseSpirvListing(const Job& job, Result& result) {
  if (!result || job.files.listing.empty() || job.request.options.target != Target::Spirv) return;
  result.status = Status::ShaderError;
  result.diagnostics.push_back(
      {.name = LeftOut.name,
       .message = formatDiagnostic(LeftOut, {"a listing of SPIR-V needs SPIRV-Tools", "HLSL2X_SPIRV_TOOLS"})});
}

bool writesPdb(const Job& job) {
  const Options& options = job.request.options;
  return !job.files.pdb.empty() && options.target == Target::Dxil && !options.dxil.onlyRootSignature;
}

void askForPdb(const Job& job, Options& options) {
  options.debugInfo = true;
  if (!options.debug.pdbPath.empty()) return;
  options.debug.pdbPath = job.files.pdb;
  // Otherwise two shaders with the same code would have one PDB.
  options.debug.hashSource |= namesFolder(job.files.pdb);
}

/// A container holds its PDB's name, and only a compile finds the stage that the name may need.
std::vector<Result> linkStages(driver::Session& session, std::span<Request> requests) {
  std::vector<Result> results = session.link(requests);
  bool isRenamed = false;
  for (const auto& [request, result] : llvm::zip(requests, results)) {
    std::string& path = request.options.debug.pdbPath;
    if (!result || namesFolder(path) || path.find(kStagePlaceholder) == std::string::npos) continue;
    path = withStage(path, *result.stage);
    isRenamed = true;
  }
  if (isRenamed) return session.link(requests);
  return results;
}

std::vector<Result> compile(driver::Session& session, std::span<const Job> jobs) {
  std::vector<Request> requests;
  for (const Job& job : jobs) {
    const JobFiles& paths = job.files;
    Request& request = requests.emplace_back(job.request);
    request.dxilParts |= paths.hasDxilParts() || !paths.listing.empty();
    request.dxilListing |= !paths.listing.empty();
    if (writesPdb(job)) askForPdb(job, request.options);
    request.reflect |= !paths.reflection.empty() || !paths.table.empty() || !paths.header.empty() ||
                       (!paths.array.empty() && job.arrayName.empty());
  }
  if (jobs.front().linking != Linking::Alone) return linkStages(session, requests);
  std::vector<Result> results;
  results.push_back(session.compile(requests.front()));
  return results;
}

std::string listing(const Job& job, const Result& result) {
  const Options& options = job.request.options;
  if constexpr (kHasSpirvTools)
    if (options.target == Target::Spirv) return routes::disassemble(result.output);
  if (options.target != Target::Dxil) return result.output;
  return options.dxil.onlyRootSignature ? "; This container has only a root signature.\n" : result.dxilParts.listing;
}

std::string header(const Job& job, const Result& result) {
  HeaderOptions options;
  options.namespaceName = job.headerNamespace.empty() ? llvm::sys::path::stem(job.request.path).str()
                                                      : nameIn(job, result, job.headerNamespace);
  if (job.headerNamespace.empty() && job.linking != Linking::Alone)
    options.namespaceName += nameIn(job, result, "_{stage}");
  if (job.embedInHeader) options.code = result.output;
  return toCppHeader(*result.reflection, options);
}

std::string pdbPath(const Job& job, const Result& result) {
  return namesFolder(job.files.pdb) ? job.files.pdb + result.dxilParts.pdbName : job.files.pdb;
}

std::string depfile(std::span<const Job> jobs, size_t index, std::span<const RenderedJob> rendered) {
  const Job& job = jobs[index];
  std::vector<std::string> targets;
  llvm::SetVector<llvm::StringRef> inputs;
  for (const auto& [stage, done] : llvm::zip(jobs, rendered)) {
    for (const OutputFile& file : done.files) {
      // A build system cannot know a hashed name, and Ninja refuses a target that it does not know.
      const bool isHashed =
          namesFolder(stage.files.pdb) && file.path == nameIn(stage, done.result, pdbPath(stage, done.result));
      if (file.path != kPrinted && !isHashed) targets.push_back(file.path);
    }
    insertAll(inputs, llvm::ArrayRef(done.result.dependencies).drop_front(stage.request.text ? 1 : 0));
  }
  if (!job.depfileTarget.empty()) targets = {nameIn(job, rendered[index].result, job.depfileTarget)};
  if (targets.empty()) targets = {nameIn(job, rendered[index].result, job.files.depfile)};
  return depfileRules(targets, std::vector<std::string>(inputs.begin(), inputs.end()),
                      job.depfileHasEmptyRules ? EmptyRules::Yes : EmptyRules::No);
}

/// All but the depfile.
void addFiles(const Job& job, RenderedJob& rendered) {
  const JobFiles& paths = job.files;
  const Result& result = rendered.result;
  const auto add = [&](const std::string& path, llvm::function_ref<std::string()> contents) {
    if (!path.empty()) rendered.files.push_back({nameIn(job, result, path), contents()});
  };
  if (job.request.task != Task::Check) add(paths.code, [&] { return result.output; });
  if (job.request.task != Task::Compile) return;
  add(paths.listing, [&] { return listing(job, result); });
  add(paths.array, [&] { return cArray(arrayName(job, result), result.output); });
  add(paths.reflection, [&] { return toJson(*result.reflection); });
  add(paths.table, [&] { return toTable(*result.reflection, job.colourTable); });
  add(paths.header, [&] { return header(job, result); });
  add(paths.dxilReflection, [&] { return result.dxilParts.reflection; });
  // As in DXC, a shader without one gives no file.
  if (!result.dxilParts.rootSignature.empty()) add(paths.rootSignature, [&] { return result.dxilParts.rootSignature; });
  add(paths.hash, [&] { return result.dxilParts.hash; });
  if (writesPdb(job)) add(pdbPath(job, result), [&] { return result.dxilParts.pdb; });
}

}  // namespace

std::vector<std::string> outputPaths(const Job& job) {
  const JobFiles& files = job.files;
  std::vector<std::string> paths = {files.depfile, files.messages};
  if (job.request.task != Task::Check) paths.push_back(files.code);
  if (job.request.task == Task::Compile)
    paths.insert(paths.end(), {files.listing, files.array, files.reflection, files.table, files.header,
                               files.dxilReflection, files.rootSignature, files.hash});
  if (job.request.task == Task::Compile && writesPdb(job) && !namesFolder(files.pdb)) paths.push_back(files.pdb);
  std::erase_if(paths, [](const std::string& path) { return path.empty() || path == kPrinted; });
  return paths;
}

std::vector<RenderedJob> render(driver::Session& session, std::span<const Job> jobs) {
  std::vector<RenderedJob> rendered;
  for (Result& result : compile(session, jobs)) rendered.push_back({std::move(result)});
  if constexpr (!kHasSpirvTools)
    for (const auto& [job, each] : llvm::zip(jobs, rendered)) refuseSpirvListing(job, each.result);
  if (!llvm::all_of(rendered, [](const RenderedJob& each) { return each.result.status == Status::Success; }))
    return rendered;
  for (size_t index = 0; index < jobs.size(); ++index) addFiles(jobs[index], rendered[index]);
  std::vector<std::pair<size_t, std::string>> depfiles;
  for (size_t index = 0; index < jobs.size(); ++index) {
    if (!jobs[index].files.depfile.empty()) depfiles.emplace_back(index, depfile(jobs, index, rendered));
  }
  for (auto& [index, text] : depfiles)
    rendered[index].files.push_back(
        {nameIn(jobs[index], rendered[index].result, jobs[index].files.depfile), std::move(text)});
  return rendered;
}

std::string withStage(std::string text, Stage stage) {
  for (size_t at = 0; (at = text.find(kStagePlaceholder, at)) != std::string::npos;)
    text.replace(at, kStagePlaceholder.size(), stageName(stage));
  return text;
}

}  // namespace hlsl2x::pipeline
