#include "lower/bounds/check_bounds.h"

#include <map>
#include <vector>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/fold.h"
#include "ir/footprint.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/analysis/effects.h"
#include "lower/analysis/integer_ranges.h"
#include "lower/bounds/resource_access.h"
#include "lower/buffers/buffer_elements.h"
#include "lower/rewrites.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;
using Role = ResourceAccess::Role;

/// Whether an index is short enough to be written twice, and no write to a resource, nor another thread, can change it.
bool isRepeatable(const Expr* expr, int& budget) {
  const bool isPlain = expr->is(ExprKind::Literal) || expr->is(ExprKind::Variable) || expr->is(ExprKind::Binary) ||
                       expr->is(ExprKind::Convert) || expr->is(Intrinsic::NonUniformIndex) ||
                       (isAccess(expr) && (!accessedBuffer(expr) || isReadOnly(expr)));
  return isPlain && addressSpaceOf(expr) != AddressSpace::Groupshared && --budget >= 0 &&
         llvm::all_of(expr->operands, [&](const Expr* operand) { return isRepeatable(operand, budget); });
}

/// For the kinds of node that a test of bounds is made of.
bool areSame(const Expr* a, const Expr* b) {
  HLSL2X_ENSURE_STACK(areSame(a, b));
  if (a->kind != b->kind || a->type != b->type || !llvm::equal(a->operands, b->operands, areSame)) return false;
  switch (a->kind) {
    case ExprKind::Literal: return a->value == b->value;
    case ExprKind::Variable: return a->variable == b->variable;
    case ExprKind::Member: return a->field == b->field;
    case ExprKind::Swizzle: return a->components == b->components;
    case ExprKind::Binary: return a->binary == b->binary;
    case ExprKind::Intrinsic: return a->intrinsic == b->intrinsic;
    default: return a->is(ExprKind::Index) || a->is(ExprKind::Contents) || a->is(ExprKind::Convert);
  }
}

/// Whether a part must be read where it is, and not from a copy of `whole`. To index a large copy at run time would
/// put it in scratch memory, and no target says that the copy of a struct is coherent.
bool needsReadInPlace(const Expr* part, const Expr* whole) {
  if (part != whole && rootVariable(whole)->annotations->globallyCoherent) return true;
  for (; part != whole; part = part->operand(0))
    if (part->is(ExprKind::Index) && !evaluateInteger(part->operand(1))) return isTable(whole->type);
  return false;
}

/// Whether the destination is in a buffer, behind statements that an earlier pass has put in its chain of accesses.
bool hidesBuffer(const Expr* place) {
  HLSL2X_ENSURE_STACK(hidesBuffer(place));
  if (accessedBuffer(place) != nullptr) return false;
  const Expr* root = accessRoot(place);
  if (!root->is(ExprKind::Sequence) && !root->is(BinaryOp::Comma)) return false;
  return accessedBuffer(root->operands.back()) != nullptr || hidesBuffer(root->operands.back());
}

bool isPlainAssignment(const Expr* write) { return write->is(ExprKind::Assign) && write->binary == BinaryOp::None; }

llvm::MutableArrayRef<Expr*> valuesOf(Expr* write) {
  return write->is(Intrinsic::TexelStore) ? llvm::MutableArrayRef(write->operand(Tex::Value))
                                          : write->operands.drop_front();
}

/// `lights_at` for an array in a constant buffer, and otherwise `lights_load`, `lights_store` or `lights_size`.
std::string functionName(const Expr* use, const ResourceAccess& access) {
  const Expr* last = access.tested.back();
  if (last->is(ExprKind::Index) && !isElement(last)) return (suggestName(last) + "_at").str();
  return (rootVariable(access.resource)->name + (use->is(Intrinsic::TextureSize)       ? "_size"
                                                 : isWrite(use) || use->type->isVoid() ? "_store"
                                                                                       : "_load"))
      .str();
}

class BoundsChecker {
 public:
  BoundsChecker(Module& module, const BoundsOptions& options) : module_(module), b_(module), options_(options) {}

  void run() {
    const size_t count = module_.functions.size();
    for (size_t index = 0; index < count; ++index) {
      Function& function = *module_.functions[index];
      function_ = &function;
      ranges_.reset();
      guards_.clear();
      visit(function.body);
      if (guards_.size() > 1) forEachBlock(function.body, [&](Block& block) { joinGuards(block); });
    }
    // Callees come first.
    std::ranges::rotate(module_.functions, module_.functions.begin() + static_cast<ptrdiff_t>(count));
  }

 private:
  void visit(const Block& block) {
    forEachRootExpr(block, [&](Expr*& root, bool used) { visit(root, used); });
  }

  void visit(Expr*& expr, bool used) {
    HLSL2X_ENSURE_STACK(visit(expr, used));
    if (expr->is(ExprKind::Sequence)) visit(*expr->statements);
    if (expr->operands.empty()) return;
    if (isWrite(expr)) return visitWrite(expr, used);
    if (isAccess(expr)) {
      visitIndices(expr);
      if (std::optional<ResourceAccess> access = accessOf(expr)) checkRead(expr, *access);
      return;
    }
    const bool mayWrite = expr->is(ExprKind::Call) || expr->is(ExprKind::Intrinsic);
    for (unsigned index = 0; index < expr->operands.size(); ++index) {
      if (mayWrite && writesOperand(expr, index))
        visitIndices(expr->operand(index));
      else
        visit(expr->operand(index), !expr->is(BinaryOp::Comma) || (used && index != 0));
    }
    if (expr->is(Intrinsic::TexelLoad) || expr->is(Intrinsic::TexelStore) || expr->is(Intrinsic::TextureSize))
      visitTextureOperation(expr);
  }

  void visitIndices(Expr*& place) {
    HLSL2X_ENSURE_STACK(visitIndices(place));
    if (!isAccess(place)) {
      if (!place->is(ExprKind::Variable)) visit(place, true);
      return;
    }
    if (place->operand(0)->type->is(ObjectKind::BufferPointer))
      visit(place->operand(0), true);
    else
      visitIndices(place->operand(0));
    for (Expr*& index : place->operands.drop_front()) visit(index, true);
  }

  void visitTextureOperation(Expr*& use) {
    std::optional<ResourceAccess> access = accessOfTexture(use, options_);
    if (!access) return;
    b_.at(use);
    if (use->is(Intrinsic::TexelLoad) && use->given(Tex::Status))
      use = guardWithStatus(use, *access);
    else if (options_.makesFunctions)
      use = callFunction(use, *access);
    else
      use = use->type->isVoid() ? guardWrite(use, *access, false) : guardRead(use, *access);
  }

  void visitWrite(Expr*& write, bool used) {
    HLSL2X_ENSURE_STACK(visitWrite(write, used));
    if (hidesBuffer(write->operand(0))) {
      Block setup;
      if (write->is(ExprKind::Assign)) write->operand(1) = b_.at(write).save(setup, write->operand(1));
      write->operand(0) = b_.at(write).pinPlace(setup, write->operand(0));
      visit(setup);
      visitWrite(write, used);
      write = b_.sequence(std::move(setup), write);
      return;
    }
    // Out of range, an update still gives what it computes from zero.
    if (used && !write->is(ExprKind::Intrinsic) && !isPlainAssignment(write) && accessOf(write->operand(0))) {
      write = expandUpdate(b_, write, used, [](Expr*&) {});
      return visit(write, used);
    }
    visitIndices(write->operand(0));
    for (Expr*& value : valuesOf(write)) visit(value, true);
    if (std::optional<ResourceAccess> access = accessOf(write->operand(0))) write = checkWrite(write, *access, used);
  }

  std::optional<ResourceAccess> accessOf(Expr* place) {
    if (place->is(ExprKind::Texel)) return accessOfTexture(place, options_);
    return accessOfPlace(place, options_, [&](const Expr* index, uint32_t count) {
      if (const std::optional<int64_t> known = evaluateInteger(index)) return *known >= 0 && *known < count;
      if (!ranges_) ranges_.emplace(*function_);
      const IntegerRange range = ranges_->of(index);
      return range.least >= 0 && range.most < count;
    });
  }

  void checkRead(Expr*& read, ResourceAccess& access) {
    b_.at(read);
    Expr* whole = access.tested.back();
    const bool isInPlace = needsReadInPlace(read, whole);
    if (options_.testsElements && !isInPlace && !isReinterpreted(whole)) return;
    if (!options_.makesFunctions || isInPlace) {
      read = options_.makesFunctions ? callFunction(read, access) : guardRead(read, access);
      return;
    }
    // One function serves for all the parts of an element.
    Expr** slot = &read;
    while (*slot != whole) slot = &(*slot)->operand(0);
    while (access.operands.back().role != Role::Tested) access.operands.pop_back();
    *slot = callFunction(whole, access);
  }

  Expr* checkWrite(Expr* write, ResourceAccess& access, bool used) {
    b_.at(write);
    const bool isWhole = storesElement(write);
    if (!isWhole || (!options_.makesFunctions && !options_.testsElements)) return guardWrite(write, access, used);
    // An assignment evaluates its value first, and a call its last argument last.
    Block steps;
    Expr*& value = write->operand(1);
    const auto conflicts = [&](const ResourceAccess::Operand& operand) {
      return (mustBeEvaluated(*operand.slot) || mustBeEvaluated(value)) &&
             footprints_.of(*operand.slot).conflictsWith(footprints_.of(value));
    };
    if (used || (options_.makesFunctions && llvm::any_of(access.operands, conflicts))) value = b_.save(steps, value);
    Expr* result = used ? b_.clone(value) : nullptr;
    if (options_.makesFunctions) write = callFunction(write, access);
    if (!used) return b_.sequence(std::move(steps), write);
    steps.push_back(b_.run(write));
    return b_.sequence(std::move(steps), result);
  }

  bool mustBeEvaluated(const Expr* expr) const { return lower::mustBeEvaluated(expr, &readers_); }

  bool hasEffects(const ResourceAccess& access) const {
    return llvm::any_of(access.operands, [&](const auto& operand) { return mustBeEvaluated(*operand.slot); });
  }

  /// Saves as many of the operands as the test repeats, or all of them if something may change in between.
  Expr* pinAndTest(Block& steps, const ResourceAccess& access, bool mayChange) {
    constexpr int kMostRepeatedNodes = 10;
    for (const auto& [slot, role, name] : access.operands) {
      int budget = kMostRepeatedNodes;
      if (mayChange || (role != Role::Other && !isRepeatable(*slot, budget))) *slot = b_.save(steps, *slot);
    }
    return testOf(b_, access, options_);
  }

  Expr* guardRead(Expr* read, const ResourceAccess& access) {
    Block steps;
    Expr* isInside = pinAndTest(steps, access, hasEffects(access));
    if (!options_.testsElements && options_.hasUnsigned && !isTable(read->type)) {
      // Every view has a first element. Reading that in place of none needs no branch, so reads can still overlap.
      isInside = b_.use(b_.local(steps, "inside", boolType(), isInside));
      for (const auto& [slot, role, name] : access.operands)
        if (role == Role::Tested)
          *slot = b_.conditional(b_.clone(isInside), b_.reusable(steps, *slot), b_.zero((*slot)->type));
      read = b_.use(b_.local(steps, "value", read->type, read));
      if (!read->type->isNumeric()) {
        steps.push_back(b_.branch(b_.unary(UnaryOp::Not, isInside), {b_.store(b_.clone(read), b_.zero(read->type))}));
        return b_.sequence(std::move(steps), read);
      }
    }
    return b_.sequence(std::move(steps), b_.conditional(isInside, read, b_.zero(read->type)));
  }

  /// What is out of range is not unmapped.
  Expr* guardWithStatus(Expr* load, const ResourceAccess& access) {
    Block steps;
    Expr* isInside = pinAndTest(steps, access, true);
    steps.push_back(b_.store(b_.clone(load->operand(Tex::Status)), b_.u32(1)));
    return b_.sequence(std::move(steps), b_.conditional(isInside, load, b_.zero(load->type)));
  }

  Expr* guardWrite(Expr* write, const ResourceAccess& access, bool used) {
    Block steps;
    const llvm::MutableArrayRef<Expr*> values = valuesOf(write);
    const bool placeHasEffects = hasEffects(access);
    const bool valuesHaveEffects = llvm::any_of(values, [&](const Expr* value) { return mustBeEvaluated(value); });
    const auto saveValues = [&] {
      for (Expr*& value : values) value = b_.save(steps, value);
    };
    // An assignment evaluates its value first, and an intrinsic its place.
    const bool isIntrinsic = write->is(ExprKind::Intrinsic);
    if (!isIntrinsic && (used || placeHasEffects || valuesHaveEffects)) saveValues();
    Expr* isInside = pinAndTest(steps, access, placeHasEffects || (isIntrinsic && valuesHaveEffects));
    if (isIntrinsic && valuesHaveEffects) saveValues();
    if (isIntrinsic && used)
      return b_.sequence(std::move(steps), b_.conditional(isInside, write, b_.zero(write->type)));
    steps.push_back(*guards_.insert(b_.branch(isInside, {b_.run(write)})).first);
    return b_.sequence(std::move(steps), used ? b_.clone(values.front()) : nullptr);
  }

  /// What tells one function from another: the nodes of the access, and the operands that it holds as constants.
  static std::vector<uint64_t> keyOf(const Expr* use, const ResourceAccess& access) {
    std::vector<uint64_t> key;
    for (; !use->is(ExprKind::Variable); use = use->operand(0)) {
      key.insert(key.end(), {static_cast<uint64_t>(use->kind), reinterpret_cast<uintptr_t>(use->type)});
      if (use->is(ExprKind::Intrinsic)) key.push_back(static_cast<uint64_t>(use->intrinsic));
      if (use->is(ExprKind::Member)) key.push_back(use->field);
      if (use->is(ExprKind::Swizzle)) llvm::append_range(key, use->components);
    }
    key.push_back(use->variable->id);
    for (const ResourceAccess::Operand& operand : access.operands) {
      const std::optional<int64_t> fixed = fixedValue(operand);
      key.insert(key.end(), {static_cast<uint64_t>(operand.role), (*operand.slot)->is(Intrinsic::NonUniformIndex),
                             fixed.has_value(), static_cast<uint64_t>(fixed.value_or(0))});
    }
    return key;
  }

  /// Some dialects take only a constant as the index of a resource, so it cannot become a parameter.
  static std::optional<int64_t> fixedValue(const ResourceAccess::Operand& operand) {
    const Expr* value = *operand.slot;
    return operand.role != Role::Tested && value->type->isScalar() ? evaluateInteger(value) : std::nullopt;
  }

  /// Replaces a read, or a store of a whole element or texel, by a call of the function that tests and makes it.
  Expr* callFunction(Expr* use, const ResourceAccess& access) {
    const bool stores = isWrite(use) || use->type->isVoid();
    Function*& function = functions_[keyOf(use, access)];
    const bool isNew = function == nullptr;
    if (isNew)
      function =
          module_.addFunction(module_.arena.save(functionName(use, access)), stores ? voidType() : use->type, b_.range);

    ExprList arguments;
    const auto pass = [&](Expr*& operand, const char* name) {
      if (isNew) b_.addParameter(function, name, operand->type);
      Variable* parameter = function->parameters[arguments.size()];
      if (operand->is(ExprKind::Convert) && operand->operand(0)->type == parameter->type) operand = operand->operand(0);
      arguments.push_back(b_.convert(std::exchange(operand, b_.use(parameter)), parameter->type));
    };
    for (const ResourceAccess::Operand& operand : access.operands) {
      Expr*& value = *operand.slot;
      if (const std::optional<int64_t> fixed = fixedValue(operand))
        value = b_.integer(value->type, *fixed);
      else
        pass(operand.role == Role::Resource && value->is(Intrinsic::NonUniformIndex) ? value->operand(0) : value,
             operand.name);
    }
    if (stores) pass(valuesOf(use).front(), "value");

    if (isNew) {
      function->defined = true;
      function->minPrecision = !stores && use->minPrecision;
      function->body = {stores ? b_.run(guardWrite(use, access, false))
                               : b_.statement(StmtKind::Return, guardRead(use, access))};
      if (!stores) readers_.insert(function);
    }
    Expr* call = b_.call(function, arguments);
    call->minPrecision = use->minPrecision;
    return call;
  }

  /// The guard that a statement ends with, or null.
  Stmt* lastGuardOf(const Stmt* stmt) const {
    if (!stmt->is(StmtKind::Expr) || !stmt->expr->is(ExprKind::Sequence)) return nullptr;
    const Block& steps = *stmt->expr->statements;
    return stmt->expr->operands.empty() && !steps.empty() && guards_.contains(steps.back()) ? steps.back() : nullptr;
  }

  /// Writes in a row to one element share a test.
  void joinGuards(Block& block) {
    Stmt* open = nullptr;
    std::erase_if(block, [&](const Stmt* stmt) {
      Stmt* next = lastGuardOf(stmt);
      const bool joins = open && next && stmt->expr->statements->size() == 1 && areSame(open->expr, next->expr);
      if (joins)
        llvm::append_range(open->body, next->body);
      else
        open = next;
      return joins;
    });
  }

  Module& module_;
  Builder b_;
  const BoundsOptions& options_;
  Footprints footprints_;
  std::map<std::vector<uint64_t>, Function*> functions_;
  llvm::DenseSet<const Function*> readers_;  ///< The functions that only read.
  // Of the current function.
  const Function* function_ = nullptr;
  std::optional<IntegerRanges> ranges_;
  llvm::DenseSet<Stmt*> guards_;
};

/// Whether an access to the resource can be out of range, which spares most shaders that only sample a walk.
bool mayNeedChecks(const Module& module, const Type* resource, const BoundsOptions& options) {
  if (resource->is(ObjectKind::StructuredBuffer) || resource->is(ObjectKind::ByteAddressBuffer)) return options.buffers;
  if (resource->is(ObjectKind::ConstantBuffer) || resource->is(ObjectKind::TextureBuffer))
    return options.constants && contains(resource->element, [](const Type* part) { return part->isArray(); });
  if (!resource->is(ObjectKind::Texture)) return false;
  if (resource->object.writable()) return options.imageReads || options.imageWrites;
  return (options.textures && module.hasIntrinsic(Intrinsic::TexelLoad)) ||
         (options.levelSizes && module.hasIntrinsic(Intrinsic::TextureSize));
}

}  // namespace

bool checksBounds(const Options& options) {
  // WebGPU has no robust access for an application to turn on, as Vulkan has.
  const bool byDefault =
      options.boundsChecks.value_or(options.convention != Convention::Dxc || options.target == Target::Wgsl);
  return options.target == Target::Msl ? options.metal.boundsChecks.value_or(byDefault) : byDefault;
}

void checkBounds(Context& context, const BoundsOptions& options) {
  Module& module = context.module;
  const auto isChecked = [&](const Variable* global) {
    return mayNeedChecks(module, global->type->withoutArrays(), options);
  };
  if (llvm::any_of(module.globals, isChecked)) BoundsChecker(module, options).run();
}

}  // namespace hlsl2x::lower
