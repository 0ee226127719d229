// The comment that belongs to a declaration or a macro, with its markers. Each is empty if there is none.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "support/source_manager.h"

namespace hlsl2x::syntax {

/// The one that has the lines just above the end of the text to itself.
llvm::StringRef commentAbove(llvm::StringRef text);
/// The one that starts on the text's first line, with only blanks before it.
llvm::StringRef commentBeside(llvm::StringRef text);

/// Where a declaration may have a comment. Either may be nowhere.
struct CommentPlace {
  SourceLocation start;
  SourceLocation semicolon;
};

/// The comment above the start, or else the one beside the semicolon.
llvm::StringRef commentAt(CommentPlace place, const SourceManager& sources);

/// What `commentAt` gave, to be compared with what it would give for other sources.
struct FoundComment {
  FoundComment(CommentPlace where, llvm::StringRef found, const SourceManager& sources);
  bool isFoundIn(const SourceManager& sources) const;

  CommentPlace place;
  llvm::StringRef text;

 private:
  Digest surroundings_;  ///< Of the files and offsets of the place. While they stay, the text need not be read again.
};

}  // namespace hlsl2x::syntax
