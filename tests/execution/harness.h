#pragma once

#include <string>
#include <vector>

#include "hlsl2x/compiler.h"
#include "tests/execution/case.h"

namespace hlsl2x::execution {

using EntryPoints = std::vector<std::pair<Stage, const char*>>;

/// Compiles them apart or as a program, as the case says, and tells its draw who flips the rows.
std::vector<Result> compileStages(Case& testCase, const EntryPoints& entryPoints, const Device& device);

/// Those of the registered devices, sorted.
std::vector<std::string> deviceNames();
Device& deviceNamed(const std::string& name);

/// Compiles the case for the device, runs it, and adds a failure to the current test for each difference.
void checkCase(Case testCase, const std::string& deviceName);

/// The seeds that a property test tries: a few, or as many as the environment's HLSL2X_SEEDS says.
std::vector<unsigned> propertySeeds(unsigned usualCount);

}  // namespace hlsl2x::execution
