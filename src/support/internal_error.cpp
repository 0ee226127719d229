#include "support/internal_error.h"

namespace hlsl2x {

void internalError(const llvm::Twine& what) { throw InternalError(what.str()); }

}  // namespace hlsl2x
