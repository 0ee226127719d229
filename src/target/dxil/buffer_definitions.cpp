#include "target/dxil/buffer_definitions.h"

#include <utility>

#include <llvm/Support/FormatVariadic.h>

#include "target/dxil/clang_names.h"
#include "target/dxil/type_annotations.h"

namespace hlsl2x::dxil {
namespace {

MemberRow rowOf(llvm::StringRef name, const link::Layout& whole, uint32_t offset) {
  MemberRow row{.name = name.str(), .offset = offset};
  for (const ir::Type* array = whole.type; array->isArray(); array = array->element)
    row.elements = std::max(row.elements, 1U) * array->length;
  const link::Layout& layout = whole.innermost();
  const ir::Type* type = layout.type;
  row.isStruct = type->isStruct();
  if (!row.isStruct) {
    row.type = !type->isMatrix() ? "" : layout.rowMajor ? "row_major " : "column_major ";
    row.type += describe(type->isEnum() ? ir::scalarType(type->scalar) : type);
    return row;
  }
  row.type = (type->record->isClass ? "class." : "struct.") + clangSpelling(type->record->name);
  for (const auto [field, member] : llvm::zip(type->record->fields, layout.members))
    if (link::hasBytes(*member.layout)) row.members.push_back(rowOf(listedName(field), *member.layout, member.offset));
  return row;
}

BufferRow rowOf(const Resource& resource, link::Layouts& layouts) {
  const ir::Type* contents = declaredContents(*resource.variable);
  const link::Layout& layout =
      layouts.of(contents, layoutRuleOf(resource.variable->type->withoutArrays()), resource.object().rowMajor);
  const bool isStructured = resource.shape == ResourceShape::StructuredBuffer;
  const std::string name = resource.name().str();
  BufferRow buffer{resource.shape, name, resource.size, rowOf(isStructured ? "$Element" : name, layout, 0)};
  if (isStructured) return buffer;
  // A ConstantBuffer<T> is shown as a cbuffer with one member.
  if (!contents->isStruct() || !contents->record->annotations->block)
    buffer.contents = {.name = name, .isStruct = true, .members = {std::move(buffer.contents)}};
  buffer.contents.type = name;
  return buffer;
}

/// `size` follows the offset.
void writeMember(llvm::raw_ostream& out, const MemberRow& row, uint32_t start, unsigned depth, llvm::StringRef size) {
  const uint32_t offset = start + row.offset;
  const std::string indent = ";" + std::string(depth * 4 + 3, ' ');
  std::string line = indent + (row.isStruct ? "}" : row.type) + " " + row.name;
  line += row.elements != 0 ? "[" + std::to_string(row.elements) + "];" : ";";
  if (row.isStruct) {
    out << indent << "struct " << row.type << "\n" << indent << "{\n;\n";
    for (const MemberRow& member : row.members) writeMember(out, member, offset, depth + 1, "");
    out << indent << "\n";
  }
  out << llvm::formatv("{0,-54}; Offset:{1,5}{2}\n", line, offset, size) << (row.isStruct && depth != 0 ? ";\n" : "");
}

}  // namespace

std::vector<BufferRow> bufferRowsOf(const Resources& resources) {
  link::Layouts layouts;
  std::vector<BufferRow> rows;
  for (ResourceClass kind : {ResourceClass::CBuffer, ResourceClass::SRV, ResourceClass::UAV})
    for (const Resource* resource : boundResources(resources, kind))
      if (link::hasTypedContents(resource->variable->type)) rows.push_back(rowOf(*resource, layouts));
  return rows;
}

void writeBufferDefinitions(llvm::raw_ostream& out, llvm::ArrayRef<BufferRow> buffers) {
  out << "; Buffer Definitions:\n;\n";
  for (const BufferRow& buffer : buffers) {
    const char* kind = buffer.shape == ResourceShape::CBuffer   ? "cbuffer"
                       : buffer.shape == ResourceShape::TBuffer ? "tbuffer"
                                                                : "Resource bind info for";
    out << "; " << kind << " " << buffer.name << "\n; {\n;\n";
    writeMember(out, buffer.contents, 0, 0, llvm::formatv(" Size:{0,6}", buffer.size).str());
    out << ";\n; }\n;\n";
  }
}

}  // namespace hlsl2x::dxil
