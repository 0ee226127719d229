#pragma once

#include <optional>
#include <vector>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include "lower/context.h"
#include "target/spirv/assembler.h"
#include "target/spirv/debug_info.h"
#include "target/spirv/globals.h"
#include "target/spirv/types.h"

namespace hlsl2x::spirv {

/// A function that has been written, and what it asks of the entry points that reach it.
struct WrittenFunction {
  struct Mode {
    SpvOp opcode;
    WordList operands;  ///< After the entry point.
  };

  Id id = 0;
  const ir::EntryPoint* wraps = nullptr;
  llvm::SmallSetVector<const Global*, 8> globals;
  llvm::SmallSetVector<const ir::Function*, 4> callees;
  std::vector<Mode> modes;
  bool takesDerivatives = false;
};

/// What the writers of functions and entry points share.
struct ModuleState {
  ModuleState(lower::Context& context, ir::LayoutRule pointerRule);

  /// Starts on entry points of these ir::traits::Stages. Functions are written anew, since what barriers, derivatives
  /// and built-ins come to depends on the stage.
  void beginStages(unsigned stages);
  /// The first call puts the function among those to write.
  Id idOf(const ir::Function& function);

  lower::Context& context;
  const std::vector<VariableUse> uses;
  const llvm::DenseSet<const ir::Expr*> precise;
  Assembler assembler;
  Types types;
  Globals globals;
  std::optional<DebugInfo> debug;
  std::vector<WrittenFunction> functions;  ///< By `Function::id`.
  std::vector<const ir::Function*> toWrite;

  /// A parameter or local: its value, or a pointer to it.
  struct Local {
    Id id = 0;
    bool inMemory = false;
    uint32_t storage = SpvStorageClassFunction;
  };
  std::vector<Local> locals;  ///< By `Variable::id`.
  Id glslInstructions = 0;
};

}  // namespace hlsl2x::spirv
