#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "editor/analysis.h"
#include "editor/answers.h"
#include "pipeline/document.h"

namespace hlsl2x::editor {

/// Something about a shader that the user may choose.
struct Choice {
  enum class Kind : uint8_t { Context, EntryPoint, Variant, Macro, Target };

  Kind kind;
  std::string name;
  std::vector<std::string> values;
  size_t current = 0;
};

// The names of the choices. One of a macro has the macro's name, which can be none of these.
inline constexpr llvm::StringLiteral kContextChoice = "Included by";
inline constexpr llvm::StringLiteral kEntryPointChoice = "Entry point";
inline constexpr llvm::StringLiteral kVariantChoice = "Named variant";
inline constexpr llvm::StringLiteral kTargetChoice = "Main target";

/// The names and values that the user has chosen for a shader, the latest first.
using Selections = std::vector<std::pair<std::string, std::string>>;

/// Its current value is the selected one, or else `fallback`.
inline Choice makeChoice(Choice::Kind kind, llvm::StringRef name, std::vector<std::string> values,
                         const Selections& selections, size_t fallback = 0) {
  Choice choice{kind, name.str(), std::move(values), fallback};
  for (const auto& [selected, value] : selections) {
    const auto found = llvm::find(choice.values, value);
    if (selected == name && found != choice.values.end()) choice.current = found - choice.values.begin();
  }
  return choice;
}

struct NamedTarget {
  std::string name;
  Options options;
};

/// How a shader is compiled.
struct Configuration {
  std::string origin;  ///< The manifest or the nearest shadertoolsconfig.json; empty if there is neither.
  Shader shader;
  bool namesIncludeFolders = false;     ///< If it does not, includes are looked for all over the workspace.
  std::vector<NamedTarget> targets;     ///< A manifest's, for the chosen entry point.
  std::vector<NamedTarget> compiles;    ///< A manifest's, for each of the shader's entry points.
  std::vector<std::string> namesGiven;  ///< The macros and entry points that any of its variants names.
  std::vector<Choice> choices;
};

inline Problem problemIn(const std::string& path, const pipeline::ManifestError& error) {
  const auto begin = static_cast<uint32_t>(error.range.offset);
  return {.name = "settings",
          .message = error.message,
          .place = {path, {begin, begin + static_cast<uint32_t>(error.range.length)}}};
}

}  // namespace hlsl2x::editor
