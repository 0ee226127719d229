#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/MapVector.h>

#include "lower/context.h"

namespace hlsl2x::lower {

/// Keeps count of the versions that a pass makes of each function, and names them.
class FunctionClones {
 public:
  explicit FunctionClones(Context& context) : context_(context) {}

  /// A new, empty function. `purpose` names what it is specialised for; `call` is where a refusal points.
  ir::Function* add(const ir::Function& origin, const ir::Type* result, std::string purpose, SourceRange call);
  /// Appends its purpose to the name of each clone that has siblings.
  void nameClones();

 private:
  struct Clone {
    ir::Function* function;
    std::string purpose;
  };

  Context& context_;
  llvm::MapVector<const ir::Function*, std::vector<Clone>> clones_;
  unsigned extraClones_ = 0;
};

/// Stops the compile once a pass has made more clones than any real shader needs.
void checkCloneLimit(Diagnostics& diagnostics, size_t count, const ir::Function& origin, SourceRange call);

}  // namespace hlsl2x::lower
