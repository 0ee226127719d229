#include "editor/problems.h"

#include "driver/compilation.h"
#include "driver/warnings.h"
#include "editor/lexed_file.h"
#include "sema/sema.h"
#include "syntax/messages.h"

namespace hlsl2x::editor {
namespace {

/// Places the reports of one front end, which is the run's own or another over the same files.
class ProblemList {
 public:
  ProblemList(const Run& run, const SourceManager& sources) : run_(run), sources_(sources) {}

  void add(const Diagnostics& reports, const WarningOptions& options, llvm::function_ref<bool(const Report&)> keep) {
    driver::showReports(reports, sources_, options, [&](const Report& report, const Diagnostic& shown) {
      if (keep(report)) problems.push_back(convert(report, shown));
    });
  }
  void add(const Diagnostics& reports, const WarningOptions& options) {
    add(reports, options, [](const Report&) { return true; });
  }

  std::vector<Problem> problems;

 private:
  Problem convert(const Report& report, const Diagnostic& shown) const {
    Problem problem{shown.severity, shown.name, shown.message, run_.placeOf(report.range, sources_)};
    const SourceLocation begin = report.range.begin;
    const SourceLocation use = begin ? sources_.outsideMacros(begin) : begin;
    for (SourceLocation at = use; at && (at = sources_.includerOf(at));)
      problem.includedFrom.insert(problem.includedFrom.begin(), run_.placeOf(at, sources_));
    if (const FilePlace written = sources_.writtenAt(begin); use != begin && run_.isEditable(written.file)) {
      const Span token{written.offset, LexedFile(*written.file).endOfTokenAt(written.offset)};
      problem.notes.push_back({{written.file->path().str(), token}, "expanded from this macro"});
    }
    for (const Report& note : report.notes) problem.notes.push_back({run_.placeOf(note.range, sources_), note.message});
    if (!shown.suggestion.empty())
      problem.fixes.push_back({"Change to '" + shown.suggestion + "'", problem.place, shown.suggestion});
    else if (use == begin)
      addMissingToken(problem);
    return problem;
  }

  /// The fix for "expected ';' after 'x'".
  static void addMissingToken(Problem& problem) {
    for (const std::string token : {";", ")", "]", "}"}) {
      if (problem.name != "syntax" || !problem.message.starts_with("expected '" + token + "' after")) continue;
      const uint32_t end = problem.place.span.end;
      problem.fixes.push_back({"Insert '" + token + "'", {problem.place.path, {end, end}}, token});
    }
  }

  const Run& run_;
  const SourceManager& sources_;
};

/// A line that is half typed gets one error, and nothing from sema.
std::vector<Problem> problemsOfDamagedUnit(const Run& run) {
  const SourceManager& sources = run.sources();
  llvm::DenseSet<std::pair<FileId, uint32_t>> brokenLines;
  const auto lineOf = [&](SourceLocation location) {
    const FilePlace place = location ? sources.writtenAt(sources.outsideMacros(location)) : FilePlace();
    return std::pair(place.file, place.file ? place.file->lineOf(place.offset) : 0);
  };
  ProblemList list(run, sources);
  list.add(run.syntaxReports, run.shader.options.warnings, [&](const Report& report) {
    if (report.kind->level != Level::Error) return !brokenLines.contains(lineOf(report.range.begin));
    const bool isFirst = brokenLines.insert(lineOf(report.range.begin)).second;
    return isFirst && !(run.editing.lacksText && report.kind == &syntax::diag::UndefinedMacro);
  });
  list.add(run.front->diagnostics, run.shader.options.warnings, [&](const Report& report) {
    return !sema::isAboutFlow(report) && !brokenLines.contains(lineOf(report.range.begin)) &&
           !brokenLines.contains(lineOf(report.range.end));
  });
  return std::move(list.problems);
}

Compiled carryOut(Run& run, const Request& request, std::shared_ptr<const Reflection>* reflection) {
  const bool sharesFront = run.front->module && run.front->serves(request);
  driver::Compilation compilation(run.cache, request);
  compilation.analyse(sharesFront ? run.front : nullptr);
  compilation.selectEntryPoints();
  if (request.task == Task::Compile) {
    compilation.extractEntry();
    compilation.generate();
  }
  Result result = compilation.finish();
  const driver::FrontEnd& front = *compilation.front();
  ProblemList list(run, front.sources);
  if (!sharesFront) list.add(front.diagnostics, request.options.warnings);
  list.add(compilation.diagnostics(), request.options.warnings);
  if (result.status == Status::InternalError)
    list.problems.push_back({Severity::Error, "internal", result.diagnostics.back().message, {run.shader.path}});
  if (reflection) *reflection = result.reflection;
  return {static_cast<bool>(result), std::move(result.output), std::move(list.problems)};
}

}  // namespace

std::vector<Problem> findProblems(Run& run) {
  if (run.unit().damaged) return problemsOfDamagedUnit(run);
  ProblemList list(run, run.sources());
  list.add(run.front->diagnostics, run.shader.options.warnings);
  if (run.front->module) {
    Request check = run.front->request;
    check.task = Task::Check;
    llvm::append_range(list.problems, carryOut(run, check, nullptr).problems);
  }
  return std::move(list.problems);
}

Compiled compileFor(Run& run, const Options& options, std::shared_ptr<const Reflection>* reflection) {
  return carryOut(run, {.path = run.shader.path, .options = options, .reflect = reflection != nullptr}, reflection);
}

Problem internalProblem(const Shader& shader, llvm::StringRef what) {
  return {Severity::Error, "internal", "internal error: " + what.str(), {shader.path}};
}

}  // namespace hlsl2x::editor
