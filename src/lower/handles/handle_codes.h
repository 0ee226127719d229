// What is left of a handle at run time: a uint, its code.
//
// A handle with one root needs no code, or only the index if that root is an array. Otherwise the code is tagged: the
// root's number is in its low bits, and any index above them. A code in a struct, an array or an output parameter is
// always tagged, so that it has one form wherever it is copied.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "ir/builder.h"
#include "lower/analysis/handle_flow.h"

namespace hlsl2x::lower {

enum class CodeForm : uint8_t { None, Index, Tagged };

/// The least that tells apart everything the handle can be.
CodeForm formFor(const Roots& roots);

/// An expression of a handle type, taken apart.
struct Handle {
  Roots roots;
  ir::Block effects;           ///< To run before `code` or `direct`.
  ir::Expr* direct = nullptr;  ///< The expression, if it names its root.
  ir::Expr* code = nullptr;
  CodeForm form = CodeForm::None;  ///< Of `code`.
};

class HandleCodes {
 public:
  explicit HandleCodes(ir::Module& module);

  /// The handle's effects, and then its code in a form that can hold it; void for CodeForm::None.
  ir::Expr* encode(Handle handle, CodeForm form);
  /// The expression that names `root`, given that the handle is that root. It takes a clone of the code.
  ir::Expr* decode(const Handle& handle, ir::Variable* root);
  /// Whether a tagged handle is `root`.
  ir::Expr* is(const Handle& handle, const ir::Variable* root);

  ir::Builder b;

 private:
  ir::Expr* flatIndex(ir::Expr* direct);
  ir::Expr* indexIn(const Handle& handle, ir::Expr* code);
  ir::Expr* tagOf(const ir::Variable* root);

  llvm::DenseMap<const ir::Variable*, uint32_t> tags_;
  uint32_t tagBits_ = 0;
};

}  // namespace hlsl2x::lower
