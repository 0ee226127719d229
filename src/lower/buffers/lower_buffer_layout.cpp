#include "lower/buffers/lower_buffer_layout.h"

#include <map>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/buffers/storage_access.h"
#include "lower/buffers/storage_plan.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using ir::LayoutRule;
using ir::ObjectKind;
using ir::Type;

HLSL2X_ERROR(LayoutUnreachable, "layout-unsupported",
             "this target cannot declare '{0}' with the offsets and strides of the chosen layout");

bool isPointer(const Type* type) { return type->is(ObjectKind::BufferPointer); }

class BufferLowering {
 public:
  BufferLowering(Context& context, const BufferDialect& dialect)
      : context_(context), module_(context.module), dialect_(dialect) {}

  void run() {
    for (ir::Variable* global : module_.globals)
      if (global->storage == ir::Storage::Resource && link::hasTypedContents(global->type)) lowerBuffer(*global);
    if (module_.hasObjectType(ObjectKind::BufferPointer)) forEachType([&](const Type*& type) { planPointers(type); });
    if (context_.diagnostics.hasErrors() || (bufferPlans_.empty() && pointerPlans_.empty())) return;

    rewriteBufferAccesses(module_, [&](const ir::Expr& buffer) {
      return isPointer(buffer.type) ? pointerPlans_.lookup(buffer.type)
                                    : bufferPlans_.lookup(ir::rootVariable(&buffer));
    });
    if (pointerPlans_.empty()) return;
    visited_.clear();
    forEachType([&](const Type*& type) { type = withStoredPointees(type); });
  }

 private:
  StoragePlanner& plannerFor(const Type* contents, LayoutRule sourceRule, LayoutRule rule) {
    const bool exact =
        rule == sourceRule && dialect_.offsets == BufferDialect::Reach::Anywhere && !breaksRule(contents, rule);
    return planners_.try_emplace({sourceRule, rule, exact}, module_, layouts_, dialect_, sourceRule, rule, exact)
        .first->second;
  }

  /// Whether an explicit offset puts a member where the rule has no place for it. The scalar layout, as which
  /// Direct3D's is declared too, has a place at every offset that link accepts.
  bool breaksRule(const Type* contents, LayoutRule rule) {
    if (rule == LayoutRule::Direct3DConstant || rule == LayoutRule::Scalar) return false;
    const auto isMisplaced = [&](const ir::Field& field) {
      return field.offset &&
             link::placeMember(*field.offset, layouts_.of(field.type, rule, field.rowMajor), rule) != *field.offset;
    };
    return ir::contains(contents, [&](const Type* part) {
      return part->isStruct() && llvm::any_of(part->record->fields, isMisplaced);
    });
  }

  LayoutRule naturalRule(const Type* buffer, ir::ResourceRole role) const {
    if (role == ir::ResourceRole::PushConstant) return dialect_.pushConstantRule;
    const bool constant = buffer->is(ObjectKind::ConstantBuffer) && role != ir::ResourceRole::ShaderRecord;
    return constant ? dialect_.constantRule : dialect_.storageRule;
  }

  void lowerBuffer(ir::Variable& variable) {
    ir::Binding& binding = *variable.binding;
    const Type* buffer = variable.type->withoutArrays();
    const bool structured = buffer->is(ObjectKind::StructuredBuffer);
    const LayoutRule sourceRule = link::chosenRule(buffer, binding.role, context_.options);
    const link::Layout& layout = layouts_.contentsOf(buffer, sourceRule);
    const auto planUnder = [&](LayoutRule rule) {
      StoragePlanner& planner = plannerFor(layout.type, sourceRule, rule);
      return structured ? planner.planValue(layout) : planner.planBlock(layout);
    };

    binding.rule = dialect_.anyLayout ? sourceRule : naturalRule(buffer, binding.role);
    const Stored* plan = planUnder(binding.rule);
    if (dialect_.scalarLayout && !dialect_.anyLayout && (!plan || plan->conversions != 0)) {
      const Stored* scalar = planUnder(LayoutRule::Scalar);
      if (scalar && (!plan || scalar->conversions < plan->conversions)) {
        plan = scalar;
        binding.rule = LayoutRule::Scalar;
      }
    }
    if (!plan && !structured) plan = planWords(layout);
    if (!plan) {
      context_.diagnostics.report(variable.range, LayoutUnreachable, variable.name);
      return;
    }
    if (plan->packed) binding.rule = LayoutRule::Scalar;

    const bool mayBeReadWhole = !structured && !buffer->element->record->annotations->block;
    if (structured ? plan->shape == Stored::Shape::Direct
                   : plan->type == layout.type && (dialect_.wholeBlocks || !mayBeReadWhole))
      return;
    bufferPlans_[&variable] = plan;
    variable.type = holding(variable.type, structured && plan->inner ? *plan->inner : *plan);
  }

  /// The last resort, for strides shorter than a register where the target has only std140.
  const Stored* planWords(const link::Layout& layout) {
    if (ir::contains(layout.type,
                     [](const Type* part) { return part->isNumeric() && ir::bitWidth(part->scalar) == 16; }))
      return nullptr;
    const ir::Struct& original = *layout.type->record;
    ir::Struct* record = module_.addStruct(original.name, original.range);
    record->annotations = original.annotations;
    const uint32_t registers = llvm::divideCeil(layout.size, link::kRegisterSize);
    record->fields.push_back({.name = module_.arena.save(original.name + "_words"),
                              .type = module_.arrayType(ir::vectorType(ir::ScalarKind::UInt, 4), registers)});
    return module_.arena.make<Stored>(Stored{.shape = Stored::Shape::Words, .source = &layout, .type = record->type});
  }

  /// The buffer or pointer type, or array of them, with other contents.
  const Type* holding(const Type* buffer, const Stored& contents) {
    HLSL2X_ENSURE_STACK(holding(buffer, contents));
    if (buffer->isArray()) return module_.arrayType(holding(buffer->element, contents), buffer->length);
    ir::Object object = buffer->object;
    object.rowMajor = contents.rowMajor;
    return module_.objectType(object, contents.type ? contents.type : ir::uintType());
  }

  void forEachType(llvm::function_ref<void(const Type*&)> visit) {
    ir::forEachVariable(module_, [&](ir::Variable& variable) { visit(variable.type); });
    ir::forEachExpr(module_, [&](ir::Expr*& expr) { visit(expr->type); });
    for (ir::Function* function : module_.functions) visit(function->result);
  }

  void planPointers(const Type* type) {
    HLSL2X_ENSURE_STACK(planPointers(type));
    if (!visited_.insert(type).second) return;
    if (type->element) planPointers(type->element);
    if (type->isStruct())
      for (const ir::Field& field : type->record->fields) planPointers(field.type);
    if (!isPointer(type)) return;

    const LayoutRule sourceRule = link::chosenRule(type, ir::ResourceRole::Plain, context_.options);
    const Stored* plan = plannerFor(type->element, sourceRule, pointerRule(context_.options, dialect_))
                             .planValue(layouts_.contentsOf(type, sourceRule));
    if (!plan)
      context_.diagnostics.report(type->element->isStruct() ? type->element->record->range : SourceRange(),
                                  LayoutUnreachable, type->element);
    else if (!plan->keepsType())
      pointerPlans_[type] = plan;
  }

  /// Structs are edited in place, which also ends the recursion of one that points to its own kind.
  const Type* withStoredPointees(const Type* type) {
    HLSL2X_ENSURE_STACK(withStoredPointees(type));
    if (const Stored* plan = pointerPlans_.lookup(type)) type = holding(type, *plan);
    if (type->isArray()) return module_.arrayType(withStoredPointees(type->element), type->length);
    if (type->isObject() && type->element) return module_.objectType(type->object, withStoredPointees(type->element));
    if (type->isStruct() && visited_.insert(type).second)
      for (ir::Field& field : type->record->fields) field.type = withStoredPointees(field.type);
    return type;
  }

  Context& context_;
  ir::Module& module_;
  const BufferDialect& dialect_;
  link::Layouts layouts_;
  std::map<std::tuple<LayoutRule, LayoutRule, bool>, StoragePlanner> planners_;
  llvm::DenseMap<const ir::Variable*, const Stored*> bufferPlans_;
  llvm::DenseMap<const Type*, const Stored*> pointerPlans_;
  llvm::DenseSet<const Type*> visited_;
};

}  // namespace

void lowerBufferLayout(Context& context, const BufferDialect& dialect) { BufferLowering(context, dialect).run(); }

LayoutRule pointerRule(const Options& options, const BufferDialect& dialect) {
  const Type pointer{.kind = ir::TypeKind::Object, .object = {.kind = ObjectKind::BufferPointer}};
  const LayoutRule chosen = link::chosenRule(&pointer, ir::ResourceRole::Plain, options);
  return dialect.anyLayout || (dialect.scalarLayout && chosen == LayoutRule::Scalar) ? chosen : dialect.storageRule;
}

std::optional<bool> matrixOrderIn(const Type* type, bool rowMajor) {
  type = type->withoutArrays();
  if (type->isMatrix()) return rowMajor;
  if (!type->isStruct()) return std::nullopt;
  for (const ir::Field& field : type->record->fields)
    if (std::optional<bool> order = matrixOrderIn(field.type, field.rowMajor)) return order;
  return std::nullopt;
}

bool isPackedVector(const ir::Expr* expr) {
  if (!expr->type->isVector()) return false;
  while (expr->is(ir::ExprKind::Index) && expr->operand(0)->type->isArray()) expr = expr->operand(0);
  if (expr->is(ir::ExprKind::Member)) return expr->operand(0)->type->record->fields[expr->field].packed;
  if (!expr->is(ir::ExprKind::Index) || !expr->operand(0)->type->is(ObjectKind::StructuredBuffer)) return false;
  const ir::Variable* buffer = ir::rootVariable(expr);
  return buffer && buffer->binding && buffer->binding->rule == LayoutRule::Scalar;
}

}  // namespace hlsl2x::lower
