#pragma once

#include <string>
#include <vector>

#include "tests/execution/case.h"

namespace hlsl2x::execution {

/// Those of the registered devices, sorted.
std::vector<std::string> deviceNames();
Device& deviceNamed(const std::string& name);

/// Compiles the case for the device, runs it, and adds a failure to the current test for each difference.
void checkCase(Case testCase, const std::string& deviceName);

/// The seeds that a property test tries: a few, or as many as the environment's HLSL2X_SEEDS says.
std::vector<unsigned> propertySeeds(unsigned usualCount);

}  // namespace hlsl2x::execution
