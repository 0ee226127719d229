#pragma once

#include "ir/tree.h"

namespace hlsl2x::dxil {

class DebugInfo;

/// While one lives, new instructions belong to this part of the source. Without debug information it does nothing.
class SourcePoint {
 public:
  /// `where` is a range or a function.
  template <typename Where>
  SourcePoint(DebugInfo* debug, const Where& where) : debug_(debug) {
    if (debug_) enter(where);
  }
  /// A scope, which is a block or the cases of a switch.
  template <typename Scope>
  SourcePoint(DebugInfo* debug, SourceRange range, const Scope& scope) : debug_(debug) {
    if (debug_) enter(range, scope);
  }
  SourcePoint(const SourcePoint&) = delete;
  SourcePoint& operator=(const SourcePoint&) = delete;
  ~SourcePoint() {
    if (debug_) leave();
  }

 private:
  void enter(SourceRange range);
  void enter(const ir::Function& function);
  void enter(SourceRange range, llvm::ArrayRef<ir::Stmt*> block);
  void enter(SourceRange range, llvm::ArrayRef<ir::SwitchCase> cases);
  void leave();

  DebugInfo* debug_;
};

}  // namespace hlsl2x::dxil
