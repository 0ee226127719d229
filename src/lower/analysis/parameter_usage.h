#pragma once

#include <map>

#include <llvm/ADT/DenseSet.h>

#include "ir/tree.h"
#include "link/entry_signature.h"

namespace hlsl2x::lower {

/// Which fields and components of their parameters functions may read, following the calls that those are passed to.
class ParameterUsage {
 public:
  /// `path` leads from the parameter down, leaving out the index of any outermost array that `type` is an element of.
  bool mayRead(const ir::Function& function, const ir::Variable& parameter, const ir::Type* type,
               llvm::ArrayRef<uint32_t> path);
  /// Likewise for an entry point's input. One that is also an output is always read.
  bool mayRead(const link::Port& port, llvm::ArrayRef<uint32_t> path) {
    return port.parameter->direction != ir::Direction::In || mayRead(*port.function, *port.parameter, port.type, path);
  }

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
