// Which stages make a program, and what they must agree on besides their varyings.
#pragma once

#include <optional>
#include <vector>

#include "ir/module.h"
#include "link/match_stages.h"

namespace hlsl2x::link {

/// Lower for a stage that runs earlier.
unsigned pipelinePosition(Stage stage);
bool mayFollow(Stage before, Stage stage);

/// Why a program cannot have `stage` right after `before`, or at its start if there is none before.
std::optional<Report> checkSuccession(std::optional<Stage> before, Stage stage, SourceRange where);
/// Why a program cannot end with this stage.
std::optional<Report> checkLastStage(Stage stage, SourceRange where);

/// The tessellation attributes that `partner` has and `function` lacks, placed at `function`. They point into `partner`
/// and `arena`.
std::vector<ir::Attribute> tessellationAttributesFor(const ir::Function& function, const ir::Function& partner,
                                                     Arena& arena);

/// Checks what two stages in a row both state: tessellation, the kind of primitive, and a mesh shader's payload.
/// A domain shader takes from its hull shader what only that can state.
std::vector<Mismatch> shareState(const ir::EntryPoint& earlier, ir::EntryPoint& later);

}  // namespace hlsl2x::link
