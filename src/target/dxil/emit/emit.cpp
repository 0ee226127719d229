// The translation of the tree into LLVM IR, put together from the classes in this folder.
#include <optional>

#include <llvm/TargetParser/Triple.h>

#include "target/dxil/debug_parts.h"
#include "target/dxil/emit/debug_info.h"
#include "target/dxil/emit/functions.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

constexpr const char* kDataLayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

/// The last three call each other, as expressions, statements and functions contain each other.
struct Emitter {
  CodeBuilder code;
  TypeSlots types{code};
  StageIo stage{code, types};
  Places places{code, types, stage};
  Handles handles{code};
  Variables variables{code, types, places, stage};
  Expressions expressions{code, types, places, variables, handles, stage, statements, functions};
  Statements statements{code, types, places, variables, stage, expressions};
  Functions functions{code, types, places, variables, handles, stage, expressions, statements};
};

}  // namespace

void emit(Program& program, Calls calls) {
  program.llvmContext.setDiscardValueNames(calls == Calls::Inlined);
  program.module.setTargetTriple(llvm::Triple("dxil-ms-dx"));
  program.module.setDataLayout(kDataLayout);
  Emitter emitter{{program, calls}};
  std::optional<DebugInfo> debug;
  if (hasDebugModule(program.context.options)) emitter.code.debug = &debug.emplace(emitter.code, emitter.types);
  for (const ir::EntryPoint* entry : program.context.module.entryPoints) emitter.functions.emitEntry(*entry);
  if (debug) debug->finish();
}

}  // namespace hlsl2x::dxil
