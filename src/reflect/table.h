#pragma once

#include <string>

#include "hlsl2x/reflection.h"

namespace hlsl2x::reflect {

/// Where the target's API finds a resource, in the words of `toTable`. Empty if it has no place there.
std::string describeBinding(const ReflectedResource& resource, Target target);

}  // namespace hlsl2x::reflect
