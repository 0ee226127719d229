#include "lower/lower_buffer_layout.h"

namespace hlsl2x::lower {

std::optional<bool> matrixOrderIn(const ir::Type* type, bool rowMajor) {
  type = type->withoutArrays();
  if (type->isMatrix()) return rowMajor;
  if (!type->isStruct()) return std::nullopt;
  for (const ir::Field& field : type->record->fields)
    if (std::optional<bool> order = matrixOrderIn(field.type, field.rowMajor)) return order;
  return std::nullopt;
}

}  // namespace hlsl2x::lower
