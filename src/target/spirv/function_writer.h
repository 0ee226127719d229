#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/SaveAndRestore.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "target/spirv/module_state.h"

namespace hlsl2x::spirv {

/// A chain of accesses that has not been loaded or stored yet.
struct Place {
  Id base = 0;  ///< A pointer, or a value if the place is not `inMemory`.
  bool inMemory = false;
  uint32_t storage = SpvStorageClassFunction;
  const ir::Type* baseType = nullptr;
  WordList path;                          ///< Ids in memory, and literals in a value.
  const ir::Type* type = nullptr;         ///< Where the path leads.
  llvm::SmallVector<uint8_t, 4> swizzle;  ///< Of that vector, if there are several components.

  const ir::Variable* variable = nullptr;  ///< For a global.
  const Global* global = nullptr;
  const link::Layout* layout = nullptr;  ///< Of an array or struct in a buffer.
  bool nonUniform = false;
  uint32_t alignment = 0;  ///< Of `base`, behind a buffer pointer.
};

/// Writes one function. Variables that never change are plain values, so the result needs no optimiser to be small.
///
/// Its parts are in function_writer.cpp (instructions and blocks), statements.cpp, expressions.cpp and places.cpp.
/// The intrinsics, in intrinsics.h, use its public interface.
class FunctionWriter {
 public:
  FunctionWriter(ModuleState& module, const ir::Function& function);

  void write();

  ModuleState& state;
  Assembler& assembler;
  Features& features;
  Types& types;
  Globals& globals;
  const Options& options;
  WrittenFunction& written;

  Id op(uint32_t opcode, const ir::Type* type, Words operands = {}) { return op(opcode, types.of(type), operands); }
  Id op(uint32_t opcode, Id type, Words operands);
  Id glsl(GLSLstd450 instruction, const ir::Type* type, Words operands);
  /// An instruction without a result.
  void effect(uint32_t opcode, Words operands = {});
  /// A jump, or an instruction that ends the shader. The statements after it are not written.
  void endBlock(SpvOp opcode, Words operands = {});
  /// Stops the compile: Vulkan cannot do what the current expression does.
  [[noreturn]] void refuse(llvm::StringRef what);

  Id value(const ir::Expr* expr);
  /// The values of a node's operands, from `first` on.
  WordList operandValues(const ir::Expr& expr, unsigned first = 0);
  /// The operation on two scalars or vectors of this type.
  Id binary(ir::BinaryOp which, const ir::Type* type, Id left, Id right);
  Id convert(Id operand, const ir::Type* from, ir::ScalarKind to);
  Id splat(Id scalar, const ir::Type* type);
  /// A value from its parts. A scalar is its only part.
  Id construct(const ir::Type* type, Words parts);
  Id constructEach(const ir::Type* type, llvm::function_ref<Id(unsigned)> makePart);
  /// A component, row, element or field. A scalar is its own part.
  Id part(Id composite, const ir::Type* type, unsigned index);

  Place place(const ir::Expr* expr);
  /// The same element of another variable that has the same arrays, such as a buffer's counter.
  Place rebase(Place place, const Global& global);
  Place placeOf(const Global& global, const ir::Type* type);
  /// Moves from a buffer to what it holds.
  void enterBuffer(Place& place);
  void index(Place& place, Id index, const ir::Type* indexType);
  Id load(const Place& place);
  void store(const Place& place, Id value);
  /// A pointer to a place in memory, without its swizzle.
  Id pointerTo(const Place& place);
  Id readBuiltIn(SpvBuiltIn which, const ir::Type* type);
  /// The widest scope that the memory model allows for memory that all invocations share.
  Id deviceScope();

 private:
  struct JumpTargets {
    Id onBreak = 0, onContinue = 0;
  };

  // function_writer.cpp
  void writeParameters(Section& header);
  /// Asks for the next instruction's capability, and says which line it comes from.
  void prepare(uint32_t opcode);
  void startBlock(Id label);
  /// Ends the block, unless it has ended.
  void jump(Id target);
  /// Branches to `then` or `otherwise`, which meet at `merge`.
  void fork(Id condition, Id then, Id otherwise, Id merge, ir::ControlHint hint = ir::ControlHint::None);
  /// Counts a level of control flow while the result lives.
  llvm::SaveAndRestore<unsigned> nest();
  void writeWhen(Id condition, llvm::function_ref<void()> writeBody);
  Id newLocal(const ir::Type* type, uint32_t storage = SpvStorageClassFunction);
  /// `initial` is zero if there is no value yet.
  void define(const ir::Variable& variable, Id initial);
  void setLocal(const ir::Variable& variable, const ModuleState::Local& local);

  // statements.cpp
  void writeBlock(const ir::Block& block);
  void writeNested(const ir::Block& block, SourceRange range);
  /// While the result lives, code is in the scope of a block, or of a switch's cases.
  template <typename Scope>
  llvm::SaveAndRestore<Id> enterScope(const Scope& scope, SourceRange range);
  void writeScope(const ir::Block& block, SourceRange range);
  void writeStatement(const ir::Stmt& stmt);
  void writeIf(const ir::Stmt& stmt);
  void writeLoop(const ir::Stmt& loop);
  void writeSwitch(const ir::Stmt& stmt);
  void writeReturn(Id result);
  void writeDiscard();

  // expressions.cpp
  Id compute(const ir::Expr& expr);
  void run(const ir::Expr* expr);
  Id unary(const ir::Expr& expr);
  Id binary(const ir::Expr& expr);
  Id arithmetic(ir::BinaryOp which, const ir::Type* type, Id left, Id right);
  Id assign(const ir::Expr& expr);
  Id shortCircuit(const ir::Expr& expr);
  Id conditional(const ir::Expr& expr);
  Id call(const ir::Expr& expr);

  // places.cpp
  Place variablePlace(const ir::Variable& variable);
  Place contentsPlace(const ir::Expr& expr);
  Place indexPlace(const ir::Expr& expr);
  void step(Place& place, unsigned part);
  void moveToMemory(Place& place);
  /// An instruction whose operands are the place's base and path.
  Id follow(SpvOp opcode, Id type, const Place& place);
  Id pointeeType(const Place& place);
  WordList memoryOperands(const Place& place, bool storing);
  Id relayout(Id value, const link::Layout& layout, Id bufferType, bool intoBuffer);

  const ir::Function& function_;
  Section variables_, code_;
  Id block_ = 0;  ///< The label of the open block; zero after a jump.
  JumpTargets targets_;
  unsigned depth_ = 0;
  bool precise_ = false;
  bool relaxed_ = false;  ///< The current operation is of min precision.
  bool interlocked_ = false;
  DebugInfo::Cursor cursor_;
};

}  // namespace hlsl2x::spirv
