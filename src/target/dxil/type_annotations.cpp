#include "target/dxil/type_annotations.h"

#include "target/dxil/clang_names.h"

namespace hlsl2x::dxil {
namespace {

using ir::ScalarKind;

enum FieldTag : uint32_t {
  kMatrixTag = 2,
  kOffsetTag = 3,
  kNameTag = 6,
  kScalarTag = 7,
  kUsedTag = 9,
  kBitFieldsTag = 11,
  kBitWidthTag = 12,
};
enum Orientation : uint32_t { kRowMajor = 1, kColumnMajor = 2 };
constexpr uint32_t kStructsTag = 0;

ElementType reflectedScalar(ScalarKind declared) {
  const ScalarKind kind = ir::machineKind(declared);
  if (ir::isMinPrecision(declared)) return elementTypeOf(narrowed(kind));
  if (ir::bitWidth(kind) < 64) return elementTypeOf(kind);
  return ir::isFloat(kind) ? ElementType::F64 : ir::isSigned(kind) ? ElementType::I64 : ElementType::U64;
}

}  // namespace

const ir::Type* declaredContents(const ir::Variable& buffer) {
  const ir::Type* lowered = buffer.type->withoutArrays()->element;
  const ir::Type* declared = buffer.declared ? buffer.declared->type->withoutArrays()->element : nullptr;
  // A pass may have added to $Globals.
  const bool isSame = declared && (!lowered->isStruct() || ir::partCount(declared) == ir::partCount(lowered));
  return isSame ? declared : lowered;
}

llvm::StringRef listedName(const ir::Field& field) {
  if (field.isBase) return unqualified(field.type->record->name.split('<').first);
  return field.bitFields.empty() ? unqualified(field.name) : "";
}

llvm::StructType* TypeAnnotations::typeOf(const Resource& resource) {
  const bool isStructured = resource.shape == ResourceShape::StructuredBuffer;
  if (!isStructured && resource.shape != ResourceShape::CBuffer && resource.shape != ResourceShape::TBuffer)
    return nullptr;
  const ir::Variable& variable = *resource.variable;
  const ir::Type* contents = declaredContents(variable);
  if (contents->isStruct() && contents->record->annotations->block)
    return structOf(contents, variable.name, resource.readBytes);
  const bool rowMajor = resource.object().rowMajor;
  const List annotation = {i32(resource.size),
                           node(describe(isStructured ? "h" : resource.name(), contents, rowMajor, 0))};
  return addStruct(isStructured ? "class.StructuredBuffer" : variable.name, {typeOf(contents)}, annotation);
}

void TypeAnnotations::finish() {
  if (annotations_.empty()) return;
  annotations_.insert(annotations_.begin(), i32(kStructsTag));
  add("dx.typeAnnotations", node(annotations_));
}

llvm::Type* TypeAnnotations::typeOf(const ir::Type* type) {
  if (type->isArray()) return llvm::ArrayType::get(typeOf(type->element), type->length);
  if (type->isStruct()) {
    if (llvm::StructType* known = structs_.lookup(type)) return known;
    llvm::StructType* made = structOf(type, "struct." + clangSpelling(type->record->name));
    return structs_[type] = made;
  }
  const unsigned bits = type->isObject() ? 64 : ir::bitWidth(type->scalar);
  llvm::Type* scalar = !ir::isFloat(type->scalar) ? llvm::Type::getIntNTy(context, bits)
                       : bits == 16               ? llvm::Type::getHalfTy(context)
                       : bits == 32               ? llvm::Type::getFloatTy(context)
                                                  : llvm::Type::getDoubleTy(context);
  if (type->isVector()) return llvm::FixedVectorType::get(scalar, type->columns);
  if (!type->isMatrix()) return scalar;
  // In a struct, so that a reader cannot take its rows for an array's elements.
  llvm::Type* rows = llvm::ArrayType::get(llvm::FixedVectorType::get(scalar, type->columns), type->rows);
  return llvm::StructType::get(context, llvm::ArrayRef(rows));
}

/// `readBytes` are sorted.
llvm::StructType* TypeAnnotations::structOf(const ir::Type* type, const llvm::Twine& name,
                                            llvm::ArrayRef<uint32_t> readBytes) {
  const link::Layout& layout = layouts_.of(type, ir::LayoutRule::Direct3DConstant);
  llvm::SmallVector<llvm::Type*, 16> fields;
  List annotation = {i32(layout.size)};
  // Only a loose uniform is listed with its namespace.
  const bool qualifies = type->record->name == "$Globals";
  for (const auto [field, member] : llvm::zip(type->record->fields, layout.members)) {
    if (field.isBase && !link::hasBytes(*member.layout)) continue;
    const uint32_t* read = llvm::lower_bound(readBytes, member.offset);
    fields.push_back(typeOf(field.type));
    annotation.push_back(describeField(
        field, member.offset, read != readBytes.end() && *read - member.offset < member.layout->size, qualifies));
  }
  return addStruct(name, fields, annotation);
}

llvm::StructType* TypeAnnotations::addStruct(const llvm::Twine& name, llvm::ArrayRef<llvm::Type*> fields,
                                             const List& annotation) {
  llvm::StructType* type = llvm::StructType::create(context, fields, name.str());
  annotations_.append({value(llvm::UndefValue::get(type)), node(annotation)});
  return type;
}

MetadataBuilder::List TypeAnnotations::describe(llvm::StringRef name, const ir::Type* type, bool rowMajor,
                                                uint32_t offset) {
  type = type->withoutArrays();
  List list = {i32(kNameTag), text(name), i32(kOffsetTag), i32(offset)};
  if (type->isMatrix())
    list.append({i32(kMatrixTag), numbers({type->rows, type->columns, rowMajor ? kRowMajor : kColumnMajor})});
  if (type->isNumeric() || type->isEnum()) list.append({i32(kScalarTag), i32(reflectedScalar(type->scalar))});
  return list;
}

llvm::Metadata* TypeAnnotations::describeField(const ir::Field& field, uint32_t offset, bool isRead, bool qualifies) {
  List list = describe(qualifies ? field.name : listedName(field), field.type, field.rowMajor, offset);
  if (isRead) list.append({i32(kUsedTag), i1(true)});
  if (field.bitFields.empty()) return node(list);
  List parts;
  for (const ir::BitField& bits : field.bitFields)
    parts.push_back(node({i32(kNameTag), text(bits.name), i32(kScalarTag), i32(reflectedScalar(bits.type->scalar)),
                          i32(kBitWidthTag), i32(bits.width)}));
  list.append({i32(kBitFieldsTag), node(parts)});
  return node(list);
}

}  // namespace hlsl2x::dxil
