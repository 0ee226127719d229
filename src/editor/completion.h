// The questions that are asked while a word is being typed.
#pragma once

#include <optional>

#include "editor/analysis.h"

namespace hlsl2x::editor {

Completions findCompletions(Files& files, const Shader& shader, const SourceFile& file, uint32_t offset);

// In include_completion.cpp.

/// Nothing unless the offset is within the name of an `#include`.
std::optional<Completions> completeInclude(Files& files, const Shader& shader, const SourceFile& file, uint32_t offset);

// In signature_help.cpp.

std::optional<SignatureHelp> findSignatures(Files& files, const Shader& shader, const SourceFile& file,
                                            uint32_t offset);

}  // namespace hlsl2x::editor
