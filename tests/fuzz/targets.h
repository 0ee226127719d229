// What the fuzzers run. Each takes any bytes, and gives a description of a fault of ours, or nothing.
#pragma once

#include <string>
#include <string_view>

namespace hlsl2x::fuzz {

/// Preprocessed text must preprocess to the same tokens again.
std::string preprocessor(std::string_view input);
/// Whatever the front end accepts must give valid output on each target, or a plain refusal.
std::string compiler(std::string_view input);
std::string rootSignature(std::string_view input);
std::string manifest(std::string_view input);

}  // namespace hlsl2x::fuzz
