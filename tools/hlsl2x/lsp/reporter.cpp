#include "reporter.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "hlsl2x/settings.h"
#include "requests.h"

namespace hlsl2x::lsp {
namespace {

using namespace std::chrono_literals;

constexpr auto kPause = 150ms;
/// The disk is looked at each second, but for no more than a hundredth of the time.
constexpr auto kLookInterval = 1s;
constexpr int kRestPerLook = 100;
constexpr size_t kMaxErrorsInOutput = 5;

llvm::StringRef kindName(editor::Choice::Kind kind) {
  switch (kind) {
    case editor::Choice::Kind::Context: return "context";
    case editor::Choice::Kind::EntryPoint: return "entryPoint";
    case editor::Choice::Kind::Variant: return "variant";
    case editor::Choice::Kind::Macro: return "macro";
    case editor::Choice::Kind::Target: break;
  }
  return "target";
}

json::Array textsOf(llvm::ArrayRef<std::string> texts) {
  json::Array array;
  for (const std::string& text : texts) array.push_back(jsonText(text));
  return array;
}

}  // namespace

void Reporter::setText(const std::string& path, std::string uri, int64_t version, std::string text) {
  const std::shared_ptr<const SourceFile> before = workspace_.files().find(path);
  workspace_.setText(path, std::move(text));
  const std::shared_ptr<const SourceFile> after = workspace_.files().find(path);
  if (before)
    for (auto& [shader, checks] : checks_) checks.followEdit(path, before->text(), after->text());
  Document& document = documents_[path];
  document.uri = std::move(uri);
  document.version = version;
  edited_.insert(path);
  lastEdited_ = path;
  noteChange();
  pauseAt_ = Clock::now() + kPause;
}

void Reporter::close(const std::string& path) {
  const auto document = documents_.find(path);
  if (document == documents_.end()) return;
  connection_.notify("textDocument/publishDiagnostics",
                     json::Object{{"uri", document->second.uri}, {"diagnostics", json::Array{}}});
  documents_.erase(document);
  edited_.erase(path);
  workspace_.close(path);
  noteChange();
}

void Reporter::noteChange() {
  isSettled_ = false;
  for (auto& [path, document] : documents_) document.isSettled = false;
}

void Reporter::lookAtDisk() {
  const Clock::time_point start = Clock::now();
  std::vector<std::string> paths = workspace_.lookAtDisk();
  const Clock::time_point end = Clock::now();
  nextLook_ = end + std::max<Clock::duration>(kLookInterval, (end - start) * kRestPerLook);
  if (paths.empty()) return;
  noteChange();
  listeners_.changesFound(std::move(paths));
}

void Reporter::watchOutput(const std::string& path, const std::string& target) {
  const std::vector<std::string> names = editor::targetNames(workspace_, path);
  if (!llvm::is_contained(names, target))
    throw RequestError{ErrorCode::InvalidParams,
                       "there is no target '" + target + "'; there are " + llvm::join(names, ", ")};
  documents_.at(path).outputs[target].sent.reset();
  sendOutput(path, target);
}

void Reporter::unwatchOutput(const std::string& path, const std::string& target) {
  documents_.at(path).outputs.erase(target);
}

json::Value Reporter::versionOf(const std::string& path) const {
  const auto document = documents_.find(path);
  return document == documents_.end() ? json::Value(nullptr) : document->second.version;
}

std::vector<editor::Problem> Reporter::problemsOf(const std::string& path) {
  editor::Context& context = workspace_.contextOf(path);
  std::vector<editor::Problem> problems = context.analysis->problems();
  llvm::append_range(problems, checks_[context.configuration.shader.path].problems());
  return editor::problemsShownIn(path, problems);
}

void Reporter::sendDiagnostics(const std::string& path, json::Array diagnostics) {
  const Document& document = documents_.at(path);
  json::Object params{{"uri", document.uri}, {"version", document.version}};
  params["diagnostics"] = std::move(diagnostics);
  connection_.notify("textDocument/publishDiagnostics", std::move(params));
}

void Reporter::publish(const std::string& path) {
  const std::vector<editor::Problem> problems = problemsOf(path);
  editor::Context& context = workspace_.contextOf(path);
  Document& document = documents_.at(path);
  // After an edit, the editor asks again for that document's tokens and hints, but not for another's.
  needsRefresh_ |= edited_.erase(path) == 0 && document.publishedVersion != context.version;
  const bool isNewContext = std::exchange(document.publishedVersion, context.version) != context.version;
  document.shader = context.configuration.shader.path;
  document.lacksTargetProblems = false;
  listeners_.shaderFound(path, context.configuration.shader);

  Places places(workspace_.files(), open_);
  json::Array diagnostics;
  for (const editor::Problem& problem : problems) diagnostics.push_back(diagnosticOf(problem, places));
  sendDiagnostics(path, std::move(diagnostics));
  if (!client_.showsInactiveRegions || !isNewContext) return;
  json::Array regions;
  for (const editor::Span& span : context.analysis->inactiveRegions(path))
    regions.push_back(places.rangeOf(path, span));
  connection_.notify(
      "hlsl2x/inactiveRegions",
      json::Object{{"uri", document.uri}, {"version", document.version}, {"regions", std::move(regions)}});
}

void Reporter::sendOutput(const std::string& path, const std::string& target) {
  Document& document = documents_.at(path);
  Output& output = document.outputs[target];
  output.contextVersion = workspace_.contextOf(path).version;
  editor::Listing listing = editor::listingOf(workspace_, path, target);
  const bool isAssembly = listing.target == Target::Spirv || isDirect3D(listing.target);
  std::string text;
  for (const editor::Problem& error : llvm::ArrayRef(listing.errors).take_front(kMaxErrorsInOutput)) {
    const std::shared_ptr<const SourceFile> file = workspace_.files().find(error.place.path);
    text += (isAssembly ? "; " : "// ") + workspace_.shortPath(error.place.path) + ":" +
            std::to_string(file ? file->lineOf(error.place.span.begin) : 1) +
            ": error: " + llvm::StringRef(error.message).split('\n').first.str() + "\n";
  }
  if (listing.text)
    output.lastGood = *std::move(listing.text);
  else if (!output.lastGood.empty())
    (text += isAssembly ? "; " : "// ") += "What follows is the last output that compiled.\n";
  text += output.lastGood;
  if (std::exchange(output.sent, text) == text) return;
  const llvm::StringRef extension = listing.target == Target::Spirv ? "spvasm"
                                    : isAssembly                    ? targetExtension(Target::Llvm)
                                                                    : targetExtension(listing.target);
  connection_.notify(
      "hlsl2x/output",
      json::Object{{"uri", document.uri}, {"target", target}, {"extension", extension}, {"text", jsonText(text)}});
}

void Reporter::sendStatus(const std::string& path) {
  Document& document = documents_.at(path);
  json::Array choices;
  for (const editor::Choice& choice : workspace_.choicesOf(path)) {
    choices.push_back(json::Object{{"kind", kindName(choice.kind)},
                                   {"name", jsonText(choice.name)},
                                   {"value", jsonText(choice.values[choice.current])},
                                   {"values", textsOf(choice.values)}});
  }
  const std::string origin = workspace_.contextOf(path).configuration.origin;
  json::Value status = json::Object{{"uri", document.uri},
                                    {"settings", jsonText(workspace_.shortPath(origin))},
                                    {"choices", std::move(choices)},
                                    {"targets", textsOf(editor::targetNames(workspace_, path))}};
  if (std::exchange(document.status, status) != status) connection_.notify("hlsl2x/status", std::move(status));
}

void Reporter::settleOneStep(const std::string& path) {
  Document& document = documents_.at(path);
  editor::Context& context = workspace_.contextOf(path);
  if (document.publishedVersion != context.version || document.lacksTargetProblems) return publish(path);
  for (const auto& [target, output] : document.outputs)
    if (output.contextVersion != context.version) return sendOutput(path, target);

  editor::TargetChecks& checks = checks_[document.shader];
  if (!checks.isDone(context)) {
    const bool hadProblems = !checks.problems().empty();
    checks.step(context, workspace_.options().targets);
    if (!checks.isDone(context) || (!hadProblems && checks.problems().empty())) return;
    for (auto& [otherPath, other] : documents_) {
      if (other.shader != document.shader) continue;
      other.lacksTargetProblems = true;
      other.isSettled = false;
    }
    return;
  }
  if (client_.showsStatus) sendStatus(path);
  document.isSettled = true;
}

/// A fault in one document's analysis shows in that document, which is then left alone until something changes.
void Reporter::guard(const std::string& path, llvm::function_ref<void()> work) {
  const std::optional<RequestError> error = attempt(work);
  if (!error) return;
  edited_.erase(path);
  documents_.at(path).isSettled = true;
  Places places(workspace_.files(), open_);
  sendDiagnostics(path,
                  json::Array{diagnosticOf({.name = "internal", .message = error->message, .place = {path}}, places)});
}

void Reporter::finishSettling() {
  isSettled_ = true;
  std::erase_if(checks_, [&](const auto& checks) {
    return llvm::none_of(documents_, [&](const auto& document) { return document.second.shader == checks.first; });
  });
  if (needsRefresh_ && client_.refreshesTokens) connection_.ask("workspace/semanticTokens/refresh");
  if (needsRefresh_ && client_.refreshesHints) connection_.ask("workspace/inlayHint/refresh");
  needsRefresh_ = false;

  workspace_.updateSettings();
  Places places(workspace_.files(), open_);
  std::map<std::string, json::Array> now;
  for (const auto& [path, sent] : settingsProblems_) now[path];
  for (const auto& [path, problems] : workspace_.project().problems())
    for (const editor::Problem& problem : problems) now[path].push_back(diagnosticOf(problem, places));
  for (const auto& [path, diagnostics] : now) {
    if (std::exchange(settingsProblems_[path], diagnostics) == diagnostics) continue;
    connection_.notify("textDocument/publishDiagnostics",
                       json::Object{{"uri", places.uriOf(path)}, {"diagnostics", json::Array(diagnostics)}});
  }
}

std::optional<Clock::time_point> Reporter::step() {
  if (!edited_.empty()) {
    const std::string path = edited_.contains(lastEdited_) ? lastEdited_ : *edited_.begin();
    guard(path, [&] { publish(path); });
    return Clock::now();
  }
  if (Clock::now() < pauseAt_) return pauseAt_;
  if (!isSettled_) {
    auto next = documents_.find(lastEdited_);
    if (next == documents_.end() || next->second.isSettled)
      next = llvm::find_if(documents_, [](const auto& document) { return !document.second.isSettled; });
    if (next == documents_.end())
      finishSettling();
    else
      guard(next->first, [&] { settleOneStep(next->first); });
    return Clock::now();
  }
  if (documents_.empty()) return std::nullopt;
  if (Clock::now() >= nextLook_) lookAtDisk();
  return isSettled_ ? nextLook_ : Clock::now();
}

}  // namespace hlsl2x::lsp
