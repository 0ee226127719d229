// Names of types, and the definitions of those that the shader has named.
#include <llvm/ADT/StringExtras.h>

#include "link/layout.h"
#include "lower/buffers/lower_buffer_layout.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"
#include "target/glsl/passes.h"
#include "target/glsl/printer.h"

namespace hlsl2x::glsl {
namespace {

using ir::ScalarKind;
using ir::Type;

struct ScalarName {
  const char* scalar;
  const char* prefix;  ///< Of `vec` and `mat`.
  Feature feature = Feature::None;
};

/// In the order of ScalarKind.
constexpr ScalarName kScalarNames[] = {
    {"bool", "b"},
    {"int16_t", "i16", Feature::Int16},
    {"uint16_t", "u16", Feature::Int16},
    {"int", "i"},
    {"uint", "u"},
    {"int64_t", "i64", Feature::Int64},
    {"uint64_t", "u64", Feature::Int64},
    {"float16_t", "f16", Feature::Half},
    {"float", ""},
    {"double", "d", Feature::Double},
};

const ScalarName& scalarNameOf(ScalarKind kind) { return kScalarNames[static_cast<unsigned>(kind)]; }

/// For the names of the types that are made from this one.
std::string stemOf(const Type* type) {
  type = type->withoutArrays();
  return type->isStruct() ? type->record->name.str() : type->isNumeric() ? describe(type) : "data";
}

}  // namespace

void Printer::requireScalar(ScalarKind kind) { require(scalarNameOf(kind).feature); }

void Printer::writeType(const Type* type) {
  switch (type->kind) {
    case ir::TypeKind::Void: out << "void"; return;
    case ir::TypeKind::Scalar:
    case ir::TypeKind::Vector:
    case ir::TypeKind::Matrix: return writeNumericType(type);
    case ir::TypeKind::Array:
      type = declarable(type);
      writeType(type->withoutArrays());
      return writeArraySizes(type);
    case ir::TypeKind::Struct:
      noteStruct(*type->record);
      out << type->record->name;
      return;
    case ir::TypeKind::Object:
      if (type->is(ir::ObjectKind::SpirvType)) return writeSpirvType(*type->object.spirv);
      if (type->is(ir::ObjectKind::BufferPointer)) {
        out << pointerName(type);
      } else if (type->is(ir::ObjectKind::RayQuery)) {
        require(Feature::RayQuery);
        out << "rayQueryEXT";
      } else if (type->is(ir::ObjectKind::HitObjectSlot)) {
        out << "hitObject" << requireReordering();
      } else {
        refuse("a value of type '" + describe(type) + "'");
      }
      return;
    case ir::TypeKind::String: return refuse("a string variable");
    case ir::TypeKind::Error:
    case ir::TypeKind::Enum: break;
  }
  internalError("GLSL has no type " + describe(type));
}

void Printer::writeNumericType(const Type* type) {
  const ScalarName& name = scalarNameOf(type->scalar);
  require(name.feature);
  if (type->isScalar()) {
    out << name.scalar;
    return;
  }
  const auto digit = [](unsigned size) { return static_cast<char>('0' + size); };
  out << name.prefix << (type->isVector() ? "vec" : "mat");
  if (type->isMatrix() && type->rows != type->columns) out << digit(type->rows) << 'x';
  out << digit(type->columns);
}

void Printer::writeDeclarator(const Type* type, llvm::StringRef name) {
  type = declarable(type);
  writeType(type->withoutArrays());
  out << ' ' << name;
  writeArraySizes(type);
}

void Printer::writePrecision(bool minPrecision, const Type* type) {
  if (minPrecision && dialect_.isEs() && hasPrecision(declarable(type))) out << "mediump ";
}

void Printer::writeArraySizes(const Type* type) {
  for (; type->isArray(); type = type->element) {
    out << '[';
    if (type->length != 0) out << type->length;
    out << ']';
  }
}

bool Printer::wrapsElements(const Type* type) const {
  return type->isArray() && type->element->isArray() && !dialect_.has(Feature::ArraysOfArrays);
}

const Type* Printer::declarable(const Type* type) {
  if (!wrapsElements(type)) return type;
  const Type*& wrapper = wrappers_[type->element];
  if (!wrapper) {
    ir::Struct* record = context.module.addStruct(uniqueName(stemOf(type), "array"));
    record->fields.push_back({.name = "items", .type = type->element});
    wrapper = record->type;
  }
  return context.module.arrayType(wrapper, type->length);
}

void Printer::noteStruct(const ir::Struct& record) {
  HLSL2X_ENSURE_STACK(noteStruct(record));
  if (structs_.contains(&record)) return;
  for (const ir::Field& field : record.fields)
    if (const Type* element = declarable(field.type)->withoutArrays(); element->isStruct())
      noteStruct(*element->record);
  structs_.insert(&record);
}

llvm::StringRef Printer::pointerName(const Type* pointer) {
  require(Feature::BufferPointer);
  const auto [entry, isNew] = pointers_.try_emplace(pointer);
  if (isNew) entry->second = uniqueName(stemOf(pointer->element), "pointer");
  return entry->second;
}

// Structs may hold pointers to themselves, so pointers are named first and defined last.
void Printer::writeTypeDefinitions() {
  target::TextBuffer structText;
  target::TextBuffer pointerText;
  size_t structCount = 0;
  size_t pointerCount = 0;
  while (structCount < structs_.size() || pointerCount < pointers_.size()) {
    const bool isStruct = structCount < structs_.size();
    std::swap(out, isStruct ? structText : pointerText);
    if (isStruct) {
      writeStruct(*structs_[structCount++]);
    } else {
      const auto [pointer, name] = pointers_.begin()[static_cast<ptrdiff_t>(pointerCount++)];
      writePointerBlock(pointer, name);
    }
    std::swap(out, isStruct ? structText : pointerText);
  }

  for (const auto& [pointer, name] : pointers_) {
    out << "layout(buffer_reference) buffer " << name;
    endStatement();
  }
  out.append(std::move(structText));
  out.append(std::move(pointerText));
}

void Printer::writeStruct(const ir::Struct& record) {
  moveTo(record.range);
  out.blankLine();
  writeComment(*record.annotations);
  out << "struct " << record.name;
  writeFields(record, false);
  endStatement();
}

void Printer::writeFields(const ir::Struct& record, bool inBlock) {
  out.openBlock();
  for (const ir::Field& field : record.fields) {
    moveTo(field.range);
    writeCommented(*field.annotations, [&] {
      Qualifiers qualifiers;
      if (inBlock && field.offset) qualifiers.push_back("offset = " + std::to_string(*field.offset));
      if (inBlock) addMatrixOrder(qualifiers, field.type, field.rowMajor);
      writeLayout(qualifiers);
      if (field.annotations->precise && dialect_.isVulkan() && !inBlock) out << "precise ";
      writePrecision(field.minPrecision, field.type);
      writeDeclarator(field.type, field.name);
      out << ';';
    });
  }
  // GLSL has no empty structs or blocks.
  if (record.fields.empty()) {
    out << "int " << (inBlock ? uniqueName(record.name, "unused") : "unused");
    endStatement();
  }
  out.closeBlock();
}

void Printer::writePointerBlock(const Type* pointer, llvm::StringRef name) {
  const uint32_t alignment = pointer->object.parameter != 0
                                 ? pointer->object.parameter
                                 : link::Layouts().contentsOf(pointer, options_.pointerRule).alignment;
  Qualifiers qualifiers = {"buffer_reference", ruleName(options_.pointerRule),
                           "buffer_reference_align = " + std::to_string(alignment)};
  addMatrixOrder(qualifiers, pointer->element, pointer->object.rowMajor);
  out.blankLine();
  writeLayout(qualifiers);
  out << "buffer " << name;
  out.openBlock();
  writeDeclarator(pointer->element, "value");
  endStatement();
  out.closeBlock();
  endStatement();
}

void Printer::addMatrixOrder(Qualifiers& qualifiers, const Type* type, bool rowMajor) {
  if (!lower::matrixOrderIn(type, rowMajor).value_or(true)) qualifiers.emplace_back("row_major");
}

std::string Printer::ruleName(ir::LayoutRule rule) {
  if (rule != ir::LayoutRule::Scalar) return rule == ir::LayoutRule::Std140 ? "std140" : "std430";
  require(Feature::ScalarLayout);
  return "scalar";
}

}  // namespace hlsl2x::glsl
