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

/// The positions of the fields of an entry point's metadata, and the tags of its properties.
enum EntryField : uint8_t { kEntryName = 1, kEntrySignatures = 2, kEntryProperties = 4 };
enum PropertyTag : uint8_t {
  kFlagsTag = 0,
  kGeometryTag = 1,
  kDomainTag = 2,
  kHullTag = 3,
  kThreadsTag = 4,
  kMeshTag = 9,
  kAmplificationTag = 10,
};

}  // namespace hlsl2x::dxcompiler
