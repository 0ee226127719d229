#pragma once

#include "lower/context.h"

namespace hlsl2x::target {

/// If the options ask to minify, gives the shortest names to what the API cannot see: functions, parameters, locals,
/// statics and groupshared variables. Run it just before assignNames, which resolves any clash.
void shortenNames(lower::Context& context);
inline constexpr lower::Contract shortenNamesContract = {.needs = lower::Form::NoSequences,
                                                         .undoes = lower::Form::Named};

}  // namespace hlsl2x::target
