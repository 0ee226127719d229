#pragma once

namespace hlsl2x {

/// Names each member of a set, so that no test depends on the order of an enumeration.
template <typename T, typename... Choices>
constexpr bool isOneOf(T value, Choices... choices) {
  return ((value == choices) || ...);
}

}  // namespace hlsl2x
