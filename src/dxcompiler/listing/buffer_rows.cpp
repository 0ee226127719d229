#include "dxcompiler/listing/buffer_rows.h"

#include <algorithm>
#include <string>

namespace hlsl2x::dxcompiler {
namespace {

std::string declaredType(const TypeDescription& type) {
  const std::string name = type.name;
  switch (type.variableClass) {
    case VariableClass::Struct: return name.starts_with("class.") ? name : "struct." + name;
    case VariableClass::RowMajorMatrix: return "row_major " + name;
    case VariableClass::ColumnMajorMatrix: return "column_major " + name;
    default: return name == "dword" ? "uint" : name;
  }
}

dxil::MemberRow memberRowOf(const char* name, const ReflectedType& type, uint32_t offset, Budget& budget) {
  const TypeDescription& described = type.description;
  dxil::MemberRow row{declaredType(described), name, described.elements, offset,
                      described.variableClass == VariableClass::Struct};
  budget.spend(1 + (row.type.size() + row.name.size()) / 64);
  if (!row.isStruct) return row;
  for (const ReflectedType::Member& member : type.members)
    row.members.push_back(memberRowOf(member.name, *member.type, member.type->description.offset, budget));
  return row;
}

}  // namespace

std::vector<dxil::BufferRow> bufferRowsOf(ReflectedResources& resources) {
  std::vector<dxil::BufferRow> rows;
  for (const auto& [binding, buffer] : resources.bindings) {
    if (!buffer) continue;
    dxil::BufferRow row{.name = binding.name, .contents = {binding.name, binding.name, 0, 0, true}};
    uint32_t end = 0;
    for (const ReflectedVariable& variable : buffer->variables) {
      const VariableDescription& described = variable.description;
      if (!variable.reflectedType->description.name) continue;
      row.contents.members.push_back(
          memberRowOf(described.name, *variable.reflectedType, described.offset, resources.budget));
      end = std::max(end, described.offset + described.size);
    }
    if (row.contents.members.empty()) continue;
    // Reflection rounds a size up to whole registers, and a listing does not.
    row.size = end;
    if (buffer->kind == BufferKind::Texture) row.shape = dxil::ResourceShape::TBuffer;
    if (buffer->kind == BufferKind::Structured) {
      row.shape = dxil::ResourceShape::StructuredBuffer;
      row.contents = dxil::MemberRow(std::move(row.contents.members.front()));
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace hlsl2x::dxcompiler
