#include "positions.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/xxhash.h>

#include "editor/workspace/paths.h"

namespace hlsl2x::lsp {
namespace {

using llvm::lsp::URIForFile;

/// Of the character that starts the text.
uint32_t bytesOfCharacter(llvm::StringRef text) {
  if (llvm::isASCII(text.front()) || !llvm::isLegalUTF8Sequence(text.bytes_begin(), text.bytes_end())) return 1;
  return llvm::getNumBytesForUTF8(text.front());
}

int unitsOfCharacter(uint32_t bytes) { return bytes == 4 ? 2 : 1; }

}  // namespace

Lines::Lines(llvm::StringRef text) : text_(text), starts_{0} {
  const char* const bytes = text.data();
  for (size_t at = 0, size = text.size(); at < size; ++at) {
    if (bytes[at] == '\n' || (bytes[at] == '\r' && (at + 1 == size || bytes[at + 1] != '\n')))
      starts_.push_back(at + 1);
  }
}

editor::Span Lines::spanOfLine(int line) const {
  const auto size = static_cast<uint32_t>(text_.size());
  if (line < 0) return {};
  const auto index = static_cast<size_t>(line);
  if (index >= starts_.size()) return {size, size};
  const uint32_t begin = starts_[index], next = index + 1 < starts_.size() ? starts_[index + 1] : size;
  return {begin, begin + static_cast<uint32_t>(text_.slice(begin, next).rtrim("\r\n").size())};
}

uint32_t Lines::offsetOf(Position position) const {
  auto [at, end] = spanOfLine(position.line);
  for (int units = 0; at < end;) {
    const uint32_t bytes = bytesOfCharacter(text_.substr(at));
    units += unitsOfCharacter(bytes);
    if (units > position.character) break;
    at += bytes;
  }
  return at;
}

Position Lines::positionOf(uint32_t offset) {
  offset = std::min<size_t>(offset, text_.size());
  const auto line = static_cast<int>(std::ranges::upper_bound(starts_, offset) - starts_.begin() - 1);
  if (line != last_.line || offset < lastOffset_) {
    last_ = {line, 0};
    lastOffset_ = starts_[line];
  }
  while (lastOffset_ < offset) {
    const uint32_t bytes = bytesOfCharacter(text_.substr(lastOffset_));
    last_.character += unitsOfCharacter(bytes);
    lastOffset_ += bytes;
  }
  return last_;
}

void applyChange(const json::Value& change, std::string& text) {
  std::string inserted = member<std::string>(change, "text");
  const std::optional<Range> range = optionalMember<Range>(change, "range");
  if (!range) {
    text = std::move(inserted);
    return;
  }
  const Lines lines(text);
  const auto [begin, end] = std::minmax({lines.offsetOf(range->start), lines.offsetOf(range->end)});
  text.replace(begin, end - begin, inserted);
}

std::string pathOfUri(llvm::StringRef uri) {
  if (uri.starts_with("file:")) {
    if (const std::optional<URIForFile> file = llvm::expectedToOptional(URIForFile::fromURI(uri)))
      return editor::normalPath(file->file());
  }
  std::string name = uri.substr(uri.find_last_of("/:") + 1).str();
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c) && c != '-'; }, '_');
  return "/hlsl2x-unsaved/" + llvm::utohexstr(llvm::xxh3_64bits(uri)) + "/" + name + ".hlsl";
}

void OpenDocuments::set(const std::string& path, Entry entry) {
  const std::lock_guard lock(mutex_);
  entries_[path] = std::move(entry);
}

void OpenDocuments::erase(const std::string& path) {
  const std::lock_guard lock(mutex_);
  entries_.erase(path);
}

OpenDocuments::Entry OpenDocuments::find(const std::string& path) const {
  const std::lock_guard lock(mutex_);
  if (const auto open = entries_.find(path); open != entries_.end()) return open->second;
  const std::optional<URIForFile> file = llvm::expectedToOptional(URIForFile::fromFile(path));
  return {file ? file->uri().str() : ""};
}

Places::File& Places::fileAt(const std::string& path) {
  if (const auto known = converted_.find(path); known != converted_.end()) return known->second;
  const std::shared_ptr<const SourceFile> source = files_.find(path);
  OpenDocuments::Entry entry = documents_.find(path);
  const bool countsMark = entry.version && source && source->bytes().size() > source->text().size();
  return converted_.emplace(path, File{source, Lines(source ? source->text() : ""), std::move(entry.uri), countsMark})
      .first->second;
}

llvm::StringRef Places::textOf(const std::string& path) {
  const File& file = fileAt(path);
  return file.source ? file.source->text() : "";
}

uint32_t Places::offsetOf(const std::string& path, Position position) {
  const File& file = fileAt(path);
  position.character -= file.editorCountsMark && position.line == 0 && position.character > 0;
  return file.lines.offsetOf(position);
}

Position Places::positionOf(const std::string& path, uint32_t offset) {
  File& file = fileAt(path);
  Position position = file.lines.positionOf(offset);
  position.character += file.editorCountsMark && position.line == 0;
  return position;
}

Range Places::rangeOf(const std::string& path, editor::Span span) {
  const Position start = positionOf(path, span.begin);
  return {start, positionOf(path, std::max(span.begin, span.end))};
}

json::Value Places::locationOf(const editor::Place& place) {
  return json::Object{{"uri", uriOf(place.path)}, {"range", rangeOf(place.path, place.span)}};
}

}  // namespace hlsl2x::lsp
