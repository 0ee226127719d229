#include <llvm/ADT/STLExtras.h>

#include "ir/host_needs.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/platform/stack.h"
#include "target/wgsl/formats.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

HLSL2X_ERROR(NotCoherent, "wgsl-unsupported",
             "WGSL cannot make one group's writes visible to another, so 'globallycoherent' '{0}' can be both read and "
             "written only by atomic operations");

bool isImage(const Type* type) { return type->is(ObjectKind::Texture) && type->object.dimension != Dimension::Buffer; }

class ResourceSettler {
 public:
  explicit ResourceSettler(Program& program) : program_(program), module_(program.module), b_(module_) {}

  void run() {
    for (const Function* function : module_.functions) visit(function->body);
    for (Variable* global : module_.globals)
      if (global->binding && global->type->object.writable()) settleWritable(*global);
    if (!retypes_ && !module_.hasIntrinsic(Intrinsic::Barrier)) return;
    forEachExpr(module_, [&](Expr*& expr) {
      if (expr->is(ExprKind::Variable)) expr->type = expr->variable->type;
      if (expr->is(Intrinsic::Barrier)) expr = splitBarrier(*expr);
    });
  }

 private:
  void visit(const Block& block) {
    forEachRootExpr(block, [&](Expr*& root, bool) { visit(root, true); });
  }

  /// `isRead` is false on the way down to a place that is only stored to, or that an atomic operation changes.
  void visit(Expr*& expr, bool isRead) {
    HLSL2X_ENSURE_STACK(visit(expr, isRead));
    if (expr->is(ExprKind::Intrinsic)) expr = restate(expr);
    if (expr->is(ExprKind::Sequence)) visit(*expr->statements);
    if (expr->is(ExprKind::Variable) && expr->variable->binding) program_.uses[expr->variable].read |= isRead;
    if (expr->operands.empty()) return;

    const bool writes = isWrite(expr) || expr->is(Intrinsic::TexelStore);
    if (writes) noteWrite(*expr);
    const bool updates = writes && !expr->is(ExprKind::Intrinsic) && operationOfUpdate(expr) != BinaryOp::None;
    const bool passesOn = isAccess(expr) || expr->is(ExprKind::Sequence);
    visit(expr->operand(0), passesOn ? isRead : updates || (!writes && !expr->is(Family::Size)));
    for (Expr*& operand : expr->operands.drop_front()) visit(operand, true);
  }

  void noteWrite(const Expr& write) {
    const Expr* root = accessRoot(write.operand(0));
    while (root->is(ExprKind::Sequence) || root->is(BinaryOp::Comma)) root = accessRoot(root->operands.back());
    if (!root->is(ExprKind::Variable) || !root->variable->binding) return;
    if (program_.entry.stage == Stage::Vertex) program_.refuse(write.range, "writes to resources in vertex shaders");
    if (write.is(Family::Atomic) && isImage(root->type)) program_.refuse(write.range, "atomic operations on textures");
    program_.uses[root->variable].written = program_.hasEffects = true;
  }

  Expr* restate(Expr* use) {
    b_.at(use);
    if (use->is(Intrinsic::NonUniformIndex)) return use->operand(0);
    if (use->is(Intrinsic::IncrementCounter)) return addToCounter(*use, 1);
    if (use->is(Intrinsic::DecrementCounter))
      return b_.binary(BinaryOp::Subtract, addToCounter(*use, UINT32_MAX), b_.u32(1));
    if (use->is(Family::Sampling) && !use->given(Tex::Sampler)) use->operand(Tex::Sampler) = b_.use(samplerOf(*use));
    return use;
  }

  Variable* addCompanion(const Variable& owner, llvm::StringRef suffix, const Type* type) {
    Variable* added =
        module_.addVariable(module_.arena.save(owner.name + suffix), type, Storage::Resource, owner.range);
    added->generated = true;
    added->binding->space = owner.binding->space;
    return added;
  }

  Expr* addToCounter(const Expr& use, uint32_t amount) {
    Variable* buffer = use.operand(0)->variable;
    Variable*& counter = program_.counters[buffer];
    if (counter == nullptr) {
      const Object words = {.kind = ObjectKind::StructuredBuffer, .access = Access::ReadWrite};
      counter = addCompanion(*buffer, "_counter", module_.objectType(words, uintType()));
      // Reflection shows it on its buffer.
      module_.resources.pop_back();
      buffer->binding->counterSlot.emplace();
    }
    return b_.intrinsic(Intrinsic::AtomicAdd, uintType(), {b_.index(b_.use(counter), b_.i32(0)), b_.u32(amount)});
  }

  Variable* samplerOf(const Expr& use) {
    const Variable* texture = use.operand(Tex::Texture)->variable;
    const bool compares = use.given(Tex::Compare) != nullptr;
    Variable*& sampler = samplers_[{texture, compares}];
    if (sampler == nullptr)
      sampler =
          addCompanion(*texture, compares ? "_comparison" : "_sampler",
                       module_.objectType({.kind = compares ? ObjectKind::ComparisonSampler : ObjectKind::Sampler}));
    return sampler;
  }

  void settleWritable(Variable& resource) {
    ResourceUse& use = program_.uses[&resource];
    if (resource.annotations->globallyCoherent && use.read && use.written)
      program_.context.diagnostics.fatal(resource.range, NotCoherent, resource.name);
    if (isImage(resource.type)) {
      use.format = formatOf(resource, use, program_).name;
      needImageFormat(module_, resource, use.format);
      if (use.read && use.written) sharedMemory_ |= kTextureMemory;
    } else if (use.written) {
      sharedMemory_ |= kUavMemory;
    } else {
      Object object = resource.type->object;
      object.access = Access::Read;
      resource.type = module_.objectType(object, resource.type->element);
      retypes_ = true;
    }
  }

  /// There is nothing to order in memory that the shader does not write.
  Expr* splitBarrier(const Expr& barrier) {
    const uint64_t asked = barrier.operand(0)->value.bits, scope = barrier.operand(1)->value.bits;
    const bool hasGroup = program_.entry.stage == Stage::Compute;
    uint64_t memory = (hasGroup ? asked & kGroupSharedMemory : 0) | (asked & kUavMemory ? sharedMemory_ : 0);
    if (memory == 0 && (scope & kGroupSync) != 0) memory = kGroupSharedMemory;
    if (memory != 0 && !hasGroup) program_.refuse(barrier.range, "barriers outside compute shaders");
    Block barriers;
    b_.at(&barrier);
    for (const unsigned kind : {unsigned{kGroupSharedMemory}, unsigned{kUavMemory}, kTextureMemory})
      if ((memory & kind) != 0)
        barriers.push_back(b_.run(b_.intrinsic(Intrinsic::Barrier, voidType(), {b_.u32(kind), b_.u32(scope)})));
    return b_.sequence(std::move(barriers), nullptr);
  }

  Program& program_;
  Module& module_;
  Builder b_;
  llvm::DenseMap<std::pair<const Variable*, unsigned>, Variable*> samplers_;
  uint64_t sharedMemory_ = 0;  ///< The kinds of resource through which threads can hear from each other.
  bool retypes_ = false;
};

}  // namespace

void settleResources(lower::Context&, Program& program) { ResourceSettler(program).run(); }

}  // namespace hlsl2x::wgsl
