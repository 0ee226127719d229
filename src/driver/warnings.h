#pragma once

#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "hlsl2x/diagnostic.h"
#include "hlsl2x/options.h"
#include "support/diagnostics.h"
#include "support/source_manager.h"

namespace hlsl2x::driver {

/// Adds the reports to `shown` as the user is to see them: with their places resolved, without repeats, and with each
/// warning dropped or made an error as the switches and the `#pragma dxc diagnostic` lines before it say.
void showReports(const Diagnostics& reports, const SourceManager& sources, const WarningOptions& options,
                 std::vector<Diagnostic>& shown);
/// The same, giving each beside the report that it came from.
void showReports(const Diagnostics& reports, const SourceManager& sources, const WarningOptions& options,
                 llvm::function_ref<void(const Report&, Diagnostic)> show);

}  // namespace hlsl2x::driver
