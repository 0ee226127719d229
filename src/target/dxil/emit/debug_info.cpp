#include "target/dxil/emit/debug_info.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/InstIterator.h>

#include "ir/queries.h"
#include "support/platform/stack.h"
#include "target/dxil/emit/source_point.h"

namespace hlsl2x::dxil {
namespace {

using ir::ExprKind;
using llvm::DbgVariableRecord;
using llvm::DILocation;
using llvm::Value;
using DebugKind = debug::Type::Kind;

/// A constant table with more scalars is not listed at each declaration.
constexpr uint64_t kMaxListedConstants = 256;

const debug::Type& scalarOf(const debug::Type& type) { return type.element ? scalarOf(*type.element) : type; }

llvm::Type* storedType(const Value* slot) {
  if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(slot)) return local->getAllocatedType();
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(slot);
  return global ? global->getValueType() : nullptr;
}

}  // namespace

void SourcePoint::enter(SourceRange range) { debug_->enter(range); }
void SourcePoint::enter(const ir::Function& function) { debug_->enter(function); }
void SourcePoint::enter(SourceRange range, llvm::ArrayRef<ir::Stmt*> block) {
  debug_->enter(range, debug::firstWatched(block));
}
void SourcePoint::enter(SourceRange range, llvm::ArrayRef<ir::SwitchCase> cases) {
  debug_->enter(range, debug::firstWatched(cases));
}
void SourcePoint::leave() { debug_->leave(); }

DebugInfo::DebugInfo(CodeBuilder& code, TypeSlots& slots)
    : code_(code),
      slots_(slots),
      describesVariables_(code.program.context.options.debug.variables.value_or(true)),
      source_(code.program.context),
      builder_(code.program.module),
      types_(builder_, code.getContext(), source_.files().front()) {
  unit_ = builder_.createCompileUnit(
      llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C_plus_plus), types_.fileOf(source_.files().front()),
      debug::kProducer, code.program.context.options.dxil.optimise, "", 0, "",
      describesVariables_ ? llvm::DICompileUnit::FullDebug : llvm::DICompileUnit::LineTablesOnly);
}

void DebugInfo::push(const Point& point) {
  points_.push_back(point);
  code_.SetCurrentDebugLocation(point.location);
}

void DebugInfo::leave() {
  const Point left = points_.back();
  points_.pop_back();
  if (left.wrapperGoesOnAt && !points_.back().wrapperGoesOnAt)
    for (Point& point : points_) point = {point.scope, nullptr, left.wrapperGoesOnAt, point.function, true};
  code_.SetCurrentDebugLocation(points_.empty() ? nullptr : points_.back().location);
}

DILocation* DebugInfo::locationIn(const Point& point, const debug::Spot& spot) {
  llvm::DILocalScope* scope = point.scope;
  // A location has no file but its scope's.
  if (llvm::DIFile* file = types_.fileOf(*spot.file); file != scope->getFile())
    scope = builder_.createLexicalBlockFile(scope, file);
  return DILocation::get(code_.getContext(), spot.line, spot.column, scope, point.inlinedAt);
}

void DebugInfo::enter(SourceRange range) {
  Point point = points_.empty() ? Point() : points_.back();
  if (point.scope && !point.isHidden)
    if (const debug::Spot spot = source_.spotOf(range.begin)) point.location = locationIn(point, spot);
  push(point);
}

void DebugInfo::enter(SourceRange range, const ir::Variable* firstWatched) {
  Point point = points_.empty() ? Point() : points_.back();
  if (firstWatched && point.scope && !point.isHidden && describesVariables_) {
    const debug::Spot spot = source_.spotOf(range.begin ? range.begin : firstWatched->range.begin);
    llvm::DILocalScope*& block = blocks_[{point.scope, firstWatched}];
    if (!block) block = builder_.createLexicalBlock(point.scope, types_.fileOf(*spot.file), spot.line, spot.column);
    point.scope = block;
    point.location = locationIn(point, spot);
  }
  push(point);
}

llvm::DISubprogram* DebugInfo::newSubprogram(const ir::Function& function) {
  const ir::Function& declared = *function.declared;
  llvm::SmallVector<llvm::Metadata*, 4> signature;
  if (describesVariables_) {
    signature.push_back(declared.result->isVoid() ? nullptr : types_.of(source_.typeOf(declared.result, nullptr)));
    for (const ir::Variable* parameter : declared.parameters)
      signature.push_back(types_.of(source_.typeOf(parameter->type, nullptr)));
  }
  const debug::Spot spot = source_.spotOf(declared.range.begin);
  llvm::DIFile* file = types_.fileOf(*spot.file);
  return builder_.createFunction(
      file, declared.name, "", file, spot.line, builder_.createSubroutineType(builder_.getOrCreateTypeArray(signature)),
      source_.spotOf(declared.braces.begin).line, llvm::DINode::FlagPrototyped, llvm::DISubprogram::SPFlagDefinition);
}

void DebugInfo::enter(const ir::Function& function) {
  llvm::Function* emitted = code_.GetInsertBlock()->getParent();
  const bool isOutermost = outermost_.try_emplace(emitted, function.declared).second;
  Point point = isOutermost || points_.empty() ? Point() : points_.back();
  // A wrapper and the entry point that it calls are one function to the user.
  const bool isWrapped = function.declared == point.function;
  if (!function.declared || (!isOutermost && (!point.scope || isWrapped))) {
    if (function.declared && point.scope && !point.inlinedAt)
      point.wrapperGoesOnAt = locationIn(point, source_.spotOf(function.declared->braces.end));
    point.isHidden = !function.declared && !debug::isPrologue(function, code_.tree());
    return push(point);
  }
  if (isOutermost) {
    emitted->setSubprogram(newSubprogram(function));
    point.scope = emitted->getSubprogram();
  } else {
    llvm::DISubprogram*& subprogram = inlined_[function.declared];
    if (!subprogram) subprogram = newSubprogram(function);
    // Distinct, so that two calls from one place are two frames.
    const DILocation& call = *point.location;
    point.inlinedAt = DILocation::getDistinct(code_.getContext(), call.getLine(), call.getColumn(), call.getScope(),
                                              call.getInlinedAt());
    point.scope = subprogram;
  }
  point.function = function.declared;
  point.isHidden = false;
  point.location = locationIn(point, source_.spotOf(function.declared->range.begin));
  push(point);
}

void DebugInfo::describe(const ir::Variable& variable, const Place& place) {
  if (!describesVariables_ || !debug::isWatched(variable) || points_.empty()) return;
  if (variable.isGlobal()) return describeGlobal(variable, place);
  const Point& point = points_.back();
  const debug::Type& type = source_.typeOf(variable);
  if (!point.scope || point.isHidden || type.size == 0) return;
  const debug::Spot spot = source_.spotOf(variable.declared->range.begin);
  llvm::DIFile* file = types_.fileOf(*spot.file);
  const llvm::StringRef name = variable.declared->name;
  const unsigned argument = debug::argumentNumber(variable, *point.function);
  llvm::DILocalVariable* described =
      argument != 0 ? builder_.createParameterVariable(point.scope->getSubprogram(), name, argument, file, spot.line,
                                                       types_.of(type))
                    : builder_.createAutoVariable(point.scope, name, file, spot.line, types_.of(type));
  locate({described, spot ? locationIn(point, spot) : point.location, &type}, place, variable);
}

/// A static that has become a local of the entry point is named as DXC names it, which is how PIX knows it.
void DebugInfo::describeGlobal(const ir::Variable& variable, const Place& place) {
  const debug::Type& type = source_.typeOf(variable);
  const ir::Variable& declared = *variable.declared;
  if (type.size == 0) return;
  if (globals_.insert(&variable).second) {
    const bool isWhole = place.kind == Place::Kind::Memory && place.slots.size() == 1;
    addGlobal(declared.name, declared.range, type,
              isWhole ? llvm::dyn_cast<llvm::GlobalVariable>(place.slots.front()) : nullptr,
              variable.storage == ir::Storage::Static);
  }
  const Point outermost{code_.GetInsertBlock()->getParent()->getSubprogram()};
  if (!outermost.scope || place.kind != Place::Kind::Memory || llvm::all_of(place.slots, llvm::IsaPred<llvm::Constant>))
    return;
  const debug::Spot spot = source_.spotOf(declared.range.begin);
  locate({builder_.createAutoVariable(outermost.scope, "global." + declared.name.str(), types_.fileOf(*spot.file),
                                      spot.line, types_.of(type)),
          locationIn(outermost, spot), &type},
         place, variable);
}

void DebugInfo::addGlobal(llvm::StringRef name, SourceRange range, const debug::Type& type,
                          llvm::GlobalVariable* storage, bool isStatic) {
  const debug::Spot spot = source_.spotOf(range.begin);
  llvm::DIGlobalVariableExpression* described = builder_.createGlobalVariableExpression(
      unit_, name, "", types_.fileOf(*spot.file), spot.line, types_.of(type), isStatic);
  if (storage) storage->addDebugInfo(described);
}

/// The members of a cbuffer are globals to the user.
void DebugInfo::describeResources() {
  for (const ir::Variable* global : code_.tree().globals) {
    const ir::Variable* declared = global->declared;
    if (global->storage != ir::Storage::Resource || !declared) continue;
    const ir::Type* contents = declared->type->isObject() ? declared->type->element : nullptr;
    if (!contents || !contents->isStruct() || !contents->record->annotations->block) {
      addGlobal(declared->name, declared->range, source_.typeOf(declared->type, nullptr), nullptr, false);
      continue;
    }
    for (const ir::Field& field : contents->record->fields)
      addGlobal(field.name, field.range, source_.typeOf(field.type, nullptr), nullptr, false);
  }
}

void DebugInfo::locate(const Watch& watch, const Place& place, const ir::Variable& variable) {
  placeless_.erase(&variable);
  const bool hasSlots = place.kind == Place::Kind::Values || place.kind == Place::Kind::Memory;
  if (!hasSlots || place.inArray || place.offset.variable) {
    placeless_[&variable] = watch;
    return;
  }
  Scalars chosen;
  if (place.type->isNumeric())
    for (const uint32_t position : place.positions()) chosen.push_back(place.slots[position]);
  ScalarList slots = place.type->isNumeric() ? ScalarList(chosen) : place.slots;
  if (place.kind == Place::Kind::Values) return addScalars(watch, *watch.type, 0, slots);
  addSlots(watch, place.type, *watch.type, 0, slots, false);
}

/// Takes the type's scalars off the front of `values`.
void DebugInfo::addScalars(const Watch& watch, const debug::Type& type, uint64_t offset, ScalarList& values) {
  if (type.size == 0 || values.empty()) return;
  if (type.kind == DebugKind::Scalar) return addValue(watch, offset, type.size, values.consume_front());
  if (type.kind == DebugKind::Opaque) values.consume_front();
  for (const debug::Type::Member& member : type.members)
    addScalars(watch, *member.type, offset + member.offset, values);
  for (uint32_t i = 0; i < type.count; ++i) addScalars(watch, *type.element, offset + i * type.element->size, values);
}

/// Follows TypeSlots::slotTypes.
void DebugInfo::addSlots(const Watch& watch, const ir::Type* held, const debug::Type& type, uint64_t offset,
                         ScalarList slots, bool inArray) {
  if (type.size == 0 || type.kind == DebugKind::Opaque) return;
  if (held->isArray()) return addSlots(watch, held->element, *type.element, offset, slots, true);
  if (!held->isStruct()) {
    const debug::Type& scalar = scalarOf(type);
    for (const auto [index, slot] : llvm::enumerate(slots)) addSlot(watch, scalar, offset + index * scalar.size, slot);
    return;
  }
  const SlotForm form = memoryForm(inArray);
  for (const auto [field, member, start] :
       llvm::zip(held->record->fields, type.members, slots_.infoOf(held).fieldStarts))
    addSlots(watch, field.type, *member.type, offset + member.offset,
             slots.slice(start[form], slots_.infoOf(field.type).slots[form]), inArray);
}

void DebugInfo::addSlot(const Watch& watch, const debug::Type& scalar, uint64_t offset, Value* slot) {
  const llvm::Type* stored = storedType(slot);
  if (!stored) return;
  const uint64_t count = stored->isArrayTy() ? stored->getArrayNumElements() : 1;
  if (llvm::isa<llvm::AllocaInst>(slot))
    return add(DbgVariableRecord::createDVRDeclare(
        slot, watch.variable, pieceOf(*watch.variable, offset, count * scalar.size), watch.location));
  auto* global = llvm::cast<llvm::GlobalVariable>(slot);
  if (!global->isConstant() || count > kMaxListedConstants) return;
  if (!stored->isArrayTy()) return addValue(watch, offset, scalar.size, global->getInitializer());
  const llvm::SmallVector<Dimension, 3> dimensions = dimensionsAt(watch.variable->getType(), offset);
  for (uint64_t i = 0; i < count; ++i)
    addValue(watch, offset + distanceOf(dimensions, i), scalar.size, global->getInitializer()->getAggregateElement(i));
}

void DebugInfo::addValue(const Watch& watch, uint64_t offset, uint64_t size, Value* value) {
  add(DbgVariableRecord::createDbgVariableRecord(value, watch.variable, pieceOf(*watch.variable, offset, size),
                                                 watch.location));
}

void DebugInfo::add(DbgVariableRecord* record) {
  code_.GetInsertBlock()->insertDbgRecordBefore(record, code_.GetInsertPoint());
}

std::optional<std::pair<const debug::Type*, uint64_t>> DebugInfo::partOf(const ir::Expr& expr,
                                                                         const Watch& watch) const {
  HLSL2X_ENSURE_STACK(partOf(expr, watch));
  if (expr.is(ExprKind::Variable)) return std::pair(watch.type, uint64_t{0});
  const bool isElement = expr.is(ExprKind::Index) && expr.operand(1)->is(ExprKind::Literal);
  const auto whole = isElement || expr.is(ExprKind::Member) ? partOf(*expr.operand(0), watch) : std::nullopt;
  if (!whole) return std::nullopt;
  const auto [type, offset] = *whole;
  if (!isElement) return std::pair(type->members[expr.field].type, offset + type->members[expr.field].offset);
  const uint64_t index = expr.operand(1)->value.bits;
  if (index >= type->count) return std::nullopt;
  return std::pair(type->element, offset + index * type->element->size);
}

void DebugInfo::noteValue(const ir::Expr& expr, ScalarList values) {
  if (placeless_.empty()) return;
  const bool isUpdate = expr.is(ExprKind::Assign) || (ir::isIncrement(&expr) && !ir::isPostfix(&expr));
  const ir::Expr& place = isUpdate ? *expr.operand(0) : expr;
  const auto found = placeless_.find(ir::rootVariable(&place));
  if (found == placeless_.end()) return;
  const Watch& watch = found->second;
  const bool isSwizzle = place.is(ExprKind::Swizzle);
  const auto part = partOf(isSwizzle ? *place.operand(0) : place, watch);
  if (!part) return;
  const auto [type, offset] = *part;
  if (!isSwizzle) return addScalars(watch, *type, offset, values);
  const uint64_t width = scalarOf(*type).size;
  for (const auto [component, value] : llvm::zip(place.components, values))
    addValue(watch, offset + component * width, width, value);
}

void DebugInfo::finish() {
  if (describesVariables_) describeResources();
  llvm::Module& module = code_.program.module;
  for (llvm::Function& function : module) {
    if (!function.getSubprogram()) continue;
    const ir::Function& declared = *outermost_.at(&function);
    const Point outermost{function.getSubprogram()};
    DILocation* start = locationIn(outermost, source_.spotOf(declared.range.begin));
    DILocation* end = declared.braces.end ? locationIn(outermost, source_.spotOf(declared.braces.end)) : start;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (llvm::isa<llvm::ReturnInst>(instruction))
        instruction.setDebugLoc(end);
      else if (!instruction.getDebugLoc() && !llvm::isa<llvm::AllocaInst>(instruction))
        instruction.setDebugLoc(start);
    }
  }
  builder_.finalize();
  module.addModuleFlag(llvm::Module::Warning, "Dwarf Version", 4);
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
}

}  // namespace hlsl2x::dxil
