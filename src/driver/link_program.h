#pragma once

#include <memory>
#include <span>
#include <vector>

#include "hlsl2x/compiler.h"
#include "support/file_cache.h"

namespace hlsl2x::driver {

struct FrontEnd;
struct SharedWork;

/// See Compiler::link. `fronts` may hold front ends to reuse, and is left with that of each stage.
std::vector<Result> linkProgram(FileCache& files, SharedWork* shared, std::span<const Request> requests,
                                std::vector<std::shared_ptr<FrontEnd>>& fronts);

}  // namespace hlsl2x::driver
