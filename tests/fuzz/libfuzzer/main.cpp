// libFuzzer's entry points. HLSL2X_FUZZ_TARGET names the function of targets.h that this program runs.
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "tests/fuzz/targets.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

namespace {

// Words that can often stand in for each other and leave a valid shader.
constexpr llvm::StringLiteral kFamilies[] = {
    "float int uint bool half double min16float uint64_t int16_t float1",
    "float2 int2 uint2 bool2 half2 float3 int3 uint3 bool3 float4 int4 uint4 bool4 double2 float1x3",
    "float2x2 float3x3 float4x4 int2x2 bool2x2 float3x4 float4x3 float2x1 uint3x3 float1x1",
    "+ - * / % & | ^ << >> < == != && || , =",
    "= += -= *= /= %= <<= >>= &= |=",
    "0 1 2 3 4 31 32 0.5 1e38 2147483647 4294967295u true",
    "x y z w xy yx xx zyx xyz xyzw wzyx _m00 _11_22",
    "in out inout const static precise uniform row_major groupshared nointerpolation",
    "abs sign frac floor round sqrt saturate any all length normalize transpose countbits ddx asuint WaveActiveSum",
    "min max pow mul dot step fmod atan2 distance reflect ldexp",
    "break continue return discard",
    "if while switch",
    "StructuredBuffer RWStructuredBuffer ConstantBuffer Buffer RWBuffer",
    "Texture2D RWTexture2D Texture2DArray Texture3D TextureCube Texture1D Texture2DMS"};

/// Runs of letters and digits, runs of operator characters, and each other byte.
std::vector<llvm::StringRef> splitWords(llvm::StringRef text) {
  const auto classOf = [](char c) {
    return llvm::isAlnum(c) || c == '_' ? 1 : llvm::StringRef("+-*/%&|^<>=!").contains(c) ? 2 : 0;
  };
  std::vector<llvm::StringRef> words;
  for (; !text.empty(); text = text.drop_front(words.back().size())) {
    const int first = classOf(text[0]);
    words.push_back(first == 0 ? text.take_front() : text.take_while([&](char c) { return classOf(c) == first; }));
  }
  return words;
}

void swapWord(std::vector<llvm::StringRef>& words, std::minstd_rand& random) {
  for (unsigned attempt = 0; attempt < 50; ++attempt) {
    llvm::StringRef& word = words[random() % words.size()];
    for (const llvm::StringRef family : kFamilies) {
      llvm::SmallVector<llvm::StringRef, 16> members;
      family.split(members, ' ');
      if (!llvm::is_contained(members, word) || random() % 4 == 0) continue;
      word = members[random() % members.size()];
      return;
    }
    const llvm::StringRef other = words[random() % words.size()];
    if (llvm::isAlpha(word[0]) && llvm::isAlpha(other[0]) && random() % 4 == 0) {
      word = other;
      return;
    }
  }
}

std::string moveLine(llvm::StringRef text, std::minstd_rand& random) {
  llvm::SmallVector<llvm::StringRef> lines;
  text.split(lines, '\n');
  const size_t from = random() % lines.size();
  const llvm::StringRef line = lines[from];
  if (random() % 2 == 0) lines.erase(lines.begin() + from);
  if (random() % 3 != 0) lines.insert(lines.begin() + random() % (lines.size() + 1), line);
  return llvm::join(lines, "\n");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string fault = hlsl2x::fuzz::HLSL2X_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  if (fault.empty()) return 0;
  llvm::errs() << "fault: " << fault << "\n";
  std::abort();
}

/// Changes of bytes seldom get past the parser, so most changes are of whole words and lines.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed) {
  std::minstd_rand random(seed);
  const unsigned choice = random() % 10;
  if (size == 0 || choice < 2) return LLVMFuzzerMutate(data, size, maxSize);
  const llvm::StringRef text(reinterpret_cast<const char*>(data), size);
  std::vector<llvm::StringRef> words = splitWords(text);
  swapWord(words, random);
  const std::string changed = choice < 4 ? moveLine(text, random) : llvm::join(words, "");
  size = std::min(changed.size(), maxSize);
  std::memcpy(data, changed.data(), size);
  return size;
}
