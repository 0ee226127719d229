#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "editor/answers.h"
#include "support/file_cache.h"

namespace hlsl2x::editor {

struct DeclaredName {
  std::string name;
  std::string container;
  SymbolKind kind = SymbolKind::Global;
  uint32_t offset = 0;
};

/// What a file's tokens show, in every branch of its `#if`s and without its includes. It only says where to look: an
/// Analysis decides what a name means.
struct Summary {
  std::vector<std::string> includes;  ///< As they are spelled, with forward slashes and without quotes.
  std::vector<uint32_t> words;        ///< The sorted hashes of its names and strings.
  std::vector<DeclaredName> symbols;  ///< What it declares outside functions.
  bool hasEntryPoint = false;

  bool mayMention(llvm::StringRef word) const;
};

/// Empty for GLSL, which shares some endings of names with HLSL.
Summary summaryOf(const SourceFile& file);

}  // namespace hlsl2x::editor
