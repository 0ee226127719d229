// The front end's limits, which docs/limits.md lists.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hlsl2x::syntax {

inline constexpr size_t kMaxTokenLength = UINT16_MAX;
inline constexpr unsigned kMaxIncludeDepth = 200;
inline constexpr unsigned kMaxIncludes = 100'000;
/// Tokens read from files and made by macros, together.
inline constexpr size_t kMaxTokens = 10'000'000;
/// Of brackets, statements, prefix operators, template arguments and macro arguments.
inline constexpr unsigned kMaxNesting = 1000;
/// Of operators in a row, and of `else if` chains.
inline constexpr unsigned kMaxChain = 100'000;
/// Namespaces that `using namespace` names. Looking up one name may search them all.
inline constexpr unsigned kMaxUsedNamespaces = 4096;

}  // namespace hlsl2x::syntax
