// The steps of selectEntryPoints, in order.
#pragma once

#include <optional>

#include "ir/module.h"
#include "link/entry_messages.h"

namespace hlsl2x::link {

struct EntryContext {
  const ir::Module& unit;
  const Options& options;
  Diagnostics& diagnostics;

  template <typename... Arguments>
  Report& report(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) const {
    return diagnostics.report(range, kind, arguments...);
  }
  template <typename... Arguments>
  Report& report(SourceRange range, const Direct3DRule& rule, const Arguments&... arguments) const {
    return diagnostics.report(range, rule(options), arguments...);
  }
};

/// The first attribute of this name, in lower case, or null.
const ir::Attribute* findAttribute(const ir::Function& function, llvm::StringRef name);
/// The stage that a valid `shader` attribute names.
std::optional<Stage> markedStage(const ir::Function& function);

/// What is wrong on any function, entry point or not: unknown values, and repeats that disagree.
void checkAttributes(const EntryContext& context, const ir::Function& function);
/// Likewise for the indices of SV_Target, on functions' outputs.
void checkTargetIndices(const EntryContext& context);

/// Fills in what the attributes say, for the entry point's stage.
void readAttributes(const EntryContext& context, ir::EntryPoint& entry);
/// Checks the parameters that have a role in the stage, and fills in what they say.
void checkParameters(const EntryContext& context, ir::EntryPoint& entry);
void checkRayParameters(const EntryContext& context, const ir::Function& function, Stage stage);
/// DXC's SPIR-V asks more of a mesh shader's parameters than Direct3D does.
void checkMeshAsDxc(const EntryContext& context, const ir::Function& function);
void checkSemantics(const EntryContext& context, const ir::EntryPoint& entry);
/// Warns of reads of what nothing has written. The result and `out` parameters of an entry point are outputs.
void checkInitialisation(const EntryContext& context, const ir::Function& function, bool isEntry);

/// Checks all that the entry points reach, outside branches whose constant condition is false.
void checkCallGraphs(const EntryContext& context, llvm::ArrayRef<ir::EntryPoint> entries);

}  // namespace hlsl2x::link
