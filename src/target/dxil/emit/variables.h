#pragma once

#include "ir/walk.h"
#include "target/dxil/emit/places.h"

namespace hlsl2x::dxil {

/// Maps each variable of the tree to its place. A global gets its place when it is first used.
class Variables {
 public:
  Variables(CodeBuilder& code, TypeSlots& types, Places& places, StageIo& stage);

  /// Forgets the places that belong to the previous function.
  void beginFunction() { ofFunction_.clear(); }

  Place variablePlace(const ir::Variable& variable);
  /// Makes the variable stand for this place.
  void setPlace(const ir::Variable& variable, const Place& place) { ofFunction_[&variable] = place; }
  /// Gives the variable memory of its own, which holds no value yet.
  Place declare(const ir::Variable& variable);
  /// Gives the variable its first value. If `mayAlias`, that place stays unchanged for as long as the variable lives.
  void bind(const ir::Variable& variable, const Place& value, bool mayAlias);
  /// Tells debuggers that from here on the variable is in its present place.
  void show(const ir::Variable& variable);
  /// Makes `bind` give the variable memory, though nothing assigns to it.
  void keepInMemory(const ir::Variable& variable) { written_.insert(&variable); }

 private:
  Place staticPlace(const ir::Variable& variable);
  Place groupSharedPlace(const ir::Variable& variable);
  Place recordPlace(const ir::Variable& variable);
  Place varyingPlace(const ir::Variable& variable);

  CodeBuilder& code_;
  TypeSlots& types_;
  Places& places_;
  StageIo& stage_;
  ir::VariableSet written_, hasFloatAtomics_;
  llvm::DenseMap<const ir::Variable*, Place> ofFunction_;
  llvm::DenseMap<const ir::Variable*, Place> ofModule_;  ///< The places that are the same in every function.
};

}  // namespace hlsl2x::dxil
