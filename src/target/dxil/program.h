// The LLVM module on its way to DXIL, and the steps that take it there.
#pragma once

#include <algorithm>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

#include "lower/context.h"
#include "target/dxil/instructions.h"
#include "target/dxil/operations.h"
#include "target/dxil/shader.h"

namespace hlsl2x::dxil {

inline constexpr unsigned kGroupSharedSpace = 3;

inline bool isGroupShared(const llvm::Value* value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == kGroupSharedSpace;
}

/// Whether the module is written as a library: one was asked for, or its shader's stage has no other form.
bool formsLibrary(const ir::Module& module, const Options& options);

struct Entry {
  Shader shader;
  llvm::Function* function = nullptr;
  llvm::Function* patchConstantFunction = nullptr;
  /// Other functions of the library may run in the same invocation, so its statics are variables of the module.
  bool sharesStatics = false;

  llvm::SmallVector<llvm::Function*, 2> functions() const {
    if (patchConstantFunction) return {function, patchConstantFunction};
    return {function};
  }
};

struct Program {
  Program(lower::Context& compile, unsigned model)
      : context(compile),
        module("", llvmContext),
        operations(module),
        isLibrary(formsLibrary(compile.module, compile.options)),
        shaderModel(model),
        neededModel(model) {}

  lower::Context& context;
  llvm::LLVMContext llvmContext;
  llvm::Module module;
  Operations operations;
  const bool isLibrary;
  std::deque<Entry> entries;  ///< One, except in a library.
  Resources resources;
  Flags flags;
  llvm::DenseMap<const llvm::Function*, Flags> functionFlags;
  /// The payloads whose fields say who reads and writes them.
  std::vector<std::pair<llvm::StructType*, const ir::Struct*>> qualifiedPayloads;
  /// Where the operations and loops that `check` may refuse come from.
  llvm::DenseMap<const llvm::Value*, SourceRange> sources;

  /// The reads of constant and texture buffers at an index, each with the offset that it has if the index is 0.
  std::vector<std::pair<llvm::WeakTrackingVH, uint32_t>> indexedReads;

  /// The values that the source gives a min-precision type.
  std::vector<llvm::WeakTrackingVH> minPrecisionValues;

  const unsigned shaderModel;
  /// If this ends above `shaderModel`, the tree must be translated again, for this model.
  unsigned neededModel;

  Stage stage() const { return isLibrary ? Stage::Library : entries.front().shader.stage(); }
  bool isForLinker() const { return isLibrary && context.options.dxil.forLinker; }
  /// The shader model's second number, as the container and the metadata give it. That of lib_6_x is 15.
  uint32_t minorModel() const { return isForLinker() ? 15 : shaderModel % 10; }

  bool choosesModel() const { return context.options.shaderModel.origin == ShaderModelOption::Origin::Default; }
  /// Whether the code may use what this model brings. Where no model was asked for it may, and `neededModel` rises.
  bool mayUse(unsigned model) {
    if (choosesModel()) neededModel = std::max(neededModel, model);
    return model <= neededModel;
  }
  /// What a PendingHandle stands for.
  Resource& resourceOf(const llvm::Value* handle) {
    return resources[constantOperand(*llvm::cast<llvm::Instruction>(handle), 0)];
  }
};

/// DXIL has no calls. They are kept only for a reader.
enum class Calls : uint8_t { Inlined, Kept };

/// Translates the tree into scalar instructions, operations and markers. Each variable in memory is split into
/// scalars and flat arrays of scalars, so that no pointer is ever a value of its own. Short loops, and those marked
/// [unroll], are unrolled where their counts are known.
///
/// Needs: runCommonPasses and expandIntrinsics.
void emit(Program& program, Calls calls);

/// Promotes variables, folds constants, shares values and removes dead code. It makes no instruction which DXIL lacks,
/// and does not change the lanes that run a wave operation together.
void optimise(Program& program);
/// For a module that keeps its calls: only what makes it easier to read.
void tidy(Program& program);
/// Turns every local that is not an array into SSA values. Needs: no unreachable blocks.
void promoteScalars(llvm::Function& function);

/// Gives each component of an array of vectors an array of its own, if every access is to a known component.
void splitComponents(llvm::AllocaInst& array);

/// Removes the instructions, branches and loops that no side effect depends on. A loop that cannot end stays.
/// If the function `ownsStatics`, no other reads what it stores in a static variable.
/// With `keepsValues`, what `isWorthKeeping` stays if its operands do. Returns whether it removed a branch.
bool removeDeadCode(llvm::Function& function, bool ownsStatics, bool keepsValues);

/// Removes what DXIL forbids and LLVM allows: undefined values, addresses that count bytes, and constant accesses
/// outside a variable, which read zero. Marks the arithmetic that is not `precise` as `fast`.
void legalise(Program& program);

/// Notes which resources the code uses, and how.
void noteResourceUses(Program& program);
/// Notes which signature elements the code uses, and works out the flags and the ViewID state.
void analyse(Program& program);
ViewIdState computeViewIdState(const Entry& entry);

/// The first model that has the entry points' stages, attributes, system values and heaps, and the options.
/// Its code may need a later one: see `Program::mayUse`.
unsigned firstShaderModel(const ir::Module& module, const Options& options);

/// Reports what Microsoft's validator would refuse.
void check(Program& program);

/// Assigns registers to the resources that are still used, and replaces the markers that are left.
void finish(Program& program);

/// Describes the shader in the module's named metadata.
void addMetadata(Program& program);

/// Adds `dx.counters` to `module`: how many instructions of each kind the program has.
void addCounters(const Program& program, llvm::Module& module);
/// The bitcode of a module with no code, whose metadata also has the types of buffers. Reflection reads it.
std::string writeReflection(Program& program);

/// The bitcode of LLVM 3.7. Anything that is not DXIL is an internal error.
std::string writeBitcode(const llvm::Module& module);

}  // namespace hlsl2x::dxil
