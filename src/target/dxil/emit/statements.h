#pragma once

#include <cstdint>
#include <optional>

#include "target/dxil/emit/expressions.h"

namespace hlsl2x::dxil {

/// Translates statements into blocks and branches.
class Statements {
 public:
  Statements(CodeBuilder& code, TypeSlots& types, Places& places, Variables& variables, StageIo& stage,
             Expressions& expressions)
      : code_(code), types_(types), places_(places), variables_(variables), stage_(stage), expressions_(expressions) {}

  void statement(const ir::Stmt& stmt);
  /// Translates a function whose parameters are bound, at the current point, and gives its result.
  Place body(const ir::Function& function);

 private:
  /// Where the jumps of the current function, loop and switch go.
  struct Targets {
    llvm::BasicBlock* onReturn = nullptr;
    const Place* result = nullptr;
    llvm::BasicBlock* onBreak = nullptr;
    llvm::BasicBlock* onContinue = nullptr;
    bool breakLeavesLoop = false;
    std::optional<uint64_t> wavesBeforeLoop;  ///< `waveCount()` at the start of the loop, unless that is unrolled.
  };

  void statements(llvm::ArrayRef<ir::Stmt*> block);
  /// `range` is that of the statement that the block belongs to.
  void scope(llvm::ArrayRef<ir::Stmt*> block, SourceRange range);
  void declaration(const ir::Variable& variable);
  void ifStatement(const ir::Stmt& stmt);
  void switchStatement(const ir::Stmt& stmt);
  void loop(const ir::Stmt& stmt);
  void iterations(const ir::Stmt& stmt, bool testsAtEnd);
  void goOnIf(const ir::Expr* condition, const char* name, llvm::BasicBlock* otherwise);
  bool movesTestToEnd(const ir::Stmt& stmt) const;
  unsigned mostUnrolled(const ir::Stmt& stmt) const;
  bool unroll(const ir::Stmt& stmt, unsigned most);
  std::optional<Scalars> counterValues(const ir::Stmt& stmt, const ir::Variable& counter, llvm::Value* first,
                                       unsigned most);
  void addHint(llvm::Instruction* branch, const ir::Stmt& stmt);
  void leaveLoop(llvm::BasicBlock* target);

  CodeBuilder& code_;
  TypeSlots& types_;
  Places& places_;
  Variables& variables_;
  StageIo& stage_;
  Expressions& expressions_;
  Targets targets_;
};

}  // namespace hlsl2x::dxil
