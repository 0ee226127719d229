#include "target/dxil/sign.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

namespace hlsl2x::dxil {
namespace {

using llvm::support::endian::write32le;

constexpr size_t kDigestOffset = 4;
constexpr size_t kSignedOffset = 20;

using Md5State = std::array<uint32_t, 4>;

/// One of MD5's 64 steps (RFC 1321). As a template, all that depends on its number is constant.
template <unsigned Step>
void md5Step(Md5State& state, const char* block, uint32_t sine) {
  constexpr int kShifts[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  constexpr unsigned kWords[] = {Step, 5 * Step + 1, 3 * Step + 5, 7 * Step};
  constexpr unsigned kRound = Step / 16;
  const auto [a, b, c, d] = state;
  const uint32_t mixes[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
  const uint32_t word = llvm::support::endian::read32le(block + kWords[kRound] % 16 * 4);
  state = {d, b + std::rotl(a + mixes[kRound] + sine + word, kShifts[kRound][Step % 4]), b, c};
}

/// MD5 over whole blocks. LLVM's has no way to leave out the standard padding.
template <unsigned... Steps>
Md5State md5Rounds(llvm::StringRef blocks, std::integer_sequence<unsigned, Steps...>) {
  const uint32_t sines[] = {static_cast<uint32_t>(std::abs(std::sin(Steps + 1.0)) * 0x1p32)...};
  Md5State state = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
  for (; !blocks.empty(); blocks = blocks.drop_front(64)) {
    Md5State mixed = state;
    (md5Step<Steps>(mixed, blocks.data(), sines[Steps]), ...);
    for (unsigned i = 0; i < state.size(); ++i) state[i] += mixed[i];
  }
  return state;
}

/// The last block starts with the size in bits, where MD5 would end with it.
std::string padded(llvm::StringRef data) {
  const auto size = static_cast<uint32_t>(data.size());
  const size_t tail = size % 64, lastBlock = size - tail + (tail < 56 ? 0 : 64);
  std::string blocks = data.str() + '\x80';
  blocks.resize(lastBlock + 60);
  blocks.insert(lastBlock, 4, '\0');
  write32le(&blocks[lastBlock], size * 8);
  write32le(&blocks[lastBlock + 60], size * 2 | 1);
  return blocks;
}

}  // namespace

void sign(std::string& container) {
  const Md5State digest = md5Rounds(padded(llvm::StringRef(container).drop_front(kSignedOffset)),
                                    std::make_integer_sequence<unsigned, 64>());
  for (size_t i = 0; i < digest.size(); ++i) write32le(&container[kDigestOffset + 4 * i], digest[i]);
}

}  // namespace hlsl2x::dxil
