// What every interface rests on. Only an interface's id and the order and types of its methods reach a client, so the
// methods have our own names. None is overloaded and none returns a struct: there, MSVC and MinGW would differ.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "support/platform/com.h"

namespace hlsl2x::dxcompiler {

using platform::ComBool;
using platform::ComULong;

/// An HRESULT.
enum class Outcome : uint32_t {
  Ok = 0,
  False = 1,
  OutOfBounds = 0x8000000B,
  NotImplemented = 0x80004001,
  NoInterface = 0x80004002,
  NullPointer = 0x80004003,
  Failed = 0x80004005,
  NoSuchClass = 0x80040154,
  FileNotFound = 0x80070002,
  AccessDenied = 0x80070005,
  OutOfMemory = 0x8007000E,
  BadArgument = 0x80070057,
  NotLoaded = 0x8007139F,
  NotFound = 0x80070000 | platform::kComErrorNotFound,
  // DXC's own.
  CannotVerify = 0x80AA0009,
  Unsupported = 0x80AA000B,
  BadEncoding = 0x80AA000C,
  BadContainer = 0x80AA000D,
  NoCode = 0x80AA000E,
  DuplicatePart = 0x80AA0011,
  MissingPart = 0x80AA0012,
  BadRootSignature = 0x80AA0014,
  InternalError = 0x80AA0018,
};

constexpr bool succeeded(Outcome outcome) { return static_cast<int32_t>(outcome) >= 0; }

struct Guid {
  uint32_t first = 0;
  uint16_t second = 0, third = 0;
  std::array<uint8_t, 8> rest{};

  bool operator==(const Guid&) const = default;
};

/// From the usual form, in lower case.
consteval Guid guid(std::string_view text) {
  const auto hex = [&](size_t from, size_t digits) {
    uint32_t value = 0;
    for (const char c : text.substr(from, digits)) value = value * 16 + (c <= '9' ? c - '0' : c - 'a' + 10);
    return value;
  };
  Guid id{hex(0, 8), static_cast<uint16_t>(hex(9, 4)), static_cast<uint16_t>(hex(14, 4))};
  for (size_t i = 0; i < id.rest.size(); ++i) id.rest[i] = static_cast<uint8_t>(hex((i < 2 ? 19 : 20) + 2 * i, 2));
  return id;
}

struct IUnknown {
  static constexpr Guid kId = guid("00000000-0000-0000-c000-000000000046");
  virtual Outcome HLSL2X_COM_CALL queryInterface(const Guid& id, void** object) = 0;
  virtual ComULong HLSL2X_COM_CALL addRef() = 0;
  virtual ComULong HLSL2X_COM_CALL release() = 0;
};

/// Names the interface that another extends, so that queries can walk the chain.
template <typename Parent>
struct Extends : Parent {
  using Base = Parent;
};

/// Only the methods up to the one that we call.
struct IMalloc : Extends<IUnknown> {
  static constexpr Guid kId = guid("00000002-0000-0000-c000-000000000046");
  virtual void* HLSL2X_COM_CALL allocate(size_t size) = 0;
  virtual void* HLSL2X_COM_CALL reallocate(void* memory, size_t size) = 0;
  virtual void HLSL2X_COM_CALL deallocate(void* memory) = 0;
};

struct ISequentialStream : Extends<IUnknown> {
  static constexpr Guid kId = guid("0c733a30-2a1c-11ce-ade5-00aa0044773d");
  virtual Outcome HLSL2X_COM_CALL read(void* into, ComULong size, ComULong* done) = 0;
  virtual Outcome HLSL2X_COM_CALL write(const void* from, ComULong size, ComULong* done) = 0;
};

/// STATSTG
struct StreamStatus {
  wchar_t* name;
  uint32_t type;
  uint64_t size;
  uint32_t times[6], mode, locks;
  Guid classId;
  uint32_t state, reserved;
};

enum class SeekFrom : uint32_t { Start, Here, End };

struct IStream : Extends<ISequentialStream> {
  static constexpr Guid kId = guid("0000000c-0000-0000-c000-000000000046");
  virtual Outcome HLSL2X_COM_CALL seek(int64_t distance, SeekFrom origin, uint64_t* position) = 0;
  virtual Outcome HLSL2X_COM_CALL setSize(uint64_t size) = 0;
  virtual Outcome HLSL2X_COM_CALL copyTo(IStream* other, uint64_t size, uint64_t* taken, uint64_t* written) = 0;
  virtual Outcome HLSL2X_COM_CALL commit(uint32_t flags) = 0;
  virtual Outcome HLSL2X_COM_CALL revert() = 0;
  virtual Outcome HLSL2X_COM_CALL lockRegion(uint64_t offset, uint64_t size, uint32_t type) = 0;
  virtual Outcome HLSL2X_COM_CALL unlockRegion(uint64_t offset, uint64_t size, uint32_t type) = 0;
  virtual Outcome HLSL2X_COM_CALL getStatus(StreamStatus* status, uint32_t flags) = 0;
  virtual Outcome HLSL2X_COM_CALL clone(IStream** copy) = 0;
};

}  // namespace hlsl2x::dxcompiler
