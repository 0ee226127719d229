#include "pipeline/reproducer.h"

#include <llvm/Support/Path.h>

#include "hlsl2x/dxc.h"

namespace hlsl2x::pipeline {
namespace {

constexpr llvm::StringLiteral kFirstWords = "// A reproducer for hlsl2x ";

std::string oneLine(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return text;
}

std::string heading(const Job& job) {
  const std::string name = "./" + llvm::sys::path::filename(job.files.reproducer).str();
  return kFirstWords.str() + std::string(version()) + ". Its command:\n// " +
         oneLine(job.commandLine + " " + joinShellWords({&name, 1})) + "\n";
}

std::string sourceText(FileCache& files, const Request& request) {
  if (request.text) return SourceFile(request.path, *request.text).text().str();
  const SourceFile* source = files.find(request.path);
  return source ? source->text().str() : "";
}

bool mayReplaceAtOnce(const PlacedFile& placed, FileCache& files) {
  if (placed.identity && files.pathRead(*placed.identity)) return false;
  if (placed.place.kind != platform::Destination::Kind::File) return true;
  const std::optional<std::string> old = platform::readRegularFile(placed.place.path);
  return old && (old->empty() || old->starts_with(kFirstWords));
}

}  // namespace

std::vector<RenderedJob> Reproducers::render(driver::Session& session, std::span<const Job> jobs, size_t order,
                                             std::string& printed) {
  for (size_t index = 0; index < jobs.size(); ++index) printed += prepare(session, jobs[index], order + index);
  std::vector<RenderedJob> rendered = pipeline::render(session, jobs);
  for (size_t index = 0; index < jobs.size(); ++index) {
    const Status status = rendered[index].result.status;
    // A later stage's has taken its place. The session keeps the program's sources for the caller.
    if (status == Status::InternalError && index + 1 < jobs.size()) {
      driver::Session apart(files_, nullptr);
      prepare(apart, jobs[index], order + index);
    }
    finish(jobs[index], status);
  }
  return rendered;
}

std::string Reproducers::prepare(driver::Session& session, const Job& job, size_t order) {
  const std::string& path = job.files.reproducer;
  if (path.empty() || showingAFault_.contains(path)) return "";
  std::string printed;
  const auto write = [&](std::string text) {
    if (path == kPrinted)
      printed = std::move(text);
    else
      save(path, std::move(text), order);
  };
  // This much is left if the fault is in the preprocessor.
  write(heading(job) + "// It could not be preprocessed, so it needs the files that it includes.\n#line 1\n" +
        sourceText(files_, job.request));

  Request request = job.request;
  request.task = Task::Preprocess;
  request.options.warnings = {};
  const Result result = session.compile(request);
  if (!result) return printed;
  std::string text = heading(job);
  // The command defines these again, but they are already expanded.
  for (const MacroDefinition& macro : request.options.language.macros) {
    if (macro.value) text += "#undef " + oneLine(macro.name.substr(0, macro.name.find('('))) + "\n";
  }
  write(text + result.output);
  return printed;
}

void Reproducers::save(const std::string& path, std::string text, size_t order) {
  PlacedFile placed({path, std::move(text)});
  // If the write fails, the delivery tries again and reports it.
  if (mayReplaceAtOnce(placed, files_) && !writeFiles(placed))
    waiting_.erase(path);
  else
    waiting_[path] = {order, std::move(placed.file.bytes)};
}

void Reproducers::deliverRest(Delivery& delivery, const std::function<void(size_t, Delivery::Receipt)>& notify) {
  for (auto& [path, waiting] : std::exchange(waiting_, {})) {
    delivery.add(waiting.order, {{path, std::move(waiting.text)}}, Delivery::Unchanged::Dated,
                 std::bind_front(notify, waiting.order));
  }
}

void Reproducers::finish(const Job& job, Status status) {
  if (status == Status::InternalError && !job.files.reproducer.empty()) showingAFault_.insert(job.files.reproducer);
}

}  // namespace hlsl2x::pipeline
