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

/// The compiler that wrote the module, or nothing.
const char* creatorOf(const Module& module);

}  // namespace hlsl2x::dxcompiler
