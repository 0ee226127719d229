#include "pipeline/reproducer.h"

#include <llvm/Support/Path.h>

#include "hlsl2x/dxc.h"

namespace hlsl2x::pipeline {
namespace {

std::string oneLine(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return text;
}

std::string heading(const Job& job) {
  const std::string name = "./" + llvm::sys::path::filename(job.files.reproducer).str();
  return "// A reproducer for hlsl2x " + std::string(version()) + ". Its command:\n// " +
         oneLine(job.commandLine + " " + joinShellWords({&name, 1})) + "\n";
}

std::string sourceText(FileCache& files, const Request& request) {
  if (request.text) return SourceFile(request.path, *request.text).text().str();
  const SourceFile* source = files.find(request.path);
  return source ? source->text().str() : "";
}

}  // namespace

void Reproducers::prepare(driver::Session& session, FileCache& files, const Job& job,
                          llvm::function_ref<void(std::string)> write) const {
  if (job.files.reproducer.empty() || showingAFault_.contains(job.files.reproducer)) return;
  // This much is left if the fault is in the preprocessor.
  write(heading(job) + "// It could not be preprocessed, so it needs the files that it includes.\n#line 1\n" +
        sourceText(files, job.request));

  Request request = job.request;
  request.task = Task::Preprocess;
  request.options.warnings = {};
  const Result result = session.compile(request);
  if (!result) return;
  std::string text = heading(job);
  // The command defines these again, but they are already expanded.
  for (const MacroDefinition& macro : request.options.language.macros) {
    if (macro.value) text += "#undef " + oneLine(macro.name.substr(0, macro.name.find('('))) + "\n";
  }
  write(text + result.output);
}

void Reproducers::finish(const Job& job, Status status) {
  if (status == Status::InternalError && !job.files.reproducer.empty()) showingAFault_.insert(job.files.reproducer);
}

}  // namespace hlsl2x::pipeline
