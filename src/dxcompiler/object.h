#pragma once

#include <atomic>
#include <type_traits>
#include <utility>

#include "dxcompiler/com.h"

namespace hlsl2x::dxcompiler {

/// Holds one reference to an object, or none.
template <typename T>
class Ref {
 public:
  Ref() = default;
  /// Adds a reference.
  explicit Ref(T* object) : object_(object) {
    if (object_) object_->addRef();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(other.detach()) {}
  template <typename Derived>
  Ref(Ref<Derived> other) : object_(other.detach()) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_) object_->release();
  }

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

  /// Passes the reference to the caller.
  T* detach() { return std::exchange(object_, nullptr); }
  /// For a method to put a reference in.
  T** receive() { return &(*this = {}).object_; }
  void** receiveUntyped() { return reinterpret_cast<void**>(receive()); }

 private:
  T* object_ = nullptr;
};

template <typename T, typename... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return Ref<T>(new T(std::forward<Arguments>(arguments)...));
}

/// Null if the object lacks the interface.
template <typename Interface>
Ref<Interface> query(IUnknown& object) {
  Ref<Interface> found;
  if (!succeeded(object.queryInterface(Interface::kId, found.receiveUntyped()))) found.detach();
  return found;
}

/// Whether `id` is the interface or one that it extends. All of those are at the interface's own address.
template <typename Interface>
constexpr bool serves(const Guid& id) {
  if constexpr (std::is_same_v<Interface, IUnknown>)
    return id == IUnknown::kId;
  else
    return id == Interface::kId || serves<typename Interface::Base>(id);
}

/// IUnknown for a class that has these interfaces.
template <typename... Interfaces>
class Object : public Interfaces... {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  Outcome HLSL2X_COM_CALL queryInterface(const Guid& id, void** object) final {
    if (!object) return Outcome::NullPointer;
    *object = nullptr;
    if (!(offer<Interfaces>(id, *object) || ...)) return Outcome::NoInterface;
    addRef();
    return Outcome::Ok;
  }

  ComULong HLSL2X_COM_CALL addRef() final { return ++references_; }

  ComULong HLSL2X_COM_CALL release() final {
    const ComULong left = --references_;
    if (left == 0) delete this;
    return left;
  }

 private:
  template <typename Interface>
  bool offer(const Guid& id, void*& object) {
    if (serves<Interface>(id)) object = static_cast<Interface*>(this);
    return object != nullptr;
  }

  std::atomic<uint32_t> references_ = 0;
};

}  // namespace hlsl2x::dxcompiler
