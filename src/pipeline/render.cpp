#include "pipeline/render.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "hlsl2x/reflection.h"
#include "pipeline/depfile.h"
#include "support/internal_error.h"
#include "target/routes/spirv_tools/spirv_tools.h"

namespace hlsl2x::pipeline {
namespace {

std::string arrayName(const Job& job, const Result& result) {
  std::string name = job.arrayName;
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

std::string listing(driver::Session& session, const Job& job, const std::string& code) {
  const Target target = job.request.options.target;
  if (target == Target::Spirv) return routes::disassemble(code);
  if (target != Target::Dxil) return code;
  Request request = job.request;
  request.options.target = Target::Llvm;
  Result result = session.compile(request);
  require(result.status == Status::Success, "a shader that compiles to DXIL has no listing");
  return std::move(result.output);
}

std::string header(const Job& job, const Result& result) {
  HeaderOptions options;
  options.namespaceName =
      job.headerNamespace.empty() ? llvm::sys::path::stem(job.request.path).str() : job.headerNamespace;
  if (job.embedInHeader) options.code = result.output;
  return toCppHeader(*result.reflection, options);
}

std::string depfile(const Job& job, const RenderedJob& rendered) {
  std::vector<std::string> targets;
  for (const OutputFile& file : rendered.files) {
    if (file.path != kPrinted) targets.push_back(file.path);
  }
  if (!job.depfileTarget.empty()) targets = {job.depfileTarget};
  if (targets.empty()) targets = {job.files.depfile};
  return depfileRules(targets, llvm::ArrayRef(rendered.result.dependencies).drop_front(job.request.text ? 1 : 0),
                      job.depfileHasEmptyRules ? EmptyRules::Yes : EmptyRules::No);
}

}  // namespace

std::vector<std::string> outputPaths(const Job& job) {
  const JobFiles& files = job.files;
  std::vector<std::string> paths = {files.depfile, files.messages};
  if (job.request.task != Task::Check) paths.push_back(files.code);
  if (job.request.task == Task::Compile)
    paths.insert(paths.end(), {files.listing, files.array, files.reflection, files.table, files.header});
  std::erase_if(paths, [](const std::string& path) { return path.empty() || path == kPrinted; });
  return paths;
}

RenderedJob render(driver::Session& session, const Job& job) {
  const JobFiles& paths = job.files;
  Request request = job.request;
  request.reflect = !paths.reflection.empty() || !paths.table.empty() || !paths.header.empty() ||
                    (!paths.array.empty() && job.arrayName.empty());
  RenderedJob rendered{session.compile(request)};
  const Result& result = rendered.result;
  if (!result) return rendered;

  const auto add = [&](const std::string& path, llvm::function_ref<std::string()> contents) {
    if (!path.empty()) rendered.files.push_back({path, contents()});
  };
  if (request.task != Task::Check) add(paths.code, [&] { return result.output; });
  if (request.task == Task::Compile) {
    add(paths.listing, [&] { return listing(session, job, result.output); });
    add(paths.array, [&] { return cArray(arrayName(job, result), result.output); });
    add(paths.reflection, [&] { return toJson(*result.reflection); });
    add(paths.table, [&] { return toTable(*result.reflection, job.colourTable); });
    add(paths.header, [&] { return header(job, result); });
  }
  add(paths.depfile, [&] { return depfile(job, rendered); });
  return rendered;
}

}  // namespace hlsl2x::pipeline
