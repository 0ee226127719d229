#pragma once

#include "support/arena.h"
#include "target/dxil/emit/place.h"
#include "target/dxil/emit/stage_io.h"
#include "target/dxil/emit/type_slots.h"

namespace hlsl2x::dxil {

/// Makes places, steps into their parts, and moves values of any type to and from them.
class Places {
 public:
  Places(CodeBuilder& code, TypeSlots& types, StageIo& stage) : code_(code), types_(types), stage_(stage) {}

  Place placeOf(const ir::Type* type, ScalarList values);
  Place zero(const ir::Type* type);
  Place memory(const ir::Type* type, ScalarList slots, bool inArray = false);
  /// New locals. If `unset`, their scalars start with the marker for a value that was never assigned.
  Place allocate(const ir::Type* type, llvm::StringRef name, bool unset = false);
  /// A payload or an argument that starts at this address.
  Place record(const ir::Type* type, llvm::Type* stored, llvm::Value* start, bool rowMajor = false);
  /// A new local that a call can be given.
  Place argumentMemory(const ir::Type* type, bool rowMajor = false);
  void enter(Place& place, const ir::Type* type);

  Place member(Place place, unsigned field);
  Place element(Place place, llvm::Value* index);
  Place component(Place place, llvm::Value* index);

  Scalars load(const Place& place);
  void loadInto(const Place& place, Scalars& values);
  void store(const Place& place, ScalarList values);
  void copy(const Place& destination, const Place& source);
  Place stabilise(const Place& place);

 private:
  Place part(const Place& place, unsigned index);
  Place spill(const Place& values);
  void copyInLoop(const Place& destination, const Place& source);

  CodeBuilder& code_;
  TypeSlots& types_;
  StageIo& stage_;
  Arena arena_;  ///< Holds the slots of every place.
  llvm::DenseMap<llvm::Constant*, llvm::GlobalVariable*> constantArrays_;
};

}  // namespace hlsl2x::dxil
