#pragma once

#include <optional>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "ir/fold.h"
#include "link/layout.h"
#include "target/spirv/assembler.h"

namespace hlsl2x::spirv {

/// The types and constants of the tree in SPIR-V.
///
/// An array or struct has one type for values, and one more for each layout that it has in buffers, since only
/// buffers may declare offsets. A buffer pointer is two uints until it is followed, which asks for no 64-bit integers.
class Types {
 public:
  Types(Assembler& assembler, Diagnostics& diagnostics) : assembler_(assembler), diagnostics_(diagnostics) {}

  /// From SPIR-V 1.5, locals may have no offsets. So a struct that inline SPIR-V lays out has one type for values, and
  /// another inside a vk::SpirvType.
  bool separatesInlineLayouts = false;

  /// Not for textures and buffers, whose types depend on their variables.
  Id of(const ir::Type* type);
  Id inBuffer(const link::Layout& layout);
  /// The type that a value has behind `holder`, if that is a vk::SpirvType made of it, and otherwise its own.
  Id behind(const ir::Type* holder, const ir::Type* type);
  /// A new struct for a whole buffer. Contents that are no struct are its only member.
  Id block(const link::Layout& contents, const llvm::Twine& name);
  bool isBlock(Id type) const { return blocks_.contains(type); }
  /// The element inside the same arrays as `shape`.
  Id inArraysOf(const ir::Type* shape, Id element);

  Id scalar(ir::ScalarKind kind, ir::Scalar value);
  Id u32(uint32_t value) { return scalar(ir::ScalarKind::UInt, {value}); }
  Id i32(int32_t value) { return scalar(ir::ScalarKind::Int, ir::Scalar::ofInt(value)); }
  /// A scalar, or a vector with the value in each component.
  Id number(const ir::Type* type, double value);
  Id constant(const ir::Type* type, llvm::ArrayRef<ir::Scalar> leaves);
  Id zero(const ir::Type* type);
  /// The value of an expression that must be constant; reports one that is not.
  ir::Constant evaluate(const ir::Expr* expr);

  /// Older validators ask that a variable or parameter that holds a physical pointer says whether it aliases.
  void declareAliasing(const ir::Type* type, const ir::Annotations& annotations, Id id,
                       SpvDecoration decoration = SpvDecorationAliasedPointer);
  /// Declares the capabilities and extensions that inline SPIR-V names.
  void declareFeatures(const ir::Annotations& annotations);
  /// The same, and applies its decorations to an id.
  void applyInlineSpirv(const ir::Annotations& annotations, Id target);

 private:
  Id declare(const ir::Type* type);
  Id declareScalar(ir::ScalarKind kind);
  Id declareObject(const ir::Type* type);
  Id declareStruct(const ir::Struct& record, const link::Layout* layout, const llvm::Twine& name,
                   bool inlineLayout = false);
  Id withInlineLayout(const ir::Type* type);
  void decorate(const ir::SpirvDecoration& decoration, Id target, std::optional<uint32_t> member = {});
  void placeMember(Id record, uint32_t member, uint32_t offset, const link::Layout& layout);
  Id takeConstant(const ir::Type* type, llvm::ArrayRef<ir::Scalar>& leaves);

  Assembler& assembler_;
  Diagnostics& diagnostics_;
  llvm::DenseMap<const ir::Type*, Id> values_, inlineLaidOut_;
  llvm::DenseMap<const link::Layout*, Id> laidOut_;
  llvm::SmallDenseMap<const ir::Struct*, unsigned, 16> depths_;
  llvm::SmallDenseSet<Id, 16> blocks_;
  llvm::DenseMap<std::pair<unsigned, uint64_t>, Id> scalars_;
};

/// Whether vk::ext_decorate places a member anywhere in the type.
bool hasInlineLayout(const ir::Type* type);

/// A number as an instruction holds it: one word, or two for 64 bits.
WordList literalWords(ir::ScalarKind kind, ir::Scalar value);

}  // namespace hlsl2x::spirv
