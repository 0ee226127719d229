#pragma once

#include <memory>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "link/stage_links.h"
#include "support/diagnostics.h"

namespace hlsl2x::link {

inline constexpr DiagnosticKind OtherPosition{
    .level = Level::Warning,
    .name = "varying-location",
    .text = "'{0}' is at {1} here and at {2} in '{3}', since stages that are compiled apart match by position",
    .failsByDefault = true};
HLSL2X_NOTE(WrittenHere, "'{0}' writes it here");
HLSL2X_NOTE(UseLink,
            "compile both with 'hlsl2x link', which matches by semantic, or declare the same varyings in the same "
            "order; -Wno-varying-location says that '{0}' never comes before '{1}'");

/// An error about two stages, whose sources may differ.
struct Mismatch {
  Report error;  ///< In the later stage.
  Report note;   ///< In the earlier one.
};

template <typename... Arguments>
Report makeReport(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) {
  return {&kind, range, formatDiagnostic(kind, {arguments...})};
}

/// A stage whose inputs are to be matched.
struct Reader {
  const ir::EntryPoint& entry;
  llvm::ArrayRef<Port> ports;
  llvm::function_ref<bool(const Port&, const Element&)> mayRead;
};

/// Ties each input that the reader uses to the output of its semantic, or of its location if the sources give both one.
/// The channels that then pass get their locations, and the interpolation that the reader asks for.
std::vector<Mismatch> connect(Boundary& boundary, const Reader& reader, const Options& options);

/// For a stage that is compiled alone: what passes to it from the earlier stages in its own source that write all that
/// it reads. Null if there is none, or if they disagree. If the target links `byPosition`, it is an error that none
/// of them has its outputs where the reader has its inputs.
std::unique_ptr<Boundary> connectWithinSource(const ir::Module& unit, const Reader& reader, bool byPosition,
                                              const Options& options, Diagnostics& diagnostics);

}  // namespace hlsl2x::link
