#pragma once

#include <vector>

#include "dxcompiler/reflection/resources.h"
#include "target/dxil/buffer_definitions.h"

namespace hlsl2x::dxcompiler {

/// The buffers whose contents the module describes, in the order of their bindings.
std::vector<dxil::BufferRow> bufferRowsOf(ReflectedResources& resources);

}  // namespace hlsl2x::dxcompiler
