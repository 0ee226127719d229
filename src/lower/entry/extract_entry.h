#pragma once

#include <memory>

#include "lower/context.h"

namespace hlsl2x::lower {

/// Copies what the entry points reach, and every declared resource, into a module that a target may edit.
///
/// On the way, types lose what only sema needs: enums, literal and min-precision kinds, vectors of one and patches.
/// A static's initialiser stays only if it is constant; the others move to the entry point's prologue.
///
/// The unit must be free of errors, recursion and calls of undefined functions. The copy has Form::MachineTypes.
std::unique_ptr<ir::Module> extractEntry(const ir::Module& unit, llvm::ArrayRef<ir::EntryPoint> entryPoints);

}  // namespace hlsl2x::lower
