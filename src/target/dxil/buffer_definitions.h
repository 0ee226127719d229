// The part of a listing that shows what each buffer holds, in DXC's form.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/Support/raw_ostream.h>

#include "target/dxil/shader.h"

namespace hlsl2x::dxil {

struct MemberRow {
  std::string type;  ///< As "row_major float2x3"; for a struct, as "struct.Light".
  std::string name;
  uint32_t elements = 0;  ///< Of all its arrays together; 0 if it is none.
  uint32_t offset = 0;    ///< From the start of what holds it.
  bool isStruct = false;
  std::vector<MemberRow> members;
};

struct BufferRow {
  ResourceShape shape = ResourceShape::CBuffer;  ///< Or TBuffer, or StructuredBuffer.
  std::string name;
  uint32_t size = 0;
  MemberRow contents;
};

/// Those that have registers, in the order of the table of bindings.
std::vector<BufferRow> bufferRowsOf(const Resources& resources);
void writeBufferDefinitions(llvm::raw_ostream& out, llvm::ArrayRef<BufferRow> buffers);

}  // namespace hlsl2x::dxil
