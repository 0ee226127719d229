// Declarations in MSL that go at the top of the output when it uses them.
#pragma once

#include <bitset>

#include <llvm/ADT/StringRef.h>

#include "target/text_buffer.h"

namespace hlsl2x::msl {

bool isHelperName(llvm::StringRef name);

class HelperSet {
 public:
  static constexpr size_t kCapacity = 32;

  /// Does nothing if no helper has the name.
  void add(llvm::StringRef name);
  void write(target::TextBuffer& out) const;

 private:
  std::bitset<kCapacity> used_;
};

}  // namespace hlsl2x::msl
