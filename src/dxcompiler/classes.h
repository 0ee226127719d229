// What DxcCreateInstance makes, besides the arguments.
#pragma once

#include "dxcompiler/interfaces.h"
#include "dxcompiler/object.h"

namespace hlsl2x::dxcompiler {

Ref<IDxcCompiler3> makeCompiler();
Ref<IDxcUtils> makeUtils();
Ref<IDxcValidator> makeValidator();
Ref<IDxcContainerReflection> makeContainerReflection();
Ref<IDxcContainerBuilder> makeContainerBuilder();

}  // namespace hlsl2x::dxcompiler
