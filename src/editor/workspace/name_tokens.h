// Where a file spells a name, and how to bring a branch of an `#if` to life. All of it is read from tokens.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "editor/answers.h"
#include "support/file_cache.h"

namespace hlsl2x::editor {

struct NameToken {
  uint32_t offset = 0;
  bool followsDot = false;
  bool isInString = false;  ///< As in `[patchconstantfunc("Name")]`.
  bool isDead = false;      ///< Under `#if 0`, which is as good as a comment.
  bool isMacroParameter = false;
  std::string macro;  ///< The one in whose body it stands, if any.
};

std::vector<NameToken> tokensNamed(const SourceFile& file, llvm::StringRef name);

/// What makes the preprocessor take every branch that encloses an offset.
struct Forcing {
  std::vector<Fix> edits;           ///< Of the conditions. They leave every offset as it is.
  std::vector<std::string> macros;  ///< Those that the conditions want defined, as other `#if`s may too.
};

Forcing forceBranches(const SourceFile& file, const std::string& path, uint32_t offset);

}  // namespace hlsl2x::editor
