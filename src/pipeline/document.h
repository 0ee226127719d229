#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>

namespace hlsl2x::pipeline {

/// A stretch of a manifest's text, in bytes.
struct TextRange {
  size_t offset = 0;
  size_t length = 0;
};

struct ManifestError {
  TextRange range;
  std::string message;
};

[[noreturn]] void manifestError(TextRange range, const llvm::Twine& message);

/// A JSON value that knows where it was written.
struct Node {
  enum class Kind : uint8_t { Scalar, List, Object };

  Kind kind = Kind::Scalar;
  TextRange range;
  std::string text;         ///< A scalar's, whether it was a string, a number or a truth value.
  std::vector<Node> items;  ///< A list's elements, or an object's values.
  std::string key;          ///< In an object.
  TextRange keyRange;
};

/// Reads JSON with comments. It uses LLVM's YAML parser, which keeps positions as its JSON parser does not. Nulls are
/// left out. Throws ManifestError.
Node parseDocument(llvm::StringRef text);

}  // namespace hlsl2x::pipeline
