// What a job may ask to be told of its compile.
#pragma once

#include <string>

#include "hlsl2x/compiler.h"

namespace hlsl2x::pipeline {

std::string includeReport(const Result& result);
std::string timeReport(const Result& result);

}  // namespace hlsl2x::pipeline
