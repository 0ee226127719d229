#include "target/shorten_names.h"

#include <string>

#include <llvm/ADT/STLExtras.h>

#include "ir/walk.h"

namespace hlsl2x::target {
namespace {

/// `a` to `z`, then `aa`, `ba`... Globals start with a capital, so that no local hides one.
llvm::StringRef nthName(Arena& arena, unsigned index, char firstLetter) {
  constexpr unsigned kLetters = 26;
  std::string name(1, static_cast<char>(firstLetter + index % kLetters));
  for (index /= kLetters; index != 0; index = (index - 1) / kLetters)
    name += static_cast<char>('a' + (index - 1) % kLetters);
  return arena.save(name);
}

}  // namespace

void shortenNames(lower::Context& context) {
  if (!context.options.text.minify) return;
  ir::Module& module = context.module;
  unsigned globalCount = 0;
  for (ir::Variable* global : module.globals) {
    if (global->storage == ir::Storage::Static || global->storage == ir::Storage::Groupshared)
      global->name = nthName(module.arena, globalCount++, 'A');
  }
  for (ir::Function* function : module.functions) {
    if (llvm::none_of(module.entryPoints, [&](const ir::EntryPoint* entry) { return entry->function == function; }))
      function->name = nthName(module.arena, globalCount++, 'A');
    unsigned localCount = 0;
    for (ir::Variable* parameter : function->parameters) parameter->name = nthName(module.arena, localCount++, 'a');
    ir::forEachOuterStmt(function->body, [&](ir::Stmt& stmt) {
      if (stmt.is(ir::StmtKind::Declare)) stmt.variable->name = nthName(module.arena, localCount++, 'a');
    });
  }
}

}  // namespace hlsl2x::target
