// The protocol names a place by a URI, a line and a count of UTF-16 units; the analysis by a path and a count of bytes.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/LSP/Protocol.h>

#include "connection.h"
#include "editor/answers.h"
#include "editor/files.h"

namespace hlsl2x::lsp {

using llvm::lsp::Position;
using llvm::lsp::Range;

/// The lines of a text, which must outlive it. They end in LF, CRLF or CR. A byte that is not UTF-8 is one unit.
class Lines {
 public:
  explicit Lines(llvm::StringRef text);

  /// A position past the end of its line, or of the text, stands for that end.
  uint32_t offsetOf(Position position) const;
  Position positionOf(uint32_t offset);
  /// Without its line end.
  editor::Span spanOfLine(int line) const;

 private:
  llvm::StringRef text_;
  std::vector<uint32_t> starts_;
  // The last answer, from which the next goes on, so that a long line is not counted again for each of its tokens.
  uint32_t lastOffset_ = 0;
  Position last_;
};

/// Applies one element of a notification's `contentChanges`.
void applyChange(const json::Value& change, std::string& text);

/// A document that is no file, such as one that has never been saved, gets a path that no file has.
std::string pathOfUri(llvm::StringRef uri);

/// Remembers how the editor spells the URI of each open document, and its version. Any thread may use it.
class OpenDocuments {
 public:
  struct Entry {
    std::string uri;
    std::optional<int64_t> version;  ///< None if it is not open.
  };

  void set(const std::string& path, Entry entry);
  void erase(const std::string& path);
  Entry find(const std::string& path) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
};

/// Converts places, for as long as no file changes.
class Places {
 public:
  Places(editor::Files& files, const OpenDocuments& documents) : files_(files), documents_(documents) {}

  /// What is built in, or defined by an option, has a place in no file.
  bool exists(const std::string& path) { return fileAt(path).source != nullptr; }
  llvm::StringRef textOf(const std::string& path);
  Lines& linesOf(const std::string& path) { return fileAt(path).lines; }
  uint32_t offsetOf(const std::string& path, Position position);
  Position positionOf(const std::string& path, uint32_t offset);
  Range rangeOf(const std::string& path, editor::Span span);
  const std::string& uriOf(const std::string& path) { return fileAt(path).uri; }
  json::Value locationOf(const editor::Place& place);

 private:
  struct File {
    std::shared_ptr<const SourceFile> source;
    Lines lines;
    std::string uri;
    bool editorCountsMark = false;  ///< The editor's text starts with a byte order mark, which the analysis leaves out.
  };

  File& fileAt(const std::string& path);

  editor::Files& files_;
  const OpenDocuments& documents_;
  std::map<std::string, File> converted_;
};

}  // namespace hlsl2x::lsp
