#include "support/source_manager.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "support/windows_paths.h"

namespace hlsl2x {
namespace {

namespace path = llvm::sys::path;

/// A file takes a multiple of these many locations. A header's tokens then have the same locations whichever shader
/// includes it, and after most edits, so that what was made of them can be used again.
constexpr size_t kSourceStep = size_t{1} << 24, kIncludeStep = 4096;
constexpr size_t kMaxMacroNotes = 6;
/// A generated line can be megabytes long; only this much on each side of the place is shown.
constexpr size_t kMaxShownLine = 2000;

/// The length of the token that starts the text, near enough to underline it.
size_t tokenLength(llvm::StringRef text) {
  if (text.empty()) return 0;
  const auto isWordByte = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  if (llvm::isDigit(text[0])) return text.take_while([&](char c) { return isWordByte(c) || c == '.'; }).size();
  if (isWordByte(text[0])) return text.take_while(isWordByte).size();
  if (text[0] == '"') return std::min(text.find('"', 1), text.size() - 1) + 1;
  if (!llvm::isASCII(text[0])) return text.take_until([](char c) { return llvm::isASCII(c); }).size();
  for (const llvm::StringRef pair : {"&&", "||", "==", "!=", "<=", ">=", "<<", "++", "--", "->", "::"})
    if (text.starts_with(pair)) return 2;
  return 1;
}

Severity severityOf(Level level) {
  switch (level) {
    case Level::Note: return Severity::Note;
    case Level::Warning: return Severity::Warning;
    case Level::Error: break;
  }
  return Severity::Error;
}

SourcePlace placeOf(const Position& position) { return {position.file.str(), position.line, position.column}; }

}  // namespace

FileId SourceManager::open(llvm::StringRef filePath) {
  const FileId file = cache_.find(filePath);
  if (file)
    dependencies_.insert(file);
  else
    missingPaths_.emplace_back(filePath);
  return file;
}

FileId SourceManager::addText(std::string filePath, std::string bytes, bool isDependency) {
  const FileId file = owned_.emplace_back(std::make_unique<SourceFile>(std::move(filePath), std::move(bytes))).get();
  if (isDependency) dependencies_.insert(file);
  return file;
}

FileId SourceManager::findInclude(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> folders) {
  const llvm::StringRef nowhere;
  llvm::SmallString<128> candidate;
  const auto pathIn = [&](llvm::StringRef folder) -> llvm::StringRef {
    candidate = folder;
    if (!folder.empty()) candidate += '/';
    candidate += name;
    std::replace(candidate.begin(), candidate.end(), '\\', '/');
    path::remove_dots(candidate, false, path::Style::posix);
    return candidate;
  };
  if (isRooted(name)) folders = nowhere;
  for (const llvm::StringRef folder : folders)
    if (const FileId file = open(pathIn(folder))) return file;
  for (const llvm::StringRef folder : folders) {
    if (const FileId file = cache_.findIgnoringCase(pathIn(folder))) {
      dependencies_.insert(file);
      return file;
    }
  }
  return nullptr;
}

SourceLocation SourceManager::addSpan(Span span, size_t length) {
  if (length >= UINT32_MAX - nextLocation_) return {};
  span.first = nextLocation_;
  nextLocation_ += length + 1;
  spans_.push_back(span);
  return {span.first};
}

SourceLocation SourceManager::enterFile(FileId file, SourceLocation includedAt) {
  if (!includedAt) sourceInclusion_ = inclusions_.size();
  const size_t room = llvm::alignTo(file->text().size() + 1, includedAt ? kIncludeStep : kSourceStep);
  const SourceLocation start = addSpan({0, includedAt, {}, static_cast<uint32_t>(inclusions_.size()), {}}, room - 1);
  inclusions_.push_back({file, start});
  return start;
}

void SourceManager::withPassingMacros(llvm::function_ref<bool()> read) {
  const size_t spanCount = spans_.size();
  const uint32_t next = nextLocation_;
  if (!read()) return;
  spans_.resize(spanCount);
  nextLocation_ = next;
}

Digest SourceManager::digestOfFiles() const {
  Digest digest{};
  for (const Inclusion& inclusion : llvm::drop_begin(inclusions_, sourceInclusion_)) {
    digest = chain(chain(digest, {inclusion.start.id, inclusion.lineDirectives.size()}), inclusion.file->digest());
    for (const auto& [fromLine, line, name] : inclusion.lineDirectives)
      digest = chain(chain(digest, {fromLine, line}), digestOf(name));
  }
  return digest;
}

SourceLocation SourceManager::enterMacro(SourceLocation name, SourceLocation body, uint32_t length,
                                         SourceLocation usedAt) {
  return addSpan({0, usedAt, body, 0, name}, length);
}

void SourceManager::addLineDirective(SourceLocation directive, uint32_t line, std::string name) {
  const Span& span = spanOf(directive);
  Inclusion& inclusion = inclusions_[span.inclusion];
  if (name.empty() && !inclusion.lineDirectives.empty()) name = inclusion.lineDirectives.back().name;
  inclusion.lineDirectives.push_back({inclusion.file->lineOf(directive.id - span.first) + 1, line, std::move(name)});
}

const SourceManager::Span& SourceManager::spanOf(SourceLocation location) const {
  return *(
      std::partition_point(spans_.begin(), spans_.end(), [&](const Span& span) { return span.first <= location.id; }) -
      1);
}

SourceLocation SourceManager::outsideMacros(SourceLocation location) const {
  for (const Span* span = &spanOf(location); span->body; span = &spanOf(location)) location = span->parent;
  return location;
}

SourceLocation SourceManager::spellingOf(SourceLocation location) const {
  const Span& span = spanOf(location);
  return span.body ? SourceLocation{span.body.id + (location.id - span.first)} : location;
}

FilePlace SourceManager::writtenAt(SourceLocation location) const {
  if (!location || location.id >= nextLocation_) return {};
  const Span& span = spanOf(location);
  if (span.body) return writtenAt(spellingOf(location));
  return {inclusions_[span.inclusion].file, location.id - span.first};
}

llvm::StringRef SourceManager::textFrom(SourceLocation location, uint32_t& offset) const {
  const Span& span = spanOf(location);
  offset = span.body ? 0 : location.id - span.first;
  return span.body ? llvm::StringRef() : inclusions_[span.inclusion].file->text().substr(offset);
}

Position SourceManager::positionOf(SourceLocation location) const {
  if (!location || location.id >= nextLocation_) return {};
  location = outsideMacros(location);
  const Span& span = spanOf(location);
  const Inclusion& inclusion = inclusions_[span.inclusion];
  const SourceFile& file = *inclusion.file;
  const uint32_t offset = location.id - span.first;
  const uint32_t line = file.lineOf(offset);
  Position position{file.path(), line,
                    static_cast<uint32_t>(file.text().data() + offset - file.lineText(line).data() + 1)};
  const auto after = std::partition_point(inclusion.lineDirectives.begin(), inclusion.lineDirectives.end(),
                                          [&](const LineDirective& each) { return each.fromLine <= line; });
  if (after != inclusion.lineDirectives.begin()) {
    const LineDirective& directive = after[-1];
    position.line = directive.line + (line - directive.fromLine);
    if (!directive.name.empty()) position.file = directive.name;
  }
  return position;
}

/// The place in each file on the way from the main file; these compare in the order of the translation unit.
std::vector<uint32_t> SourceManager::orderOf(SourceLocation location) const {
  std::vector<uint32_t> order;
  for (; location; location = spanOf(location).parent) {
    location = outsideMacros(location);
    order.push_back(location.id);
  }
  std::reverse(order.begin(), order.end());
  return order;
}

llvm::ArrayRef<DiagnosticPragma> SourceManager::pragmasBefore(SourceLocation location) const {
  if (pragmas_.empty() || location.id >= nextLocation_) return {};
  const std::vector<uint32_t> order = orderOf(location);
  const auto end = std::partition_point(pragmas_.begin(), pragmas_.end(), [&](const DiagnosticPragma& pragma) {
    return orderOf(pragma.location) <= order;
  });
  return llvm::ArrayRef(pragmas_).take_front(end - pragmas_.begin());
}

void SourceManager::locate(Diagnostic& diagnostic, SourceLocation begin, SourceLocation end) const {
  const Span& span = spanOf(begin);
  const SourceFile& file = *inclusions_[span.inclusion].file;
  const Position position = positionOf(begin);
  const llvm::StringRef line = file.lineText(file.lineOf(begin.id - span.first));
  diagnostic.place = placeOf(position);
  const size_t first = position.column - 1;
  if (first > kMaxShownLine) return;
  diagnostic.sourceLine = line.take_front(first + kMaxShownLine);
  const llvm::StringRef rest = llvm::StringRef(diagnostic.sourceLine).substr(first);
  const size_t toLast = end.id > begin.id && &spanOf(end) == &span ? end.id - begin.id : 0;
  diagnostic.length = std::min(toLast + tokenLength(rest.substr(toLast)), rest.size());
}

Diagnostic SourceManager::resolve(const Report& report) const {
  Diagnostic diagnostic{severityOf(report.kind->level), report.kind->name, report.message};
  const SourceLocation begin = report.range.begin;
  if (begin && begin.id < nextLocation_) {
    const SourceLocation use = outsideMacros(begin);
    const bool hasEnd = report.range.end && report.range.end.id < nextLocation_;
    locate(diagnostic, use, hasEnd ? outsideMacros(report.range.end) : use);
    // Inside a macro, the text to replace is not where the message points.
    if (use == begin) diagnostic.suggestion = report.suggestion;
    for (SourceLocation include = spanOf(use).parent; include; include = spanOf(include).parent)
      diagnostic.includedFrom.insert(diagnostic.includedFrom.begin(), placeOf(positionOf(include)));

    std::vector<SourceLocation> trail;
    for (SourceLocation inMacro = begin; inMacro != use; inMacro = spanOf(inMacro).parent) trail.push_back(inMacro);
    if (trail.size() > kMaxMacroNotes)
      trail.erase(trail.begin() + kMaxMacroNotes / 2, trail.end() - kMaxMacroNotes / 2);
    for (const SourceLocation inMacro : llvm::reverse(trail)) {
      uint32_t offset = 0;
      const llvm::StringRef name = textFrom(spanOf(inMacro).macroName, offset);
      Diagnostic note{Severity::Note, "", "expanded from macro '" + name.take_front(tokenLength(name)).str() + "'"};
      locate(note, spellingOf(inMacro), {});
      diagnostic.notes.push_back(std::move(note));
    }
  }
  for (const Report& note : report.notes) diagnostic.notes.push_back(resolve(note));
  return diagnostic;
}

}  // namespace hlsl2x
