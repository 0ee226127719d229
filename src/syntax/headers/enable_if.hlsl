#pragma once
#if __HLSL_VERSION >= 2021
namespace hlsl {

// Has a member `type` only if the condition holds.
template <bool condition, typename T> struct enable_if {};
template <typename T> struct enable_if<true, T> { using type = T; };

}
#endif
