// The translation of the tree into LLVM IR. Its parts are the files emit_*.cpp.
#pragma once

#include <array>
#include <cstdint>

#include "ir/walk.h"
#include "link/layout.h"
#include "support/arena.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {

/// A value of any type, as its scalars in order: a matrix row by row.
using Scalars = llvm::SmallVector<llvm::Value*, 4>;
using ScalarList = llvm::ArrayRef<llvm::Value*>;

template <typename T>
T byKind(ir::ScalarKind kind, T forFloats, T forSigned, T forUnsigned) {
  return ir::isFloat(kind) ? forFloats : ir::isSigned(kind) ? forSigned : forUnsigned;
}

/// `variable * scale + constant`.
struct Offset {
  llvm::Value* variable = nullptr;
  uint32_t scale = 0;
  uint32_t constant = 0;

  Offset at(uint32_t position) const { return {variable, scale, position}; }
  Offset times(uint32_t factor) const { return {variable, scale * factor, constant * factor}; }
};

struct Handle {
  llvm::Value* value = nullptr;
  Resource* resource = nullptr;
};

/// Where a value is. Nothing is loaded until a part of it is needed, so a function that returns a whole constant
/// buffer costs no more than the members that its caller reads.
struct Place {
  enum class Kind : uint8_t {
    Zero,     ///< An array or struct of zeros.
    Values,   ///< `slots` are the scalars themselves.
    Memory,   ///< `slots` are variables: one for each scalar, or if `inArray`, a flat array for each numeric field.
    Record,   ///< A payload, which keeps its structure: `slots` are its address and the indices so far.
    Buffer,   ///< `offset` counts bytes, in `handle` or in its element `outer`.
    Varying,  ///< `offset` counts components, four to a row, in `variable` or in its vertex `outer`.
  };

  Kind kind = Kind::Values;
  const ir::Type* type = nullptr;
  ScalarList slots;
  Offset offset;
  uint32_t rowStride = 0;  ///< With `componentStride`, in the unit of `offset`, once the type is numeric.
  uint32_t componentStride = 0;
  std::array<uint8_t, 4> components = {0, 1, 2, 3};
  bool inArray = false;
  bool isImmutable = false;
  bool isPrecise = false;
  bool rowMajor = false;

  llvm::Value* outer = nullptr;
  Handle handle;
  const link::Layout* layout = nullptr;
  llvm::Value** status = nullptr;  ///< Receives that of each read.
  const ir::Variable* variable = nullptr;
  llvm::Value* column = nullptr;       ///< Of an output, if it is chosen at run time.
  llvm::StructType* record = nullptr;  ///< The type at the start of a Record.

  /// The constant part of the offset of each scalar of a numeric place.
  llvm::SmallVector<uint32_t, 4> positions() const;
};

class Emitter {
 public:
  Emitter(Program& program, Calls calls);
  void run();

 private:
  /// How many slots a type takes: as Values, as Memory, and as Memory in an array.
  using SlotCounts = std::array<uint32_t, 3>;
  struct TypeInfo {
    SlotCounts slots = {};
    bool hasArray = false;
    bool hasPreciseField = false;
    llvm::ArrayRef<SlotCounts> fieldStarts;
  };

  /// Where the jumps of the current function, loop and switch go.
  struct Targets {
    llvm::BasicBlock* onReturn = nullptr;
    const Place* result = nullptr;
    llvm::BasicBlock* onBreak = nullptr;
    llvm::BasicBlock* onContinue = nullptr;
    bool breakLeavesLoop = false;
    std::optional<uint64_t> wavesBeforeLoop;  ///< `waveCount_` at the start of the loop, unless that is unrolled.
  };

  // emit_functions.cpp
  void survey();
  void emitEntry(const ir::EntryPoint& entry);
  llvm::Function* emitWrapper(const ir::Function& function, const llvm::Twine& name);
  void beginFunction(llvm::Function* function);
  llvm::Function* keptFunction(const ir::Function& function);
  Place call(const ir::Expr& call);
  Place keptCall(const ir::Expr& call);
  Place body(const ir::Function& function);
  void bind(const ir::Variable& variable, const Place& value, bool mayAlias);
  void charge(uint64_t operations);
  template <typename... Arguments>
  [[noreturn]] void refuse(const DiagnosticKind& kind, const Arguments&... arguments) {
    program_.context.diagnostics.fatal(range_, kind, arguments...);
  }
  void requireModel(unsigned model, llvm::StringRef feature);

  // emit_statements.cpp
  void statements(llvm::ArrayRef<ir::Stmt*> block);
  void statement(const ir::Stmt& stmt);
  void ifStatement(const ir::Stmt& stmt);
  void switchStatement(const ir::Stmt& stmt);
  void loop(const ir::Stmt& stmt);
  bool unroll(const ir::Stmt& stmt);
  std::optional<Scalars> counterValues(const ir::Stmt& stmt, const ir::Variable& counter, llvm::Value* first);
  void addHint(llvm::Instruction* branch, const ir::Stmt& stmt);
  void leaveLoop(llvm::BasicBlock* target);
  void discard();
  llvm::BasicBlock* newBlock(const char* name);
  void startBlock(llvm::BasicBlock* block);
  llvm::Instruction* jump(llvm::BasicBlock* target);
  bool isUnreachable() const;

  // emit_expressions.cpp
  Scalars value(const ir::Expr* expr);
  llvm::Value* scalar(const ir::Expr* expr) { return value(expr).front(); }
  llvm::Value* index(const ir::Expr* expr);
  Scalars assign(const ir::Expr& expr);
  Scalars updated(const ir::Expr& update, ScalarList old, ScalarList operand);
  Scalars unary(const ir::Expr& expr);
  Scalars binary(const ir::Expr& expr);
  llvm::Value* arithmetic(ir::BinaryOp op, ir::ScalarKind kind, llvm::Value* left, llvm::Value* right);
  llvm::Value* negate(llvm::Value* operand);
  Scalars choose(const ir::Expr* condition, const ir::Expr* then, const ir::Expr* otherwise, bool missingArm);
  llvm::Value* select(llvm::Value* condition, llvm::Value* then, llvm::Value* otherwise);
  llvm::Value* convert(llvm::Value* operand, ir::ScalarKind from, ir::ScalarKind to);
  llvm::Value* folded(llvm::Instruction* instruction);
  llvm::Value* operation(Op op, ScalarList operands, llvm::Type* overload = nullptr);
  Scalars extract(llvm::Value* aggregate, unsigned count);
  llvm::Type* typeOf(ir::ScalarKind kind);
  llvm::Constant* constant(ir::ScalarKind kind, ir::Scalar value);
  llvm::Value* absent(llvm::Type* type) { return llvm::UndefValue::get(type); }
  llvm::Value* i8(uint32_t value) { return builder_.getInt8(value); }
  llvm::Value* i32(uint32_t value) { return builder_.getInt32(value); }

  // emit_places.cpp
  Place place(const ir::Expr* expr);
  Place placeOf(const ir::Type* type, ScalarList values);
  Place member(Place place, unsigned field);
  Place element(Place place, llvm::Value* index);
  Place component(Place place, llvm::Value* index);
  Place part(const Place& place, unsigned index);
  void enter(Place& place, const ir::Type* type);
  Offset advance(Offset offset, llvm::Value* index, uint32_t stride);
  llvm::Value* materialise(Offset offset, uint32_t unit = 1);
  llvm::Value* pick(llvm::Value* index, ScalarList choices);
  Scalars load(const Place& place);
  void loadInto(const Place& place, Scalars& values);
  void store(const Place& place, ScalarList values);
  void copy(const Place& destination, const Place& source);
  void copyInLoop(const Place& destination, const Place& source);
  Place stabilise(const Place& place);

  // emit_memory.cpp
  TypeInfo infoOf(const ir::Type* type);
  void forEachKind(const ir::Type* type, llvm::function_ref<void(ir::ScalarKind)> visit);
  Scalars zeros(const ir::Type* type);
  void slotTypes(const ir::Type* type, uint64_t copies, bool inArray, llvm::SmallVectorImpl<llvm::Type*>& types);
  llvm::SmallVector<llvm::Constant*, 4> slotConstants(const ir::Type* type, ScalarList values);
  Place memory(const ir::Type* type, ScalarList slots, bool inArray = false);
  Place allocate(const ir::Type* type, llvm::StringRef name, bool unset = false);
  llvm::Value* newLocal(llvm::Type* type, llvm::StringRef name);
  llvm::GlobalVariable* newGlobal(llvm::Constant* initialiser, llvm::StringRef name, unsigned addressSpace = 0);
  Place spill(const Place& values);
  Place variablePlace(const ir::Variable& variable);
  Place staticPlace(const ir::Variable& variable);
  Place groupSharedPlace(const ir::Variable& variable);
  Place recordPlace(const ir::Variable& variable);
  llvm::Type* recordType(const ir::Type* type);
  llvm::StructType* payloadType(const ir::Variable& variable);
  std::pair<llvm::Value*, llvm::Type*> address(const Place& place, uint32_t position);
  llvm::Value* loadMemory(const Place& place, uint32_t position);
  void storeMemory(const Place& place, uint32_t position, llvm::Value* value);
  llvm::Value* represent(llvm::Value* value, llvm::Type* type);

  // emit_buffers.cpp
  Handle handle(const ir::Expr* expr);
  Place bufferPlace(const ir::Expr* buffer, const ir::Type* type, const ir::Expr* position = nullptr,
                    bool rowMajor = false);
  llvm::Value* statusOf(llvm::Value* read);
  Scalars loadBuffer(const Place& place);
  llvm::Value* loadRegister(const Place& place, uint32_t position);
  Scalars loadRun(const Place& place, uint32_t position, llvm::Type* type, unsigned count);
  void storeBuffer(const Place& place, ScalarList values);
  void storeRun(const Place& place, uint32_t position, ScalarList values);
  std::array<llvm::Value*, 2> bufferAddress(const Place& place, uint32_t position);
  llvm::Value* joinWords(llvm::Value* low, llvm::Value* high, llvm::Type* type);
  Scalars splitWords(llvm::Value* value);
  Scalars bufferIntrinsic(const ir::Expr& use);

  // emit_atomics.cpp
  llvm::Value* atomic(const ir::Expr& use);
  llvm::Value* resourceAtomic(const ir::Expr& use, const Handle& target, Scalars address, ScalarList operands);

  // emit_varyings.cpp
  Place varyingPlace(const ir::Variable& variable);
  Scalars systemValue(const ir::Variable& variable);
  Scalars loadVarying(const Place& place, Op op = Op::None, ScalarList extra = {});
  void storeVarying(const Place& place, ScalarList values);
  void storeOutput(const Place& place, uint32_t position, llvm::Value* value);
  Scalars signatureAddress(const Place& place, uint32_t position);
  Scalars interpolate(const ir::Expr& use);

  // emit_stages.cpp
  void barrier(const ir::Expr& use);
  llvm::Value* isHelperLane();
  std::optional<Scalars> stageIntrinsic(const ir::Expr& use);
  std::optional<Scalars> rayIntrinsic(const ir::Expr& use);

  // emit_textures.cpp
  struct TextureUse;
  Scalars textureIntrinsic(const ir::Expr& use);
  Scalars sample(const TextureUse& use);
  Scalars gather(const TextureUse& use);
  Scalars loadTexel(const TextureUse& use);
  void storeTexel(const TextureUse& use);
  void writeFeedback(const TextureUse& use);
  Scalars texelResult(const TextureUse& use, llvm::Value* result);
  Scalars textureQuery(const ir::Expr& use);
  void appendPadded(Scalars& operands, ScalarList values, unsigned count, llvm::Type* type);

  // emit_intrinsics.cpp
  Scalars intrinsic(const ir::Expr& use);
  llvm::Value* componentwise(const ir::Expr& use, ScalarList operands);
  llvm::Value* formula(const ir::Expr& use, ScalarList operands);
  llvm::Value* acrossLanes(const ir::Expr& use, llvm::Value* operand, ScalarList rest);
  std::optional<Scalars> geometric(const ir::Expr& use, llvm::ArrayRef<Scalars> operands);
  std::optional<Scalars> packed(const ir::Expr& use, llvm::ArrayRef<Scalars> operands);
  std::optional<Scalars> ballot(const ir::Expr& use, llvm::ArrayRef<Scalars> operands);
  Scalars multiply(const ir::Expr& use, ScalarList left, ScalarList right);
  llvm::Value* dot(ir::ScalarKind kind, ScalarList left, ScalarList right);
  llvm::Value* sumOfProducts(ir::ScalarKind kind, ScalarList left, ScalarList right);

  Program& program_;
  ir::Module& tree_;
  const Calls calls_;
  llvm::IRBuilder<> builder_;
  Arena arena_;
  link::Layouts layouts_;
  llvm::DenseMap<const ir::Type*, TypeInfo> typeInfos_;
  llvm::DenseMap<const ir::Type*, llvm::Type*> recordTypes_;
  llvm::DenseMap<const ir::Variable*, uint32_t> resourceIndices_;
  llvm::DenseMap<const ir::Function*, llvm::Function*> keptFunctions_;
  llvm::DenseMap<llvm::Constant*, llvm::GlobalVariable*> constantArrays_;
  llvm::DenseMap<const ir::Variable*, Place> sharedPlaces_;  ///< Those that are the same in every function.
  ir::VariableSet written_, hasFloatAtomics_;
  uint64_t work_ = 0;
  uint64_t waveCount_ = 0;
  SourceRange range_;  ///< Of what is being translated.

  // Of the current entry point and function.
  Entry* entry_ = nullptr;
  llvm::Instruction* prologueEnd_ = nullptr;  ///< Ends the block that declares variables and handles.
  llvm::DenseMap<const ir::Variable*, Place> places_;
  llvm::DenseMap<const ir::Variable*, llvm::Value*> handles_;
  llvm::Value* helperFlag_ = nullptr;  ///< Before shader model 6.6, whether the lane is a helper.
  Targets targets_;
};

}  // namespace hlsl2x::dxil
