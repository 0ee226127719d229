#include "tests/drawing/scene.h"

#include <bit>
#include <cstring>

namespace hlsl2x::drawing {

Bytes fillBuffer(const Draw& draw, const ReflectedResource& buffer, const Reflection& reflection) {
  Bytes bytes(buffer.bufferSize);
  for (const ReflectedMember& member : reflection.structs.at(buffer.contents->structIndex).members) {
    const ReflectedType& type = member.type;
    const std::vector<double>& values = draw.constants.at(member.name);
    const bool byColumns = type.shape == ReflectedType::Shape::Matrix && !type.rowMajor;
    for (size_t i = 0; i < values.size(); ++i) {
      const size_t column = i % type.columns, row = i / type.columns % type.rows,
                   element = i / type.columns / type.rows;
      const size_t offset = member.offset + (element == 0 ? 0 : element * type.arrays.at(0).stride) +
                            (byColumns ? column * type.matrixStride + row * 4 : row * type.matrixStride + column * 4);
      const int32_t word = type.component == ComponentType::Float
                               ? std::bit_cast<int32_t>(static_cast<float>(values[i]))
                               : static_cast<int32_t>(values[i]);
      std::memcpy(&bytes.at(offset), &word, sizeof word);
    }
  }
  return bytes;
}

const Stream& streamFor(const Mesh& mesh, const ReflectedVarying& input) {
  return mesh.streams.at(input.semantic + std::to_string(input.semanticIndex));
}

}  // namespace hlsl2x::drawing
