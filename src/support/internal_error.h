#pragma once

#include <stdexcept>

#include <llvm/ADT/Twine.h>

namespace hlsl2x {

/// A mistake of ours. The driver turns it into a result, so that it never takes down a caller's process.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

[[noreturn]] void internalError(const llvm::Twine& what);

/// An assertion that stays in release builds.
inline void require(bool condition, const char* what) {
  if (!condition) [[unlikely]]
    internalError(what);
}

}  // namespace hlsl2x
