// Globals other than resources, which are in resources.cpp.
#include "target/spirv/globals.h"

#include "support/internal_error.h"
#include "target/spirv/varyings.h"
#include "target/vulkan/implied_capabilities.h"
#include "target/vulkan/reordering.h"

namespace hlsl2x::spirv {

using ir::Storage;
using ir::Variable;

namespace {

bool isOpaque(const ir::Type* type) { return type->isObject() && !type->is(ir::ObjectKind::BufferPointer); }

/// A zero is not evaluated, since an array may have more elements than a constant can.
Id initialValueOf(Types& types, const Variable& variable) {
  if (variable.initialiser->is(ir::ExprKind::Zero)) return types.zero(variable.type);
  return types.constant(variable.type, types.evaluate(variable.initialiser));
}

}  // namespace

Globals::Globals(lower::Context& context, Assembler& assembler, Types& types, llvm::ArrayRef<VariableUse> uses,
                 ir::LayoutRule pointerRule)
    : context_(context),
      assembler_(assembler),
      types_(types),
      uses_(uses),
      pointerRule_(pointerRule),
      byVariable_(context.module.variableCount()) {
  for (const ir::EntryPoint* entry : context.module.entryPoints)
    for (const Variable* variable : entry->interface) stageOf_[variable] = entry->stage;
}

void Globals::beginStages(unsigned stages) {
  stages_ = stages;
  builtIns_.clear();
}

const Global& Globals::of(const Variable& variable) {
  const Global*& known = byVariable_[variable.id];
  if (!known) known = keep(declare(variable));
  return *known;
}

Global Globals::declare(const Variable& variable) {
  switch (variable.storage) {
    case Storage::Static: return declareStatic(variable);
    case Storage::Groupshared: return declarePlain(variable, SpvStorageClassWorkgroup);
    case Storage::Resource: return declareResource(variable);
    case Storage::SpecConstant: return declareSpecConstant(variable);
    case Storage::Input:
    case Storage::Output: return declareVarying(variable);
    case Storage::TaskPayload: return declarePlain(variable, SpvStorageClassTaskPayloadWorkgroupEXT);
    case Storage::RayPayload: return declarePlain(variable, SpvStorageClassRayPayloadKHR);
    case Storage::IncomingRayPayload: return declarePlain(variable, SpvStorageClassIncomingRayPayloadKHR);
    case Storage::CallableData: return declarePlain(variable, SpvStorageClassCallableDataKHR);
    case Storage::IncomingCallableData: return declarePlain(variable, SpvStorageClassIncomingCallableDataKHR);
    case Storage::HitAttribute: return declarePlain(variable, SpvStorageClassHitAttributeKHR);
    case Storage::HitObjectAttribute:
      return declarePlain(variable, assembler_.features.requireReordering().attributeStorage);
    case Storage::Local:
    case Storage::Parameter: break;
  }
  internalError("'" + variable.name + "' is used outside its scope");
}

Global Globals::declarePlain(const Variable& variable, uint32_t storage) {
  const Id type = types_.of(variable.type);
  Id initialiser = 0;
  if (storage == SpvStorageClassPrivate && variable.initialiser)
    initialiser = initialValueOf(types_, variable);
  else if (storage == SpvStorageClassPrivate && !ir::contains(variable.type, isOpaque))
    initialiser = types_.zero(variable.type);

  const Id id = assembler_.variable(storage, type, initialiser);
  assembler_.name(id, variable.name);
  if (variable.minPrecision) assembler_.decorate(id, SpvDecorationRelaxedPrecision);
  types_.declareAliasing(variable.type, *variable.annotations, id);
  types_.applyInlineSpirv(*variable.annotations, id);
  return {.id = id, .storage = storage};
}

Global Globals::declareStatic(const Variable& variable) {
  const ir::InlineSpirv* attributes = variable.annotations->spirv;
  if (attributes && attributes->builtinInput) {
    const Global input = builtIn(*attributes->builtinInput, variable.type);
    assembler_.name(input.id, variable.name);
    types_.applyInlineSpirv(*variable.annotations, input.id);
    return input;
  }
  if (attributes && attributes->builtinOutput) {
    const Global output = declarePlain(variable, SpvStorageClassOutput);
    assembler_.features.require(capabilityOfBuiltIn(*attributes->builtinOutput));
    assembler_.decorate(output.id, SpvDecorationBuiltIn, {*attributes->builtinOutput});
    return output;
  }
  if (attributes) return declarePlain(variable, attributes->storageClass.value_or(SpvStorageClassPrivate));
  if (!variable.initialiser || uses_[variable.id].written) return declarePlain(variable, SpvStorageClassPrivate);
  return {.id = initialValueOf(types_, variable), .inMemory = false};
}

Global Globals::declareSpecConstant(const Variable& variable) {
  const ir::ScalarKind kind = variable.type->scalar;
  const ir::Scalar value = variable.initialiser ? types_.evaluate(variable.initialiser).front() : ir::Scalar{0};
  const Id type = types_.of(variable.type);
  const Id id = assembler_.newId();
  if (kind == ir::ScalarKind::Bool)
    assembler_.add(assembler_.declarations, value.bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, {type, id});
  else
    assembler_.add(assembler_.declarations, SpvOpSpecConstant, {type, id}, literalWords(kind, value));
  assembler_.name(id, variable.name);
  assembler_.decorate(id, SpvDecorationSpecId, {variable.annotations->constantId.value_or(0)});
  return {.id = id, .inMemory = false};
}

Global Globals::declareVarying(const Variable& variable) {
  const uint32_t storage = variable.storage == Storage::Input ? SpvStorageClassInput : SpvStorageClassOutput;
  require16BitAccess(variable.type, SpvCapabilityStorageInputOutput16);
  const ir::Type* type = declaredType(context_.module, variable);
  const Id id = assembler_.variable(storage, types_.of(type));
  decorateVarying(assembler_, id, variable, stageOf_.lookup(&variable), context_.options);
  types_.applyInlineSpirv(*variable.annotations, id);
  return {.id = id, .storage = storage, .wrapped = type->isArray() && !variable.type->isArray()};
}

const Global& Globals::builtIn(uint32_t which, const ir::Type* type) {
  const Global*& known = builtIns_[{which, type}];
  if (known) return *known;
  const Id id = assembler_.variable(SpvStorageClassInput, types_.of(type));
  assembler_.features.require(capabilityOfBuiltIn(which));
  assembler_.decorate(id, SpvDecorationBuiltIn, {which});
  if (hasStage(ir::traits::Pixel) && ir::isInteger(type->withoutArrays()->scalar))
    assembler_.decorate(id, SpvDecorationFlat);
  if (isVolatileBuiltIn(which, stages_) && !context_.options.vulkan.vulkanMemoryModel)
    assembler_.decorate(id, SpvDecorationVolatile);
  return *(known = keep({.id = id, .storage = SpvStorageClassInput}));
}

const Global& Globals::tableOf(Id constant, const ir::Type* type) {
  const Global*& known = tables_[constant];
  if (!known) known = keep({.id = assembler_.variable(SpvStorageClassPrivate, types_.of(type), constant)});
  return *known;
}

const Global& Globals::addVariable(uint32_t storage, const ir::Type* type) {
  return *keep({.id = assembler_.variable(storage, types_.of(type)), .storage = storage});
}

void Globals::require16BitAccess(const ir::Type* type, uint32_t capability) {
  if (!context_.options.language.enable16BitTypes) return;
  if (ir::contains(type, [](const ir::Type* part) { return part->isNumeric() && ir::bitWidth(part->scalar) == 16; }))
    assembler_.features.require(capability);
}

}  // namespace hlsl2x::spirv
