#pragma once

#include <any>
#include <optional>
#include <vector>

#include "sema/context.h"

namespace hlsl2x::sema {

/// All that sema knows after the first declarations of a unit, none of which has an error.
struct AnalysedPrefix {
  Options options;
  Progress progress;
  Arena::Snapshot locals, symbols;
  ir::Module::Snapshot module;
  std::vector<Report> warnings;
  std::any observersNotes;

  /// Whether the same declarations would have been parsed and analysed just so with these options.
  bool servesOptions(const Options& other, bool hasStageRegister) const;
};

/// After `analyseUpTo`. Sema's reports start at `firstReport`. None if the rest of the unit could still change what
/// these declarations mean.
std::optional<AnalysedPrefix> savePrefix(Context& cx, size_t firstReport);

/// In place of `begin`, for a unit that starts with the very declarations of the prefix, and has no error so far.
void goOnFrom(Context& cx, const AnalysedPrefix& prefix);

}  // namespace hlsl2x::sema
