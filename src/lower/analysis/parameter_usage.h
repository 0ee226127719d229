#pragma once

#include <map>

#include <llvm/ADT/DenseSet.h>

#include "ir/tree.h"

namespace hlsl2x::lower {

/// Which fields and components of their parameters functions may read, following the calls that those are passed to.
class ParameterUsage {
 public:
  /// `path` leads from the parameter down, leaving out the index of any outermost array that `type` is an element of.
  bool mayRead(const ir::Function& function, const ir::Variable& parameter, const ir::Type* type,
               llvm::ArrayRef<uint32_t> path);

 private:
  /// All elements of an array count as one.
  struct Usage {
    bool whole = false;
    std::map<uint32_t, Usage> parts;

    bool any() const { return whole || !parts.empty(); }
    void include(const Usage& other);
  };

  void analyse(const ir::Function& function);
  void visit(const ir::Block& block);
  void visit(const ir::Expr* expr, const Usage* wanted = nullptr);

  llvm::DenseSet<const ir::Function*> analysed_;
  std::map<uint32_t, Usage> byVariable_;
};

}  // namespace hlsl2x::lower
