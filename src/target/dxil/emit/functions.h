#pragma once

#include <string>

#include "target/dxil/emit/linkage.h"
#include "target/dxil/emit/statements.h"

namespace hlsl2x::dxil {

/// Translates entry points and calls.
class Functions {
 public:
  Functions(CodeBuilder& code, TypeSlots& types, Places& places, Variables& variables, Handles& handles, StageIo& stage,
            Expressions& expressions, Statements& statements)
      : code_(code),
        types_(types),
        places_(places),
        variables_(variables),
        handles_(handles),
        stage_(stage),
        expressions_(expressions),
        statements_(statements),
        linkage_(code, types, places, variables, expressions) {}

  /// Adds it to `Program::entries`.
  void emitEntry(const ir::EntryPoint& entry);
  Place call(const ir::Expr& call);

 private:
  bool sharesStatics(const ir::EntryPoint& entry) const;
  llvm::Function* emitWrapper(const ir::Function& function, const std::string& name);
  Place initialiseStaticsOnce(const ir::Function& prologue);
  void beginFunction(llvm::Function* function);
  llvm::Function* keptFunction(const ir::Function& function);
  Place keptCall(const ir::Expr& call);

  CodeBuilder& code_;
  TypeSlots& types_;
  Places& places_;
  Variables& variables_;
  Handles& handles_;
  StageIo& stage_;
  Expressions& expressions_;
  Statements& statements_;
  Linkage linkage_;
  llvm::GlobalVariable* staticsAreReady_ = nullptr;
  llvm::DenseMap<const ir::Function*, llvm::Function*> keptFunctions_;
};

}  // namespace hlsl2x::dxil
