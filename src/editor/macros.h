#pragma once

#include <optional>
#include <string>

#include "editor/run.h"

namespace hlsl2x::editor {

/// Its `#define`, on one line.
std::string spell(const syntax::Macro& macro);
/// Nothing unless it has parameters.
std::optional<Signature> signatureOf(const syntax::Macro& macro);
/// What the parser was given for one use of a macro, which starts at the event's name and ends at `last`.
std::string spellExpansion(const Run& run, const syntax::Editing::MacroEvent& use, SourceLocation last);

}  // namespace hlsl2x::editor
