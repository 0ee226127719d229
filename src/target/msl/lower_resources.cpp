#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "link/bindings.h"
#include "link/layout.h"
#include "lower/bounds/check_bounds.h"
#include "lower/buffers/buffer_elements.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;
using ir::Variable;
using Kind = Companion::Kind;

/// SDL's GPU API has no place for the table of sizes.
bool checksBuffers(const Options& options) {
  const bool isAskedFor = options.metal.boundsChecks || options.boundsChecks;
  return lower::checksBounds(options) && (isAskedFor || options.metal.indices != MetalOptions::Indices::SdlGpu);
}

bool isHeap(const Variable* view) { return view->binding != nullptr && view->binding->role == ir::ResourceRole::Heap; }

class ResourceLowering {
 public:
  explicit ResourceLowering(Program& program) : program_(program), module_(program.context.module), build_(module_) {}

  void run() {
    for (Variable* global : module_.globals) {
      if (global->type->isArray() && global->type->withoutArrays()->isHandle())
        global->type = linearType(module_, global->type);
    }
    if (checksBuffers(program_.context.options)) addChecks();
    ir::forEachExpr(module_, [&](Expr*& expr) {
      if (expr->is(ExprKind::Index) && expr->type->isHandle()) flattenIndices(*expr);
      if (expr->is(ExprKind::Intrinsic)) expr = lower(expr);
    });
    // Only now is it known which queries are asked for their flags.
    if (!module_.hasIntrinsic(Intrinsic::QueryRayFlags)) return;
    ir::forEachExpr(module_, [&](Expr*& expr) {
      if (expr->is(Intrinsic::QueryTrace) && known_.contains({ir::rootVariable(expr->operand(0)), Kind::RayFlags}))
        expr = recordRayFlags(expr);
    });
  }

 private:
  Expr* arithmetic(BinaryOp op, Expr* left, Expr* right) {
    Expr* result = build_.binary(op, left, right);
    const std::optional<int64_t> value = ir::evaluateInteger(result);
    return value ? build_.u32(*value) : result;
  }

  /// `maps[i][j]` becomes `maps[i * 4 + j]`. The nodes still have the types of the source.
  void flattenIndices(Expr& element) {
    build_.at(&element);
    uint32_t stride = 1;
    Expr* array = element.operand(0);
    for (; array->is(ExprKind::Index); array = array->operand(0)) {
      stride *= array->type->length;
      Expr* outer =
          arithmetic(BinaryOp::Multiply, build_.convert(array->operand(1), ir::uintType()), build_.u32(stride));
      element.operand(1) = arithmetic(BinaryOp::Add, outer, build_.convert(element.operand(1), ir::uintType()));
    }
    array->type = array->variable->type;
    element.operand(0) = array;
  }

  Expr* lower(Expr* use) {
    build_.at(use);
    switch (use->intrinsic) {
      case Intrinsic::NonUniformIndex: return use->operand(0);
      case Intrinsic::BufferLength: return lengthOf(use->operand(0));
      case Intrinsic::IncrementCounter: return addToCounter(use->operand(0), 1);
      case Intrinsic::DecrementCounter:
        return build_.binary(BinaryOp::Subtract, addToCounter(use->operand(0), UINT32_MAX), build_.u32(1));
      case Intrinsic::QueryRayFlags: return companionOf(use->operand(0), Kind::RayFlags, "_flags", ir::uintType());
      case Intrinsic::QueryTrace: return completeTrace(use);
      default: return ir::takesTexOperands(use->intrinsic) ? lowerTextureOperation(use) : use;
    }
  }

  const ir::Type* uintBuffer(ir::Access access) {
    return module_.objectType({.kind = ir::ObjectKind::StructuredBuffer, .access = access}, ir::uintType());
  }

  Variable* companionOf(Variable* owner, Kind kind, llvm::StringRef suffix, const ir::Type* type) {
    Variable*& variable = known_[{owner, kind}];
    if (variable != nullptr) return variable;
    if (isHeap(owner)) variable = heapCompanions_.lookup(kind);
    if (variable == nullptr) {
      variable = module_.addVariable(module_.arena.save(owner->name + suffix), type, owner->storage, owner->range);
      if (kind == Kind::Sizes) variable->binding->role = ir::ResourceRole::BufferSizes;
      // Reflection shows a counter or a sampler on its owner.
      if (kind == Kind::Counter || kind == Kind::Sampler) module_.resources.pop_back();
    }
    if (isHeap(owner)) heapCompanions_[kind] = variable;
    program_.companions.push_back({kind, owner, variable});
    return variable;
  }

  /// A use of the handle's companion. If the handle is an element of an array, its index moves to the companion.
  Expr* companionOf(Expr* handle, Kind kind, llvm::StringRef suffix, const ir::Type* element) {
    Variable* owner = ir::rootVariable(handle);
    const ir::Type* type = owner->type->isArray() ? module_.arrayType(element, owner->type->length) : element;
    Expr* companion = build_.use(companionOf(owner, kind, suffix, type));
    return handle->is(ExprKind::Index) ? build_.index(companion, handle->operand(1)) : companion;
  }

  Expr* addToCounter(Expr* buffer, uint32_t amount) {
    Expr* counter = companionOf(buffer, Kind::Counter, "_counter", uintBuffer(ir::Access::ReadWrite));
    return build_.intrinsic(Intrinsic::AtomicAdd, ir::uintType(),
                            {build_.index(counter, build_.i32(0)), build_.u32(amount)});
  }

  /// The buffers that tessellation adds have no register, and are never overrun.
  void addChecks() {
    for (size_t i = 0, count = module_.globals.size(); i < count; ++i) {
      Variable* global = module_.globals[i];
      if (global->binding == nullptr || !global->binding->used || !lower::hasElements(global->type->withoutArrays()))
        continue;
      if (global->binding->registerClass != 0 || isHeap(global))
        program_.checkedBuffers[global].sizes = sizesOf(global);
    }
  }

  /// The table of sizes that the buffer's are in. An unbounded array needs one of its own.
  Variable* sizesOf(Variable* buffer) {
    if (link::descriptorCount(buffer->type) == 0) {
      buffer->binding->sizeIndex = 0;
      return companionOf(buffer, Kind::Sizes, "_sizes", uintBuffer(ir::Access::Read));
    }
    if (sizes_ == nullptr) addSizes(buffer->range);
    if (known_.try_emplace({buffer, Kind::Sizes}, sizes_).second) {
      reserveSizes(*buffer);
      program_.companions.push_back({Kind::Sizes, buffer, sizes_});
    }
    return sizes_;
  }

  void addSizes(SourceRange range) {
    // One table must then serve every stage and permutation, whichever buffers it uses first.
    if (program_.context.options.bindings.keepUnused) {
      for (const Variable* resource : module_.resources) {
        if (lower::hasElements(resource->type->withoutArrays()) && resource->binding->registerClass != 0 &&
            link::descriptorCount(resource->type) != 0)
          reserveSizes(*resource);
      }
    }
    sizes_ = module_.addVariable("bufferSizes", uintBuffer(ir::Access::Read), ir::Storage::Resource, range);
    sizes_->binding->role = ir::ResourceRole::BufferSizes;
  }

  void reserveSizes(const Variable& buffer) {
    if (!buffer.binding->sizeIndex)
      buffer.binding->sizeIndex = std::exchange(sizeCount_, sizeCount_ + link::descriptorCount(buffer.type));
  }

  Expr* lengthOf(Expr* buffer) {
    Variable* variable = ir::rootVariable(buffer);
    Variable* sizes = sizesOf(variable);
    const uint32_t first = *variable->binding->sizeIndex;
    Expr* position = buffer->is(ExprKind::Index) ? build_.convert(buffer->operand(1), ir::uintType()) : build_.u32(0);
    if (first != 0) position = arithmetic(BinaryOp::Add, position, build_.u32(first));
    Expr* bytes = build_.index(build_.use(sizes), position);
    if (buffer->type->is(ir::ObjectKind::ByteAddressBuffer))
      return build_.binary(BinaryOp::Divide, bytes, build_.u32(4));
    const ir::LayoutRule rule = link::chosenRule(buffer->type, variable->binding->role, program_.context.options);
    const uint32_t stride = layouts_.contentsOf(buffer->type, rule).stride;
    return build_.binary(BinaryOp::Divide, bytes, build_.u32(std::max(stride, 1U)));
  }

  /// Adds the flags of the query's type, and keeps only the eight bits of the mask that Direct3D has.
  Expr* completeTrace(Expr* trace) {
    if (const uint32_t fixed = trace->operand(0)->type->object.parameter)
      trace->operand(2) = arithmetic(BinaryOp::Or, trace->operand(2), build_.u32(fixed));
    trace->operand(3) = arithmetic(BinaryOp::And, trace->operand(3), build_.u32(0xFF));
    return trace;
  }

  Expr* recordRayFlags(Expr* trace) {
    ir::Block before;
    Expr* query = trace->operand(0) = build_.at(trace).pinPlace(before, trace->operand(0));
    Expr* flags = companionOf(build_.clone(query), Kind::RayFlags, "_flags", ir::uintType());
    trace->operand(2) = build_.assign(flags, trace->operand(2));
    return build_.sequence(std::move(before), trace);
  }

  Expr* lowerTextureOperation(Expr* use) {
    Expr*& texture = use->operand(ir::Tex::Texture);
    if (texture->type->object.dimension == ir::Dimension::Subpass) {
      const Variable* input = texture->variable;
      const uint32_t attachment = input->annotations->inputAttachmentIndex.value_or(0);
      return build_.use(program_.builtin("color(" + llvm::Twine(attachment) + ")", input->name, use->type));
    }
    if (use->is(Intrinsic::TexelLoad) || use->is(Intrinsic::TexelStore) || use->given(ir::Tex::Sampler)) return use;
    ir::Block before;
    texture = build_.pinPlace(before, texture);
    const ir::Type* sampler = module_.objectType({.kind = ir::ObjectKind::Sampler});
    use->operand(ir::Tex::Sampler) = companionOf(build_.clone(texture), Kind::Sampler, "_sampler", sampler);
    return build_.sequence(std::move(before), use);
  }

  Program& program_;
  ir::Module& module_;
  ir::Builder build_;
  link::Layouts layouts_;
  llvm::DenseMap<std::pair<const Variable*, Kind>, Variable*> known_;
  llvm::SmallDenseMap<Kind, Variable*> heapCompanions_;  ///< The views of the heap share one of each kind.
  Variable* sizes_ = nullptr;
  uint32_t sizeCount_ = 0;
};

}  // namespace

void lowerResources(lower::Context&, Program& program) { ResourceLowering(program).run(); }

}  // namespace hlsl2x::msl
