#pragma once

#include <vector>

#include "hlsl2x/options.h"
#include "ir/module.h"
#include "support/diagnostics.h"

namespace hlsl2x::link {

/// Attributes of another stage that an entry point counts as having too, and where its copy with them may live.
struct BorrowedAttributes {
  llvm::ArrayRef<ir::Attribute> attributes;
  Arena* arena = nullptr;
};

/// Chooses the entry points that the options name, or the source's only candidate, gives their attributes meaning, and
/// checks all that depends on the stage: semantics, and what the functions that they reach may use.
///
/// For Stage::Library it gives what `chooseExports` does, which may be nothing. Otherwise it gives one entry point,
/// unless it reports an error. `start` is the place for errors about the whole shader.
///
/// Needs: a unit in which sema found no error.
std::vector<ir::EntryPoint> selectEntryPoints(const ir::Module& unit, const Options& options, Diagnostics& diagnostics,
                                              SourceLocation start = {}, BorrowedAttributes borrowed = {});

struct EntryFunction {
  ir::Function* function = nullptr;
  Stage stage = Stage::Library;
};

/// What selectEntryPoints would choose. The function is null for a library, or if there is none.
EntryFunction findEntry(const ir::Module& unit, const Options& options);

/// The functions of a source that are sound entry points for a stage that can come right before `stage`.
std::vector<ir::EntryPoint> findEarlierStages(const ir::Module& unit, Stage stage, const Options& options);

/// The names of the functions that selectEntryPoints would choose among if the options named none.
std::vector<llvm::StringRef> entryPointCandidates(const ir::Module& unit);

}  // namespace hlsl2x::link
