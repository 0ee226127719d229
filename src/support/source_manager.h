#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringRef.h>

#include "hlsl2x/diagnostic.h"
#include "support/diagnostics.h"
#include "support/file_cache.h"
#include "support/source_location.h"

namespace hlsl2x {

/// A file that a SourceManager has found.
using FileId = const SourceFile*;

/// A place as messages show it, after `#line`.
struct Position {
  llvm::StringRef file;
  uint32_t line = 0;  ///< From 1; 0 is nowhere.
  uint32_t column = 0;
};

/// A byte of a file's text.
struct FilePlace {
  FileId file = nullptr;  ///< Null is nowhere.
  uint32_t offset = 0;

  bool operator==(const FilePlace&) const = default;
};

/// One `#pragma dxc diagnostic`.
struct DiagnosticPragma {
  enum class Action : uint8_t { Push, Pop, Ignored, Warning, Error };

  Action action;
  std::string name;  ///< Without its -W.
  SourceLocation location;
};

/// The files and macro expansions of one compile, and the meaning of its SourceLocations.
class SourceManager {
 public:
  explicit SourceManager(FileCache& cache) : cache_(cache) {}

  /// A file through the cache, or null if there is none. It is listed in `dependencies` or in `missingPaths`.
  FileId open(llvm::StringRef path);
  /// A file from memory. It is listed in `dependencies` if asked.
  FileId addText(std::string path, std::string bytes, bool isDependency = true);
  /// Looks in each folder for the exact name, and then in each for the name in any letter case. Null if it is in none.
  FileId findInclude(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> folders);

  /// Every file read, once each, in order.
  llvm::ArrayRef<FileId> dependencies() const { return dependencies_.getArrayRef(); }
  /// Where an include was looked for and not found: a file appearing there would change the result. May repeat.
  llvm::ArrayRef<std::string> missingPaths() const { return missingPaths_; }

  /// For a place in a macro's body, that of the outermost use of the macro.
  Position positionOf(SourceLocation location) const;
  /// With its include trail, and notes for the macros that it came from. Its severity is that of its kind.
  Diagnostic resolve(const Report& report) const;
  /// The pragmas that come before a place, in order.
  llvm::ArrayRef<DiagnosticPragma> pragmasBefore(SourceLocation location) const;
  /// The file's text from a place on; empty if the place is in a macro's body. `offset` is set to its distance from
  /// the start of the file.
  llvm::StringRef textFrom(SourceLocation location, uint32_t& offset) const;

  /// Where a token is written: for one from a macro's body, in that macro's definition.
  FilePlace writtenAt(SourceLocation location) const;
  /// For a place in a macro's body, the outermost use of the macro; otherwise the place itself.
  SourceLocation outsideMacros(SourceLocation location) const;
  /// The `#include` that leads to a place outside macros; none in the main file.
  SourceLocation includerOf(SourceLocation location) const { return spanOf(location).parent; }

  /// Of the text and the `#line` directives behind every location outside macros, other than the predefined macros and
  /// those of the options.
  Digest digestOfFiles() const;

  // For the preprocessor. The first two give the location of the first byte, or none if locations have run out.
  SourceLocation enterFile(FileId file, SourceLocation includedAt);
  SourceLocation enterMacro(SourceLocation name, SourceLocation body, uint32_t length, SourceLocation usedAt);
  /// Calls `read`, and then gives up the locations of the macros that it has expanded, unless it returns false.
  void withPassingMacros(llvm::function_ref<bool()> read);
  /// The line after the one that holds `directive` has this number, and this name unless it is empty.
  void addLineDirective(SourceLocation directive, uint32_t line, std::string name);
  void addPragma(DiagnosticPragma pragma) { pragmas_.push_back(std::move(pragma)); }

 private:
  /// A run of locations: one inclusion of a file, or one expansion of a macro.
  struct Span {
    uint32_t first;
    SourceLocation parent;     ///< The #include, or the macro's use.
    SourceLocation body;       ///< For a macro, where `first` is spelled; for a file, none.
    uint32_t inclusion;        ///< For a file.
    SourceLocation macroName;  ///< In its definition.
  };
  struct LineDirective {
    uint32_t fromLine, line;
    std::string name;
  };
  struct Inclusion {
    FileId file;
    SourceLocation start;
    std::vector<LineDirective> lineDirectives;
  };

  SourceLocation addSpan(Span span, size_t length);
  const Span& spanOf(SourceLocation location) const;
  SourceLocation spellingOf(SourceLocation location) const;
  std::vector<uint32_t> orderOf(SourceLocation location) const;
  void locate(Diagnostic& diagnostic, SourceLocation begin, SourceLocation end) const;

  FileCache& cache_;
  std::vector<std::unique_ptr<SourceFile>> owned_;
  llvm::SetVector<FileId> dependencies_;
  std::vector<std::string> missingPaths_;
  std::vector<Span> spans_;
  std::vector<Inclusion> inclusions_;
  std::vector<DiagnosticPragma> pragmas_;
  size_t sourceInclusion_ = 0;  ///< The last that nothing includes, which is that of the shader's own file.
  uint32_t nextLocation_ = 1;
};

}  // namespace hlsl2x
