// Microsoft's DXIL validator, which `.ci/install-validator` installs.
#pragma once

#include <string>
#include <vector>

namespace hlsl2x::test {

bool hasDxilValidator();

/// For each container: empty if the validator accepts it and gives it the digest that it has, and otherwise why not.
/// Starting wine is slow, so give it many at once.
std::vector<std::string> validateDxil(const std::vector<std::string>& containers);

}  // namespace hlsl2x::test
