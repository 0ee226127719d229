#pragma once

#include <cstdint>
#include <string>

#include "dxcompiler/failure.h"
#include "dxcompiler/interfaces.h"
#include "dxcompiler/object.h"
#include "dxcompiler/text.h"
#include "hlsl2x/compiler.h"

namespace hlsl2x::dxcompiler {

/// Clients take version 1.N to mean that shader model 6.N is there.
inline constexpr uint32_t kMinorVersion = kShaderModel6_9 % 10;

/// An Object that also tells the version. Clients key their caches of shaders on it, so it has our own in it.
template <typename... Interfaces>
class VersionedObject : public Object<Interfaces..., IDxcVersionInfo2, IDxcVersionInfo3> {
 public:
  Outcome HLSL2X_COM_CALL getVersion(uint32_t* major, uint32_t* minor) final {
    return guarded([&] {
      answer(major) = 1;
      answer(minor) = kMinorVersion;
    });
  }

  Outcome HLSL2X_COM_CALL getFlags(uint32_t* flags) final { return give(uint32_t{0}, flags); }

  Outcome HLSL2X_COM_CALL getCommit(uint32_t* count, char** hash) final {
    if (!count) return Outcome::NullPointer;
    *count = 0;
    return getVersionText(hash);
  }

  Outcome HLSL2X_COM_CALL getVersionText(char** text) final {
    return guarded([&] {
      answer(text);
      *text = copyForCaller("hlsl2x-" + std::string(version()));
    });
  }
};

}  // namespace hlsl2x::dxcompiler
