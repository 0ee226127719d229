#pragma once

#include <cstdint>
#include <vector>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringRef.h>

#include "support/source_manager.h"
#include "syntax/token.h"

namespace hlsl2x::syntax {

struct Macro;

/// A word that an editor puts in the text, to learn what a name in its place could mean. Recovery never drops it.
inline constexpr llvm::StringLiteral kCursorName = "__hlsl2x_cursor";
/// Stands in the tree for a name or an operand that has not been typed yet.
inline constexpr llvm::StringLiteral kMissingName = "<missing>";

/// Given to `parse`, it makes the preprocessor and the parser go on past mistakes, and keeps what they saw.
struct Editing {
  /// Leave empty the body of each function that does not hold the cursor.
  bool skipsBodies = false;
  /// Take the branches of `#if` that lead to this place, whatever their conditions say.
  FileId forcedFile = nullptr;
  uint32_t forcedOffset = 0;

  struct MacroEvent {
    enum class Kind : uint8_t { Defined, Undefined, Tested, Expanded };

    Kind kind;
    SourceLocation location;  ///< Of the name.
    uint32_t before;          ///< How many `tokens` had been written by then.
    const Identifier* name;
    const Macro* macro;  ///< Null if the name has no definition there.
  };
  struct Include {
    SourceLocation location;  ///< Of the name.
    FileId file;              ///< Null if it was not found.
  };
  struct Entry {
    FileId file;
    SourceLocation start;
  };

  std::vector<MacroEvent> macros;
  std::vector<Include> includes;
  std::vector<Entry> entries;  ///< Each time that a file is read.
  std::vector<SourceRange>
      skipped;                ///< From a conditional's `#` to that of the next branch, or to the end of the file.
  std::vector<Token> tokens;  ///< As the parser left them.

  /// The words that recovery passed over, any of which may have been declared there.
  llvm::DenseSet<const Identifier*> droppedNames;
  /// An include is missing, or an open comment or `#if` hides the rest of a file. Any name may be declared there.
  bool lacksText = false;
};

}  // namespace hlsl2x::syntax
