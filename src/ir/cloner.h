#pragma once

#include <llvm/ADT/DenseMap.h>

#include "ir/builder.h"

namespace hlsl2x::ir {

/// Copies trees into a module. Each variable that the copied code declares gets a new one; the hooks decide the rest.
class Cloner {
 public:
  explicit Cloner(Module& target) : builder_(target) {}
  virtual ~Cloner() = default;

  /// Null gives null.
  virtual Expr* clone(const Expr* expr);
  Block clone(const Block& block);
  /// Copies a function's parameters, body and flags into an empty one.
  void cloneInto(const Function& source, Function& copy);
  /// Copies a variable, without its initialiser. Later uses of the original become uses of the copy.
  Variable* cloneVariable(const Variable& source);

 protected:
  /// Whether the originals are sema's own.
  virtual bool readsSema() const { return false; }
  virtual const Type* mapType(const Type* type) { return type; }
  /// For a variable that was declared outside the copied code.
  virtual Variable* mapVariable(Variable* variable) { return variable; }
  virtual Function* mapFunction(Function* function) { return function; }
  /// May replace a copied node, whose operands are finished already.
  virtual Expr* finish(Expr* copy) { return copy; }

  /// Adds the statement's copy to a block.
  virtual void cloneStatement(const Stmt& stmt, Block& block);

  Builder builder_;

 private:
  llvm::DenseMap<const Variable*, Variable*> copies_;
};

}  // namespace hlsl2x::ir
