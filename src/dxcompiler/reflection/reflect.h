#pragma once

#include <llvm/ADT/StringRef.h>

#include "dxcompiler/object.h"
#include "dxcompiler/read/container.h"
#include "dxcompiler/reflection/interfaces.h"

namespace hlsl2x::dxcompiler {

/// The reflection of a shader or a library, from a container, a PDB, a part that holds a module, or what -Fre writes.
/// It keeps none of the blob's bytes.
Ref<IUnknown> reflect(llvm::StringRef blob);

Ref<ID3D12ShaderReflection> reflectShader(const ProgramPart& program);
/// `runtimeData` is the RDAT part. Without one, the library has no functions.
Ref<ID3D12LibraryReflection> reflectLibrary(const ProgramPart& program, llvm::StringRef runtimeData);

}  // namespace hlsl2x::dxcompiler
