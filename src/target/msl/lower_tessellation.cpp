#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::ExprKind;
using ir::Rate;
using ir::Storage;
using ir::SystemValue;
using ir::Variable;

bool isFactor(const Variable* variable) {
  const SystemValue value = variable->varying->systemValue;
  return value == SystemValue::TessFactor || value == SystemValue::InsideTessFactor;
}

class TessellationLowering {
 public:
  explicit TessellationLowering(Program& program)
      : program_(program),
        entry_(program.entry),
        module_(program.context.module),
        build_(module_, entry_.function->range) {}

  void lowerVertex() {
    Variable* vertexId = program_.builtin("vertex_id", "vertexId", ir::uintType());
    writeToBuffer("capturedVertices", "CapturedVertex", Rate::Invocation);
    rewriteOutputs([&](Expr*) { return build_.use(vertexId); });
  }

  void lowerHull() {
    entry_.threadGroupSize = {std::max(1U, entry_.inputControlPoints), 1, 1};
    thread_ = program_.builtin("thread_index_in_threadgroup", "threadIndex", ir::uintType());
    patch_ = program_.builtin("threadgroup_position_in_grid", "patchId", ir::uintType());
    ir::Block start = shareInputs();
    ir::Block& body = entry_.function->body;
    ir::Block ending(body.end() - 2, body.end());
    body.resize(body.size() - 2);
    // The patch constant function reads the control points back from their buffer.
    ending[0]->expr->operand(0) = build_.u32(ir::kUavMemory);
    storeFactors(ending[1]->body);

    replaceIds(ending, thread_);
    llvm::append_range(start, forEachControlPoint(std::move(body)));
    llvm::append_range(start, ending);
    body = std::move(start);

    writeToBuffer("controlPoints", "ControlPoint", Rate::PerVertex);
    writeToBuffer("patchConstants", "PatchConstants", Rate::PerPatch);
    rewriteOutputs(
        [&](Expr* point) { return point ? elementOfPatch(entry_.outputControlPoints, point) : build_.use(patch_); });
    removeInputs(SystemValue::OutputControlPointId);
  }

  void lowerDomain() {
    for (Variable* input : entry_.interface) {
      if (input->storage != Storage::Input || input->varying->rate == Rate::Invocation) continue;
      makeAttribute(*input);
    }
    const ir::Type* float2 = ir::vectorType(ir::ScalarKind::Float, 2);
    ir::forEachExpr(entry_.function->body, [&](Expr*& expr) {
      if (!expr->is(ExprKind::Variable) || expr->variable->storage != Storage::Input) return;
      const SystemValue value = expr->variable->varying->systemValue;
      if (value == SystemValue::PrimitiveId) expr = build_.use(program_.builtin("patch_id", "patchId", expr->type));
      if (value != SystemValue::DomainLocation) return;
      const bool isQuad = entry_.inputPrimitive == ir::Primitive::Quad;
      Expr* location =
          build_.use(program_.builtin("position_in_patch", "domainLocation", isQuad ? float2 : expr->type));
      expr = isQuad ? build_.construct(expr->type, {location, build_.f32(0)}) : location;
    });
    removeInputs(SystemValue::DomainLocation);
  }

 private:
  /// The primitive id and one more, whose uses have been replaced.
  void removeInputs(SystemValue other) {
    std::erase_if(entry_.interface, [&](const Variable* variable) {
      const SystemValue value = variable->varying->systemValue;
      return variable->storage == Storage::Input && (value == SystemValue::PrimitiveId || value == other);
    });
  }

  /// Whatever its semantic, the application feeds it by the location in the reflection. An array of factors or
  /// distances becomes a vector.
  void makeAttribute(Variable& input) {
    const bool isPerVertex = input.varying->rate == Rate::PerVertex;
    if (const ir::Type* array = isPerVertex ? input.type->element : input.type; array->isArray()) {
      if (array->length > 4) program_.refuse(input.range, "control points with more than four clip or cull distances");
      const ir::Type* vector = ir::vectorType(ir::ScalarKind::Float, std::clamp(array->length, 2U, 4U));
      input.type = isPerVertex ? module_.arrayType(vector, input.type->length) : vector;
      ir::forEachExpr(entry_.function->body, [&](Expr*& expr) {
        if (ir::rootVariable(expr) == &input)
          expr->type = expr->is(ExprKind::Variable) ? input.type : ir::partType(expr->operand(0)->type);
      });
    }
    input.varying->systemValue = SystemValue::None;
    input.varying->location = attributeCount_++;
  }

  /// Each thread is given one control point, and all of them need the whole patch.
  ir::Block shareInputs() {
    ir::Block block;
    for (Variable*& input : entry_.interface) {
      if (input->storage != Storage::Input || input->varying->rate != Rate::PerVertex) continue;
      makeAttribute(*input);
      Variable* shared = input;
      input = module_.addVariable(shared->name, shared->type->element, Storage::Input, shared->range);
      input->varying = std::exchange(shared->varying, nullptr);
      input->varying->rate = Rate::Invocation;
      shared->storage = Storage::Groupshared;
      block.push_back(build_.store(build_.index(build_.use(shared), build_.use(thread_)), build_.use(input)));
    }
    Expr* barrier = build_.intrinsic(ir::Intrinsic::Barrier, ir::voidType(),
                                     {build_.u32(ir::kGroupSharedMemory), build_.u32(ir::kGroupSync)});
    if (!block.empty()) block.push_back(build_.run(barrier));
    return block;
  }

  void replaceIds(const ir::Block& block, Variable* controlPoint) {
    ir::forEachExpr(block, [&](Expr*& expr) {
      const ir::Varying* varying = expr->is(ExprKind::Variable) ? expr->variable->varying : nullptr;
      if (varying == nullptr || expr->variable->storage != Storage::Input) return;
      if (varying->systemValue == SystemValue::OutputControlPointId) expr->variable = controlPoint;
      if (varying->systemValue == SystemValue::PrimitiveId) expr->variable = patch_;
    });
  }

  /// There is a thread for each input, which may make no output or several.
  ir::Block forEachControlPoint(ir::Block body) {
    const uint32_t threads = entry_.threadGroupSize[0], outputs = entry_.outputControlPoints;
    if (threads == outputs) {
      replaceIds(body, thread_);
      return body;
    }
    ir::Stmt* loop = build_.statement(ir::StmtKind::For);
    Variable* point = build_.local(loop->setup, "controlPointId", ir::uintType(), build_.use(thread_));
    loop->expr = build_.binary(BinaryOp::Less, build_.use(point), build_.u32(outputs));
    loop->step = build_.assign(build_.use(point), build_.u32(threads), BinaryOp::Add);
    for (Variable* global : module_.globals) {
      if (global->storage != Storage::Static || global->isConst || ir::containsHandle(global->type)) continue;
      Expr* first = global->initialiser ? build_.clone(global->initialiser) : build_.zero(global->type);
      loop->body.push_back(build_.store(build_.use(global), first));
    }
    replaceIds(body, point);
    llvm::append_range(loop->body, body);
    return {loop};
  }

  Expr* elementOfPatch(uint32_t count, Expr* index) {
    Expr* first = build_.binary(BinaryOp::Multiply, build_.use(patch_), build_.u32(count));
    return build_.binary(BinaryOp::Add, first, build_.convert(index, ir::uintType()));
  }

  /// It is its own declaration, so that reflection shows its contents.
  Variable* addBuffer(llvm::StringRef name, const ir::Type* element) {
    const ir::Object object = {.kind = ir::ObjectKind::StructuredBuffer, .access = ir::Access::ReadWrite};
    Variable* buffer = module_.addVariable(name, module_.objectType(object, element), Storage::Resource, build_.range);
    buffer->declared = module_.arena.make<Variable>(*buffer);
    buffer->generated = buffer->binding->used = true;
    return buffer;
  }

  /// In the layout of MTLTriangleTessellationFactorsHalf or MTLQuadTessellationFactorsHalf.
  void storeFactors(ir::Block& block) {
    const bool isQuad = entry_.inputPrimitive == ir::Primitive::Quad;
    const uint32_t edges = isQuad ? 4 : 3, all = isQuad ? 6 : 4;
    Variable* factors = addBuffer("tessellationFactors", ir::scalarType(ir::ScalarKind::Half));
    for (Variable* output : entry_.interface) {
      if (output->storage != Storage::Output || !isFactor(output)) continue;
      const bool isEdge = output->varying->systemValue == SystemValue::TessFactor;
      const uint32_t first = isEdge ? 0 : edges;
      for (uint32_t i = first; i < (isEdge ? edges : all); ++i) {
        Expr* factor = build_.convert(build_.part(build_.use(output), i - first), ir::ScalarKind::Half);
        block.push_back(build_.store(build_.index(build_.use(factors), elementOfPatch(all, build_.u32(i))), factor));
      }
    }
  }

  /// Makes the outputs of one rate the members of a buffer's elements, each named after its semantic.
  void writeToBuffer(llvm::StringRef name, llvm::StringRef elementName, Rate rate) {
    ir::Struct* element = module_.addStruct(elementName);
    Variable* buffer = nullptr;
    std::erase_if(entry_.interface, [&](const Variable* output) {
      if (output->storage != Storage::Output || output->varying->rate != rate) return false;
      if (buffer == nullptr) buffer = addBuffer(name, element->type);
      members_[output] = {buffer, element->fields.size()};
      element->fields.push_back(
          {.name = module_.arena.save(output->varying->semantic.upper() + llvm::Twine(output->varying->semanticIndex)),
           .type = rate == Rate::PerVertex ? output->type->element : output->type});
      return true;
    });
  }

  /// `elementFor` is given the index of the control point, if the output has one.
  void rewriteOutputs(llvm::function_ref<Expr*(Expr*)> elementFor) {
    ir::forEachExpr(entry_.function->body, [&](Expr*& expr) {
      const Expr* output = expr->is(ExprKind::Index) ? expr->operand(0) : expr;
      const auto found = output->is(ExprKind::Variable) ? members_.find(output->variable) : members_.end();
      if (found == members_.end() || (output->variable->varying->rate == Rate::PerVertex) != (output != expr)) return;
      const auto [buffer, field] = found->second;
      expr = build_.member(build_.index(build_.use(buffer), elementFor(output != expr ? expr->operand(1) : nullptr)),
                           field);
    });
  }

  Program& program_;
  ir::EntryPoint& entry_;
  ir::Module& module_;
  ir::Builder build_;
  Variable* thread_ = nullptr;
  Variable* patch_ = nullptr;
  uint32_t attributeCount_ = 0;
  llvm::DenseMap<const Variable*, std::pair<Variable*, unsigned>> members_;
};

}  // namespace

void lowerTessellation(lower::Context& context, Program& program) {
  TessellationLowering lowering(program);
  if (program.entry.stage == Stage::Vertex && context.options.metal.tessellated) lowering.lowerVertex();
  if (program.entry.stage == Stage::Hull) lowering.lowerHull();
  if (program.entry.stage == Stage::Domain) lowering.lowerDomain();
}

}  // namespace hlsl2x::msl
