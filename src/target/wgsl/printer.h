#pragma once

#include <string>

#include <llvm/ADT/DenseSet.h>

#include "target/source_printer.h"
#include "target/wgsl/program.h"

namespace hlsl2x::wgsl {

using target::Precedence;

/// Spells a module that the passes of passes.h have finished. It adds to `Program::extensions` those that it uses.
class Printer : target::SourcePrinter {
 public:
  explicit Printer(Program& program) : SourcePrinter(program.context), program_(program) {}

  std::string print();

 private:
  // print_declarations.cpp
  void writeType(const ir::Type* type) override;
  void writeNumericType(const ir::Type* type);
  /// With `isAtomic`, its scalars are atomic.
  void writeStoredType(const ir::Type* type, bool isAtomic, bool isElement = false);
  void writeTextureType(const ir::Variable& texture);
  void writeStruct(const ir::Struct& record);
  void writeResource(const ir::Variable& resource);
  void writeGlobal(const ir::Variable& global);
  void writeStage();
  void writeFunction(const ir::Function& function);
  void writeLocal(const ir::Variable& variable) override;
  void writeLineDirective(unsigned line, llvm::StringRef file) override;

  // print_code.cpp
  void writeHint(const ir::Stmt&) override {}
  bool takesScalarOperand(ir::BinaryOp op) const override;
  void writeStatement(const ir::Stmt& stmt) override;
  void writeLoop(const ir::Stmt& loop);
  void writeSteps(const ir::Expr& step);
  void writeCases(const ir::Stmt& choice);
  void writeExpr(const ir::Expr& expr, Precedence place) override;
  void writeValue(const ir::Expr& expr, Precedence place);
  /// An expression whose value is not used.
  void writeEffect(const ir::Expr& expr);
  void writeLiteral(const ir::Expr& literal, Precedence place);
  void writeOperation(const ir::Expr& expr, Precedence place);
  void writeAddress(const ir::Expr& place);
  void writeUserCall(const ir::Expr& call);
  void writeIntrinsic(const ir::Expr& use, Precedence place);
  void writeTextureOperation(const ir::Expr& use);

  Program& program_;
  llvm::DenseSet<const ir::Expr*> parenthesised_;
  llvm::DenseSet<const ir::Expr*> effects_;  ///< Those about to be written whose values are not used.
  bool takesDerivatives_ = false;
};

}  // namespace hlsl2x::wgsl
