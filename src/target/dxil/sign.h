#pragma once

#include <string>

namespace hlsl2x::dxil {

/// Writes the digest that Microsoft's validator gives a container which it accepts: an MD5, with its own padding, of
/// all that follows the digest.
void sign(std::string& container);

}  // namespace hlsl2x::dxil
