#include "support/platform/files.h"

#include <llvm/ADT/StringExtras.h>

namespace hlsl2x::platform {

std::string Replacement::temporaryName() const {
  // Leaves room for the suffix in the 255 bytes that a name may have.
  constexpr size_t kLongestStem = 200;
  size_t end = destination_.size() - llvm::sys::path::filename(destination_).size() + kLongestStem;
  const auto isInsideCharacter = [&] { return end < destination_.size() && (destination_[end] & 0xC0) == 0x80; };
  while (isInsideCharacter()) ++end;
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return destination_.substr(0, end) + "." + llvm::utohexstr(now.count()) + ".tmp";
}

}  // namespace hlsl2x::platform
