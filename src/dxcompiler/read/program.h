// What DXIL's metadata says of a program. Its strings and types belong to the module.
#pragma once

#include <vector>

#include "dxcompiler/read/module.h"
#include "target/dxil/tables.h"

namespace hlsl2x::dxcompiler {

struct BoundResource {
  dxil::BindingRow row;  ///< Its name ends in a NUL.
  const Type* type;      ///< As HLSL declares it, with any arrays.
  uint32_t size = 0;     ///< Of a cbuffer.
  bool compares = false;
};

/// Cbuffers, samplers, SRVs and UAVs, in that order.
std::vector<BoundResource> readResources(const Module& module);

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

dxil::Flags flagsOf(Node entryPoint);

/// The compiler that wrote the module, or nothing.
const char* creatorOf(const Module& module);

}  // namespace hlsl2x::dxcompiler
