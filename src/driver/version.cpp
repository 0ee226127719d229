#include "hlsl2x/compiler.h"

namespace hlsl2x {

std::string_view version() { return HLSL2X_VERSION; }

}  // namespace hlsl2x
