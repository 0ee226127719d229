// The values of Options::shaderModel and LanguageOptions::version. A later one compares greater.
#pragma once

namespace hlsl2x {

inline constexpr unsigned kShaderModel6_0 = 60;
inline constexpr unsigned kShaderModel6_1 = 61;
inline constexpr unsigned kShaderModel6_2 = 62;
inline constexpr unsigned kShaderModel6_3 = 63;
inline constexpr unsigned kShaderModel6_4 = 64;
inline constexpr unsigned kShaderModel6_5 = 65;
inline constexpr unsigned kShaderModel6_6 = 66;
inline constexpr unsigned kShaderModel6_7 = 67;
inline constexpr unsigned kShaderModel6_8 = 68;
inline constexpr unsigned kShaderModel6_9 = 69;

inline constexpr unsigned kHlsl2016 = 2016;
inline constexpr unsigned kHlsl2017 = 2017;
inline constexpr unsigned kHlsl2018 = 2018;
inline constexpr unsigned kHlsl2021 = 2021;
inline constexpr unsigned kHlsl202x = 2029;  ///< The next version, which has no year yet.

}  // namespace hlsl2x
