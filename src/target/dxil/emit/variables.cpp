#include "target/dxil/emit/variables.h"

#include "ir/fold.h"
#include "ir/queries.h"
#include "support/internal_error.h"
#include "target/dxil/emit/debug_info.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::Storage;
using ir::SystemValue;
using llvm::Constant;
using llvm::Value;
using Kind = Place::Kind;

/// A static array up to this length becomes a local, which the optimiser can split into registers.
constexpr uint64_t kMaxLocalisedLength = 64;

}  // namespace

Variables::Variables(CodeBuilder& code, TypeSlots& types, Places& places, StageIo& stage)
    : code_(code), types_(types), places_(places), stage_(stage) {
  ir::Module& tree = code.tree();
  for (const ir::Function* function : tree.functions) written_.insert_range(ir::writtenVariables(function->body));
  if (!tree.hasIntrinsic(ir::Family::Atomic)) return;
  ir::forEachExpr(tree, [&](ir::Expr*& expr) {
    if (expr->is(ir::ExprKind::Intrinsic) && ir::isAtomic(expr->intrinsic) && ir::isFloat(expr->type->scalar))
      hasFloatAtomics_.insert(ir::rootVariable(expr->operand(0)));
  });
}

Place Variables::declare(const ir::Variable& variable) {
  Place own = places_.allocate(variable.type, variable.name, true);
  own.isPrecise = variable.annotations->precise;
  return ofFunction_[&variable] = own;
}

/// A variable that is never assigned needs no memory: it is its first value.
void Variables::bind(const ir::Variable& variable, const Place& value, bool mayAlias) {
  const bool isPrecise = variable.annotations->precise;
  if (!written_.contains(&variable) && !isPrecise && !types_.infoOf(variable.type).hasPreciseField) {
    const Place bound = mayAlias ? value : places_.stabilise(value);
    ofFunction_[&variable] = bound;
    return;
  }
  Place own = places_.allocate(variable.type, variable.name);
  own.isPrecise = isPrecise;
  places_.copy(own, value);
  ofFunction_[&variable] = own;
}

void Variables::show(const ir::Variable& variable) {
  if (code_.debug) code_.debug->describe(variable, variablePlace(variable));
}

Place Variables::variablePlace(const ir::Variable& variable) {
  if (const auto found = ofFunction_.find(&variable); found != ofFunction_.end()) return found->second;
  require(variable.isGlobal(), "a local is used before it is declared");
  if (const auto found = ofModule_.find(&variable); found != ofModule_.end()) return found->second;
  const CodeBuilder::InPrologue inPrologue(code_);
  Place result;
  switch (variable.storage) {
    case Storage::Static:
    case Storage::SpecConstant: result = staticPlace(variable); break;
    case Storage::Groupshared: result = groupSharedPlace(variable); break;
    case Storage::Input:
    case Storage::Output: result = varyingPlace(variable); break;
    case Storage::Resource: code_.refuse(diag::Unsupported, "a value of type '" + describe(variable.type) + "'");
    default: result = recordPlace(variable); break;
  }
  result.isPrecise = variable.annotations->precise;
  const bool isShared = result.kind != Kind::Varying && llvm::all_of(result.slots, llvm::IsaPred<Constant>);
  if (code_.debug) code_.debug->describe(variable, result);
  return (isShared ? ofModule_ : ofFunction_)[&variable] = result;
}

Place Variables::staticPlace(const ir::Variable& variable) {
  Scalars values;
  if (variable.initialiser && !variable.initialiser->is(ir::ExprKind::Zero)) {
    code_.charge(types_.infoOf(variable.type).scalars());
    const std::optional<ir::Constant> known = ir::evaluate(variable.initialiser);
    require(known.has_value(), "a global's initialiser is not constant");
    types_.forEachLeaf(variable.type, [&](const ir::Type* leaf) {
      values.push_back(code_.constant(leaf->scalar, (*known)[values.size()]));
    });
  }
  if (!written_.contains(&variable) && !variable.type->withoutArrays()->isObject())
    return values.empty() ? places_.zero(variable.type) : places_.stabilise(places_.placeOf(variable.type, values));

  const bool isShared = code_.program.entries.back().sharesStatics && !variable.type->withoutArrays()->isRayState();
  Scalars slots;
  for (Constant* contents : types_.slotConstants(variable.type, values)) {
    auto* array = llvm::dyn_cast<llvm::ArrayType>(contents->getType());
    if (code_.calls == Calls::Kept || isShared || (array && array->getNumElements() > kMaxLocalisedLength)) {
      slots.push_back(code_.newGlobal(contents, variable.name));
      continue;
    }
    slots.push_back(code_.newLocal(contents->getType(), variable.name));
    if (!array) code_.CreateStore(contents, slots.back());
    for (unsigned i = 0; array && i < array->getNumElements(); ++i)
      code_.CreateStore(contents->getAggregateElement(i), code_.CreateConstGEP2_32(array, slots.back(), 0, i));
  }
  return places_.memory(variable.type, slots);
}

/// Even a vector is an array here: choosing a component by reading and writing all would race with other threads.
Place Variables::groupSharedPlace(const ir::Variable& variable) {
  llvm::SmallVector<llvm::Type*, 4> types;
  types_.slotTypes(variable.type, 1, true, types);
  Scalars slots;
  for (llvm::Type* type : types) {
    // Atomic instructions take only integers.
    if (hasFloatAtomics_.contains(&variable) && type->isArrayTy() && type->getArrayElementType()->isFloatTy())
      type = llvm::ArrayType::get(code_.getInt32Ty(), type->getArrayNumElements());
    slots.push_back(code_.newGlobal(llvm::UndefValue::get(type), variable.name, kGroupSharedSpace));
  }
  return places_.memory(variable.type, slots, true);
}

Place Variables::varyingPlace(const ir::Variable& variable) {
  const bool isInput = variable.storage == ir::Storage::Input;
  if (!code_.shader().signatures.ids.contains(&variable)) {
    if (isInput) return places_.placeOf(variable.type, stage_.systemValue(variable));
    if (variable.varying->systemValue != SystemValue::PrimitiveIndices)
      code_.program.context.diagnostics.fatal(variable.range, diag::Unsupported, "this output");
  }
  Place result;
  result.kind = Place::Kind::Varying;
  result.variable = &variable;
  result.isImmutable = isInput;
  result.rowMajor = variable.varying->rowMajor;
  places_.enter(result, variable.type);
  return result;
}

Place Variables::recordPlace(const ir::Variable& variable) {
  const bool isTaskPayload = variable.storage == Storage::TaskPayload;
  const bool isParameter = variable.storage == Storage::IncomingCallableData;
  llvm::Type* stored = isParameter ? types_.linkedType(variable.type) : types_.payloadType(variable);
  if (!isTaskPayload && code_.calls == Calls::Inlined) return places_.argumentMemory(variable.type);
  const bool isReceived = isTaskPayload && code_.shader().stage() == Stage::Mesh;
  Value* start =
      isReceived ? code_.operation(Op::GetMeshPayload, {}, stored)
                 : code_.newGlobal(llvm::UndefValue::get(stored), variable.name, isTaskPayload ? kGroupSharedSpace : 0);
  Place result = places_.record(variable.type, stored, start);
  result.isImmutable = isReceived;
  return result;
}

}  // namespace hlsl2x::dxil
