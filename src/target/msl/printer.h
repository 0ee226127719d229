#pragma once

#include <string>

#include <llvm/ADT/DenseSet.h>

#include "target/msl/helpers.h"
#include "target/msl/program.h"
#include "target/source_printer.h"

namespace hlsl2x::msl {

using target::Precedence;

/// Prints a module that all of Metal's passes have run on.
class Printer final : public target::SourcePrinter {
 public:
  explicit Printer(Program& program);

  std::string print();

 private:
  // print_declarations.cpp
  void writePreamble();
  void writeMathMode();
  void writeType(const ir::Type* type) override;
  void writeStoredType(const ir::Type* type, bool packed);
  void writeTextureType(const ir::Variable& texture);
  static llvm::StringRef addressSpaceOf(const ir::Variable& buffer);
  void writeResourceType(const ir::Variable& resource, char indirection);
  void writeBufferContents(const ir::Variable& buffer);
  void writeBoundType(const ir::Variable& resource);
  void writeResourceVariableType(const ir::Variable& resource);
  void writeStruct(const ir::Struct& record);
  void writeStageMember(const ir::Field& field, const StageStruct::Member& member);
  void writeConstant(const ir::Variable& constant);
  void writeLocal(const ir::Variable& variable) override;
  void writeVariableType(const ir::Variable& variable);
  void writeParameter(const ir::Variable& parameter);
  void writeBundleStruct();
  void writeFunction(const ir::Function& function);

  // print_entry_point.cpp
  void writeEntryPoint();
  void writeArgumentBufferStruct(const ArgumentBuffer& buffer);
  void writeResourceAttributes(const ir::Variable& resource, llvm::StringRef table, uint32_t index);
  void writeEntrySignature();
  void writeResourceLocal(const ir::Variable& resource);
  void writeEntryLocals();
  void writeBundle();
  void writeClipDistanceCopies(const llvm::Twine& vertex);
  void writeMeshType();
  void writeMeshEpilogue();
  void writeLine(const llvm::Twine& text);

  // print_expressions.cpp
  void writeHint(const ir::Stmt& stmt) override;
  void writeStatement(const ir::Stmt& stmt) override;
  void writeExpr(const ir::Expr& expr, Precedence place) override;
  void writePlace(const ir::Expr& expr);
  void writeIndex(const ir::Expr& expr);
  void writeElement(const ir::Expr& element);
  void writeStoredComponent(const ir::Expr& component);
  void writeAggregate(const ir::Expr& aggregate);
  void writeAddressOfContents(const ir::Expr& contents);
  void writeLiteral(const ir::Expr& literal, Precedence place);
  void writeZero(const ir::Type* type, Precedence place);
  void writeOperator(const ir::Expr& expr, Precedence place);
  void writeAssignment(const ir::Expr& expr, Precedence place);
  void writeUnpacked(const ir::Expr& value, llvm::function_ref<void()> writeStored);
  void writeWithPlaceOperand(const ir::Expr& expr, Precedence place);
  void writeUserCall(const ir::Expr& call);

  // print_intrinsics.cpp
  void writeIntrinsic(const ir::Expr& use, Precedence place);
  /// As writePattern, for one that may call helpers or library functions.
  void writeSpelling(llvm::StringRef pattern, llvm::ArrayRef<ir::Expr*> operands, const ir::Type* result,
                     Precedence place = Precedence::Postfix);
  void writeLibraryName(llvm::StringRef name);
  void writeBarrier(const ir::Expr& barrier);
  void writeAtomic(const ir::Expr& atomic);
  void writeAtomicAddress(const ir::Expr& destination, ir::ScalarKind kind);
  void writeTexelAtomic(const ir::Expr& atomic);
  void writeTextureOperation(const ir::Expr& use);
  void writeTextureArguments(const ir::Expr& use);
  void writeTextureSize(const ir::Expr& use);

  Program& program_;
  HelperSet helpers_;
  bool hasCoherentResources_ = false;
  llvm::DenseSet<llvm::StringRef> hiddenNames_;  ///< Names of the library's that some variable has too.
  const ir::Expr* keptPacked_ = nullptr;         ///< The operand that is written next, if it must stay an l-value.
  const ir::Expr* initialiser_ = nullptr;        ///< Of the variable that was declared last.
  const ir::Expr* storedComponent_ = nullptr;    ///< Of a shared vector: the place of the write that is being written.
};

}  // namespace hlsl2x::msl
