#include "target/msl/program.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "link/bindings.h"
#include "link/entry_signature.h"
#include "lower/buffers/lower_buffer_layout.h"

namespace hlsl2x::msl {
namespace {

HLSL2X_ERROR(kNotInMetal, "metal-unsupported", "Metal has no {0}");
HLSL2X_ERROR(kNeedsVersion, "metal-version", "MSL {1} is needed for {0}, and the options ask for {2}");

}  // namespace

bool Program::passes(llvm::function_ref<void()> checks) {
  const unsigned before = version;
  passesSoFar_ = true;
  checks();
  version = before;
  return *std::exchange(passesSoFar_, std::nullopt);
}

bool Program::isNew(const std::string& feature) {
  if (passesSoFar_) return *passesSoFar_ = false;
  if (llvm::is_contained(reported_, feature)) return false;
  reported_.push_back(feature);
  return true;
}

void Program::needVersion(unsigned needed, SourceRange range, const llvm::Twine& feature) {
  version = std::max(version, needed);
  const unsigned allowed = context.options.metal.version;
  if (needed > allowed && isNew(feature.str()))
    context.diagnostics.report(range, kNeedsVersion, feature.str(), versionName(needed), versionName(allowed));
}

void Program::refuse(SourceRange range, const llvm::Twine& feature) {
  if (isNew(feature.str())) context.diagnostics.report(range, kNotInMetal, feature.str());
}

bool Program::hasThreadgroups() const { return link::hasThreadGroup(entry.stage) || entry.stage == Stage::Hull; }

ir::Variable* Program::builtin(const llvm::Twine& attribute, llvm::StringRef name, const ir::Type* type) {
  std::string text = attribute.str();
  for (const auto& [variable, known] : builtins)
    if (known == text && variable->type == type) return variable;
  ir::Variable* variable = context.module.addVariable(name, type, ir::Storage::Input);
  variable->generated = true;
  variable->varying = context.module.arena.make<ir::Varying>();
  builtins[variable] = std::move(text);
  return variable;
}

const StageStruct* Program::stageStructOf(const ir::Struct* record) const {
  for (const StageStruct* candidate : {&input, &controlPoint, &output, &primitive})
    if (candidate->record == record) return candidate;
  return nullptr;
}

bool Program::isChecked(const ir::Expr* element) const {
  return element != nullptr && checkedBuffers.contains(ir::rootVariable(element));
}

bool Program::isPacked(const ir::Expr* place) const {
  const bool isBools = place->type->isNumeric() && place->type->scalar == ir::ScalarKind::Bool;
  if (!isBools && (!place->type->isVector() || place->is(ir::ExprKind::Swizzle))) return false;
  const ir::Expr* whole = place;
  while (whole->is(ir::ExprKind::Index) || whole->is(ir::ExprKind::Swizzle)) whole = whole->operand(0);
  if (whole->is(ir::ExprKind::Variable) && packedVariables.contains(whole->variable)) return true;
  if (!isBools) return lower::isPackedVector(place);
  return whole->is(ir::ExprKind::Member) && whole->operand(0)->type->record->fields[whole->field].packed;
}

const ArgumentBuffer* Program::holderOf(const ir::Variable& resource) const {
  if (!resource.binding->inArgumentBuffer) return nullptr;
  const ArgumentBuffer& buffer = argumentBuffers.at(resource.binding->slot.set);
  return buffer.name != nullptr ? &buffer : nullptr;
}

std::string versionName(unsigned version) { return std::to_string(version / 10) + "." + std::to_string(version % 10); }

bool isBlock(const ir::Type* type) {
  return type->is(ir::ObjectKind::ConstantBuffer) || type->is(ir::ObjectKind::TextureBuffer);
}

bool isSampler(const ir::Type* type) {
  type = type->withoutArrays();
  return type->is(ir::ObjectKind::Sampler) || type->is(ir::ObjectKind::ComparisonSampler);
}

bool isBuffer(const ir::Type* type) { return !isSampler(type) && !type->withoutArrays()->is(ir::ObjectKind::Texture); }

const ir::Type* linearType(ir::Module& module, const ir::Type* array) {
  return module.arrayType(array->withoutArrays(), link::descriptorCount(array));
}

bool isDescriptorTable(const ir::Type* type) {
  constexpr uint32_t kMostDirectTextures = 64, kMostDirectSamplers = 16;
  if (!type->isArray() || !type->element->isResource()) return false;
  return isBuffer(type) || type->length == 0 ||
         type->length > (isSampler(type) ? kMostDirectSamplers : kMostDirectTextures);
}

bool isProgramConstant(const ir::Variable& variable) {
  return variable.storage == ir::Storage::SpecConstant || (variable.storage == ir::Storage::Static && variable.isConst);
}

Table tableOf(const ir::Type* type) {
  if (isBuffer(type) || isDescriptorTable(type)) return kBuffers;
  return isSampler(type) ? kSamplers : kTextures;
}

}  // namespace hlsl2x::msl
