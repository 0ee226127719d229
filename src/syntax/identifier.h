#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "support/arena.h"

namespace hlsl2x::syntax {

enum class Builtin : uint8_t {
  None,
#define SCALAR(id, name, group) id,
#define TYPE(id, name, group) id,
#include "syntax/builtin_types.def"
};

enum class BuiltinGroup : uint8_t { Numeric, Flags, Subobject, WorkGraph, Effect, Other };

inline constexpr BuiltinGroup kBuiltinGroups[] = {
    BuiltinGroup::Other,
#define SCALAR(id, name, group) BuiltinGroup::group,
#define TYPE(id, name, group) BuiltinGroup::group,
#include "syntax/builtin_types.def"
};

/// What a name means if the shader declares nothing that hides it.
struct BuiltinType {
  Builtin kind = Builtin::None;
  uint8_t rows = 0;     ///< The 3 of float3x4; otherwise 0.
  uint8_t columns = 0;  ///< The 4 of float3x4 and of float4; otherwise 0.
  bool isTemplate = false;
  bool inVk = false;  ///< Only `vk::` or `using namespace vk` reaches it.

  explicit operator bool() const { return kind != Builtin::None; }
  bool is(BuiltinGroup group) const { return kBuiltinGroups[static_cast<size_t>(kind)] == group; }
  bool isNumeric() const { return is(BuiltinGroup::Numeric); }
  bool isEffectObject() const { return is(BuiltinGroup::Effect); }
};

/// Interned: equal spellings are one object. A name is classified when it is first seen, so built-in types are
/// declared nowhere and cost nothing until used: sema reads `builtin` when its own look-up finds nothing.
struct Identifier {
  llvm::StringRef text;
  uint32_t id = 0;  ///< Dense within the table, for side tables.
  uint32_t hash = 0;
  BuiltinType builtin;

  // The front end's working state.
  uint8_t keyword = 0;
  uint8_t modifier = 0;
  mutable bool inScopes = false;             ///< Some scope has a symbol of this name.
  mutable bool namesValue = false;           ///< Somewhere, so far.
  mutable bool namesMemberTemplate = false;  ///< Likewise.
  struct Macro* macro = nullptr;
};

/// A name is hashed eight bytes at a time, the first being lowest. The last step has the rest, which may be nothing.
constexpr uint32_t hashStep(uint32_t hash, uint64_t bytes) { return ((bytes ^ hash) * 0x9E3779B97F4A7C15) >> 32; }
constexpr uint32_t hashName(std::string_view text) {
  uint32_t hash = 0;
  uint64_t bytes = 0;
  for (size_t index = 0; index < text.size(); ++index) {
    bytes |= uint64_t{static_cast<unsigned char>(text[index])} << (index % 8 * 8);
    if (index % 8 == 7) hash = hashStep(hash, std::exchange(bytes, 0));
  }
  return hashStep(hash, bytes);
}

/// Several units may use one table in turn, so nothing may depend on which other names it has, or on their order.
class IdentifierTable {
 public:
  IdentifierTable();

  Identifier* get(llvm::StringRef text, uint32_t hash) {
    for (size_t slot = firstSlot(hash);; slot = (slot + 1) & (slots_.size() - 1)) {
      Identifier* found = slots_[slot];
      if (!found) return add(text, hash, slot);
      if (found->hash == hash && found->text == text) return found;
    }
  }
  Identifier* get(llvm::StringRef text) { return get(text, hashName(text)); }
  /// Null only if the source never spells it.
  const Identifier* find(llvm::StringRef text) const;

  /// In order of id.
  llvm::ArrayRef<Identifier*> all() const { return all_; }
  size_t size() const { return all_.size(); }

  /// Clears the front end's working state, for another unit.
  void forgetMeanings();
  /// What the parser has noted so far, of each name about which it has noted anything.
  struct Meaning {
    Identifier* name;
    bool inScopes, namesValue, namesMemberTemplate;
  };
  std::vector<Meaning> meanings() const;
  static void restore(llvm::ArrayRef<Meaning> meanings);

 private:
  size_t firstSlot(uint32_t hash) const { return (hash * 0x9E3779B1U) >> shift_; }
  Identifier* add(llvm::StringRef text, uint32_t hash, size_t slot);

  Arena arena_;
  std::vector<Identifier*> slots_;
  std::vector<Identifier*> all_;
  unsigned shift_;
};

/// The names in builtin_types.def, for "did you mean".
std::vector<llvm::StringRef> builtinTypeNames();
/// Such as `float3` and `half4x4`.
bool isVectorOrMatrix(llvm::StringRef name);
/// With the modifiers, and without the words that are only reserved.
std::vector<llvm::StringRef> keywordNames();

}  // namespace hlsl2x::syntax
