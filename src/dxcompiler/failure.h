// Inside the library a failure is an exception. `guarded` makes a code of it before it can reach a client.
#pragma once

#include <new>
#include <stdexcept>
#include <type_traits>

#include <llvm/ADT/Twine.h>

#include "dxcompiler/com.h"

namespace hlsl2x::dxcompiler {

struct Failure : std::runtime_error {
  Failure(Outcome outcome, const llvm::Twine& message) : std::runtime_error(message.str()), outcome(outcome) {}

  Outcome outcome;
};

inline void expect(bool holds, Outcome otherwise = Outcome::BadArgument, const char* message = "") {
  if (!holds) throw Failure(otherwise, message);
}

/// Where a client wants an answer. It is cleared, so that a failure leaves nothing stale there.
template <typename T>
T& answer(T* place) {
  expect(place != nullptr, Outcome::NullPointer);
  return *place = T{};
}

/// `work` returns an Outcome, or nothing for success.
template <typename Work>
Outcome guarded(const Work& work) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return Outcome::Ok;
    } else {
      return work();
    }
  } catch (const Failure& failure) {
    return failure.outcome;
  } catch (const std::bad_alloc&) {
    return Outcome::OutOfMemory;
  } catch (...) {
    return Outcome::Failed;
  }
}

/// For a method that makes an object. `create` returns a Ref, and the place is null if it fails.
template <typename Interface, typename Create>
Outcome giveNew(Interface** place, const Create& create) noexcept {
  return guarded([&] {
    answer(place);
    *place = create().detach();
  });
}

/// Likewise where the client names the interface that it wants.
template <typename Create>
Outcome giveNew(const Guid& id, void** place, const Create& create) noexcept {
  return guarded([&] {
    answer(place);
    return create()->queryInterface(id, place);
  });
}

/// For a method that only copies out a value.
template <typename T>
Outcome give(const T& value, T* place) {
  if (!place) return Outcome::NullPointer;
  *place = value;
  return Outcome::Ok;
}

}  // namespace hlsl2x::dxcompiler
