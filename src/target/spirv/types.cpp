#include "target/spirv/types.h"

#include "support/containers.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"
#include "target/spirv/messages.h"
#include "target/vulkan/implied_capabilities.h"
#include "target/vulkan/reordering.h"

namespace hlsl2x::spirv {

using ir::ScalarKind;
using ir::Type;
using ir::TypeKind;

namespace {

bool isPointerAliasing(const ir::SpirvDecoration& each) {
  return each.decoration == SpvDecorationAliasedPointer || each.decoration == SpvDecorationRestrictPointer;
}

bool isLayout(const ir::SpirvDecoration& each) {
  return isOneOf(each.decoration, SpvDecorationOffset, SpvDecorationMatrixStride, SpvDecorationRowMajor,
                 SpvDecorationColMajor);
}

/// The storage class of a vk::SpirvType that is a pointer.
std::optional<uint64_t> storageOf(const Type* type) {
  const ir::SpirvTypeDefinition* definition = type->is(ir::ObjectKind::SpirvType) ? type->object.spirv : nullptr;
  const bool isPointer = definition && definition->opcode == SpvOpTypePointer && !definition->operands.empty();
  return isPointer ? definition->operands.front().value : std::nullopt;
}

bool isPhysicalPointer(const Type* type) { return storageOf(type) == SpvStorageClassPhysicalStorageBuffer; }

/// Whether the operands of a vk::SpirvType lie in memory that has a layout.
bool laysOutOperands(const Type* type) {
  const std::optional<uint64_t> storage = storageOf(type);
  return !storage || isOneOf(*storage, SpvStorageClassPhysicalStorageBuffer, SpvStorageClassStorageBuffer,
                             SpvStorageClassUniform, SpvStorageClassPushConstant, SpvStorageClassShaderRecordBufferKHR);
}

}  // namespace

bool hasInlineLayout(const Type* type) {
  const auto isPlaced = [](const ir::Field& field) {
    return field.annotations->spirv && llvm::any_of(field.annotations->spirv->decorations, isLayout);
  };
  return ir::contains(
      type, [&](const Type* part) { return part->isStruct() && llvm::any_of(part->record->fields, isPlaced); });
}

WordList literalWords(ScalarKind kind, ir::Scalar value) {
  // A narrow signed integer is extended to the whole word, as a Scalar is already.
  const uint64_t bits = ir::isFloat(kind) ? ir::storedBits(value, kind) : value.bits;
  WordList words{static_cast<uint32_t>(bits)};
  if (ir::bitWidth(kind) == 64) words.push_back(static_cast<uint32_t>(bits >> 32));
  return words;
}

Id Types::of(const Type* type) {
  HLSL2X_ENSURE_STACK(of(type));
  if (const Id known = values_.lookup(type)) return known;
  const Id id = declare(type);
  values_[type] = id;
  return id;
}

Id Types::declare(const Type* type) {
  switch (type->kind) {
    case TypeKind::Void: return assembler_.type(SpvOpTypeVoid);
    case TypeKind::Scalar:
    case TypeKind::Enum: return declareScalar(ir::machineKind(type->scalar));
    case TypeKind::Vector:
      if (type->columns == 1) return of(ir::scalarType(type->scalar));
      return assembler_.type(SpvOpTypeVector, {of(ir::scalarType(type->scalar)), type->columns});
    case TypeKind::Matrix: return assembler_.type(SpvOpTypeMatrix, {of(ir::partType(type)), type->rows});
    case TypeKind::Array: return inArraysOf(type, of(type->withoutArrays()));
    case TypeKind::Struct: return declareStruct(*type->record, nullptr, type->record->name, !separatesInlineLayouts);
    case TypeKind::Object: return declareObject(type);
    case TypeKind::Error:
    case TypeKind::String: break;
  }
  internalError("SPIR-V has no type for " + ir::describe(type));
}

Id Types::declareScalar(ScalarKind kind) {
  if (kind == ScalarKind::Bool) return assembler_.type(SpvOpTypeBool);
  const uint32_t width = ir::bitWidth(kind);
  if (width == 16) assembler_.features.require(ir::isFloat(kind) ? SpvCapabilityFloat16 : SpvCapabilityInt16);
  if (width == 64) assembler_.features.require(ir::isFloat(kind) ? SpvCapabilityFloat64 : SpvCapabilityInt64);
  if (ir::isFloat(kind)) return assembler_.type(SpvOpTypeFloat, {width});
  return assembler_.type(SpvOpTypeInt, {width, ir::isSigned(kind) ? 1U : 0U});
}

Id Types::declareObject(const Type* type) {
  switch (type->object.kind) {
    case ir::ObjectKind::Sampler:
    case ir::ObjectKind::ComparisonSampler: return assembler_.type(SpvOpTypeSampler);
    case ir::ObjectKind::AccelerationStructure:
      if (!assembler_.features.has(SpvCapabilityRayTracingKHR)) assembler_.features.require(SpvCapabilityRayQueryKHR);
      return assembler_.type(SpvOpTypeAccelerationStructureKHR);
    case ir::ObjectKind::RayQuery:
      assembler_.features.require(SpvCapabilityRayQueryKHR);
      return assembler_.type(SpvOpTypeRayQueryKHR);
    case ir::ObjectKind::HitObjectSlot:
      return assembler_.type(static_cast<SpvOp>(assembler_.features.requireReordering().type));
    case ir::ObjectKind::BufferPointer: return of(ir::vectorType(ScalarKind::UInt, 2));
    case ir::ObjectKind::SpirvType: {
      WordList operands;
      for (const auto& [operandType, value, literal] : type->object.spirv->operands) {
        if (!value)
          operands.push_back(laysOutOperands(type) ? withInlineLayout(operandType) : of(operandType));
        else if (literal)
          operands.append(literalWords(ir::machineKind(operandType->scalar), {*value}));
        else
          operands.push_back(scalar(ir::machineKind(operandType->scalar), {*value}));
      }
      assembler_.features.noteInline("type", type->object.spirv->opcode);
      assembler_.features.require(capabilityOfInstruction(type->object.spirv->opcode));
      if (isPhysicalPointer(type)) assembler_.features.require(SpvCapabilityPhysicalStorageBufferAddresses);
      return assembler_.type(type->object.spirv->opcode, operands);
    }
    default: diagnostics_.fatal(assembler_.features.where, NoEquivalent, "a value of type '" + describe(type) + "'");
  }
}

Id Types::withInlineLayout(const Type* type) {
  if (!separatesInlineLayouts || !hasInlineLayout(type)) return of(type);
  if (type->isArray()) return inArraysOf(type, withInlineLayout(type->withoutArrays()));
  if (const Id known = inlineLaidOut_.lookup(type)) return known;
  const Id id = declareStruct(*type->record, nullptr, type->record->name, true);
  return inlineLaidOut_[type] = id;
}

Id Types::behind(const Type* holder, const Type* type) {
  const auto isIt = [&](const ir::SpirvTypeDefinition::Operand& each) { return each.type == type && !each.value; };
  const bool holdsIt = holder->is(ir::ObjectKind::SpirvType) && llvm::any_of(holder->object.spirv->operands, isIt);
  return holdsIt && laysOutOperands(holder) ? withInlineLayout(type) : of(type);
}

Id Types::declareStruct(const ir::Struct& record, const link::Layout* layout, const llvm::Twine& name,
                        bool inlineLayout) {
  constexpr size_t kMostMembers = 16383, kDeepestStruct = 255;
  if (record.fields.size() > kMostMembers) diagnostics_.fatal(record.range, PastLimit, kMostMembers, "members");

  WordList members;
  for (const auto& [i, field] : llvm::enumerate(record.fields))
    members.push_back(layout         ? inBuffer(*layout->members[i].layout)
                      : inlineLayout ? withInlineLayout(field.type)
                                     : of(field.type));
  unsigned depth = 1;
  for (const ir::Field& field : record.fields)
    if (const ir::Struct* inner = field.type->withoutArrays()->record)
      depth = std::max(depth, depths_.lookup(inner) + 1);
  // A buffer may put one more around it.
  if (depth + (layout ? 1 : 0) > kDeepestStruct)
    diagnostics_.fatal(record.range, PastLimit, kDeepestStruct, "levels of structs");
  depths_[&record] = depth;
  // Mesa cannot pass or return a struct without members.
  if (members.empty() && !layout) members.push_back(of(ir::uintType()));
  const Id id = assembler_.distinctType(SpvOpTypeStruct, members);
  assembler_.name(id, name);
  applyInlineSpirv(*record.annotations, id);
  for (uint32_t i = 0; i < record.fields.size(); ++i) {
    const ir::Field& field = record.fields[i];
    assembler_.nameMember(id, i, field.name);
    if (field.minPrecision) assembler_.decorateMember(id, i, SpvDecorationRelaxedPrecision);
    if (layout) placeMember(id, i, layout->members[i].offset, *layout->members[i].layout);
    // Those of a field with a semantic belong to the variable that it becomes.
    if (!field.annotations->semantic.empty() || !field.annotations->spirv) continue;
    declareFeatures(*field.annotations);
    for (const ir::SpirvDecoration& each : field.annotations->spirv->decorations) {
      // A buffer has placed the member already. What contradicts it is left in, for the validator to refuse.
      const bool isLeftOut =
          layout ? each.decoration == SpvDecorationOffset && each.literals == std::vector{layout->members[i].offset}
                 : isLayout(each) && !inlineLayout;
      // Libraries put aliasing on members, which DXC's optimiser turns into variables. Only a variable may have it.
      if (!isLeftOut && !isPointerAliasing(each)) decorate(each, id, i);
    }
  }
  return id;
}

void Types::placeMember(Id record, uint32_t member, uint32_t offset, const link::Layout& layout) {
  assembler_.decorateMember(record, member, SpvDecorationOffset, {offset});
  const link::Layout& matrix = layout.innermost();
  if (!matrix.type->isMatrix()) return;
  assembler_.decorateMember(record, member, SpvDecorationMatrixStride, {matrix.stride});
  // An HLSL row is a SPIR-V column.
  assembler_.decorateMember(record, member, matrix.rowMajor ? SpvDecorationColMajor : SpvDecorationRowMajor);
}

Id Types::inBuffer(const link::Layout& layout) {
  HLSL2X_ENSURE_STACK(inBuffer(layout));
  const Type* type = layout.type;
  if (!type->isArray() && !type->isStruct()) return of(type);
  if (const Id known = laidOut_.lookup(&layout)) return known;

  Id id = 0;
  if (type->isStruct()) {
    id = declareStruct(*type->record, &layout, type->record->name);
  } else {
    const Id element = inBuffer(*layout.element);
    id = type->length == 0 ? assembler_.distinctType(SpvOpTypeRuntimeArray, {element})
                           : assembler_.distinctType(SpvOpTypeArray, {element, u32(type->length)});
    assembler_.decorate(id, SpvDecorationArrayStride, {layout.stride});
  }
  laidOut_[&layout] = id;
  return id;
}

Id Types::block(const link::Layout& contents, const llvm::Twine& name) {
  if (contents.type->isStruct()) return *blocks_.insert(declareStruct(*contents.type->record, &contents, name)).first;
  const Id id = assembler_.distinctType(SpvOpTypeStruct, {inBuffer(contents)});
  assembler_.name(id, name);
  placeMember(id, 0, 0, contents);
  return id;
}

Id Types::inArraysOf(const Type* shape, Id element) {
  if (!shape->isArray()) return element;
  const Id inner = inArraysOf(shape->element, element);
  if (shape->length != 0) return assembler_.type(SpvOpTypeArray, {inner, u32(shape->length)});
  assembler_.features.require(SpvCapabilityRuntimeDescriptorArray);
  return assembler_.type(SpvOpTypeRuntimeArray, {inner});
}

Id Types::scalar(ScalarKind kind, ir::Scalar value) {
  Id& id = scalars_[{static_cast<unsigned>(kind), value.bits}];
  if (id != 0) return id;
  const Id type = of(ir::scalarType(kind));
  if (kind == ScalarKind::Bool)
    return id = assembler_.constant(value.bits ? SpvOpConstantTrue : SpvOpConstantFalse, type);
  return id = assembler_.constant(SpvOpConstant, type, literalWords(kind, value));
}

Id Types::number(const Type* type, double value) {
  const ir::Scalar leaf = ir::convertScalar(ir::Scalar::ofFloat(value), ScalarKind::Double, type->scalar);
  return constant(type, ir::Constant(type->components(), leaf));
}

Id Types::constant(const Type* type, llvm::ArrayRef<ir::Scalar> leaves) { return takeConstant(type, leaves); }

Id Types::takeConstant(const Type* type, llvm::ArrayRef<ir::Scalar>& leaves) {
  if (type->isScalar() || type->isEnum()) return scalar(ir::machineKind(type->scalar), takeFirst(leaves));
  if (ir::partCount(type) == 0) return zero(type);
  WordList parts;
  for (unsigned i = 0; i < ir::partCount(type); ++i) parts.push_back(takeConstant(ir::partType(type, i), leaves));
  return assembler_.constant(SpvOpConstantComposite, of(type), parts);
}

Id Types::zero(const Type* type) {
  if (type->isScalar() || type->isVector()) return number(type, 0);
  const auto isInline = [](const Type* part) { return part->is(ir::ObjectKind::SpirvType); };
  // Only some types have a null value.
  return assembler_.constant(ir::contains(type, isInline) ? SpvOpUndef : SpvOpConstantNull, of(type));
}

ir::Constant Types::evaluate(const ir::Expr* expr) {
  std::optional<ir::Constant> value = ir::evaluate(expr);
  if (!value) diagnostics_.fatal(expr->range, MustBeConstant);
  return std::move(*value);
}

void Types::declareAliasing(const Type* type, const ir::Annotations& annotations, Id id, SpvDecoration decoration) {
  if (!isPhysicalPointer(type->withoutArrays())) return;
  if (!annotations.spirv || llvm::none_of(annotations.spirv->decorations, isPointerAliasing))
    assembler_.decorate(id, decoration);
}

void Types::declareFeatures(const ir::Annotations& annotations) {
  if (!annotations.spirv) return;
  const ir::InlineSpirv& spirv = *annotations.spirv;
  Features& features = assembler_.features;
  features.hasInlineSpirv = true;
  if (spirv.opcode && spirv.instructionSet.empty()) features.noteInline("instruction", *spirv.opcode);
  if (spirv.storageClass) features.noteInline("storage class", *spirv.storageClass);
  for (const std::vector<uint32_t>& mode : spirv.executionModes) features.noteInline("execution mode", mode.front());
  for (const ir::SpirvDecoration& each : spirv.decorations) features.noteInline("decoration", each.decoration);
  for (const uint32_t capability : spirv.capabilities) {
    features.noteInline("capability", capability);
    features.declare(capability);
  }
  for (const llvm::StringRef extension : spirv.extensions) features.declareExtension(extension);
}

void Types::applyInlineSpirv(const ir::Annotations& annotations, Id target) {
  if (!annotations.spirv) return;
  declareFeatures(annotations);
  for (const ir::SpirvDecoration& decoration : annotations.spirv->decorations) decorate(decoration, target);
}

void Types::decorate(const ir::SpirvDecoration& decoration, Id target, std::optional<uint32_t> member) {
  if (decoration.decoration == SpvDecorationBuiltIn && !decoration.literals.empty())
    assembler_.features.require(capabilityOfBuiltIn(decoration.literals.front()));
  assembler_.features.require(capabilityOfDecoration(decoration.decoration));
  WordList operands{target};
  if (member) operands.push_back(*member);
  operands.push_back(decoration.decoration);
  llvm::append_range(operands, decoration.literals);
  for (const ir::Expr* id : decoration.ids) operands.push_back(constant(id->type, evaluate(id)));
  for (const llvm::StringRef text : decoration.strings) appendText(operands, text);

  if (!decoration.strings.empty()) {
    assembler_.features.requireExtension("SPV_GOOGLE_decorate_string", 14);
    assembler_.annotate(member ? SpvOpMemberDecorateString : SpvOpDecorateString, operands);
  } else if (decoration.ids.empty()) {
    assembler_.annotate(member ? SpvOpMemberDecorate : SpvOpDecorate, operands);
  } else if (member) {
    diagnostics_.report(decoration.ids.front()->range, NoEquivalent, "vk::ext_decorate_id on a member");
  } else {
    assembler_.annotate(SpvOpDecorateId, operands);
  }
}

}  // namespace hlsl2x::spirv
