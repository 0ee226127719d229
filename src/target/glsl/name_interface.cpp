#include "target/glsl/name_interface.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "ir/builder.h"
#include "ir/host_needs.h"
#include "ir/walk.h"
#include "link/stage_links.h"
#include "target/glsl/dialect.h"

namespace hlsl2x::glsl {
namespace {

using ir::Expr;
using ir::Intrinsic;

ir::Variable* addSampleIndex(ir::Module& module, ir::EntryPoint& entry) {
  ir::Variable* index = module.addVariable("in_sampleIndex", ir::uintType(), ir::Storage::Input, entry.function->range);
  index->varying = module.arena.make<ir::Varying>("SV_SampleIndex", 0U, ir::SystemValue::SampleIndex);
  return entry.interface.emplace_back(index);
}

/// Mesa links blocks only if both stages give their members `centroid` and `sample` alike, where Direct3D heeds only
/// the pixel shader's. So no stage declares them, and a pixel shader asks for the place where it reads.
void evaluateAtReads(ir::Module& module, ir::EntryPoint& entry, const Dialect& dialect) {
  llvm::DenseMap<const ir::Variable*, Intrinsic> places;
  ir::Variable* sampleIndex = nullptr;
  for (ir::Variable* variable : entry.interface) {
    if (variable->varying && variable->varying->systemValue == ir::SystemValue::SampleIndex) sampleIndex = variable;
    if (!isInOwnBlock(*variable, entry, dialect)) continue;
    ir::Interpolation& mode = variable->varying->interpolation;
    if (entry.stage == Stage::Pixel && !mode.flat && (mode.sample || mode.centroid))
      places[variable] = mode.sample ? Intrinsic::EvaluateAtSample : Intrinsic::EvaluateAtCentroid;
    mode.sample = mode.centroid = false;
  }
  if (places.empty()) return;
  ir::Builder b(module);
  llvm::DenseSet<const Expr*> added;
  ir::forEachExpr(module, [&](Expr*& expr) {
    if (expr->is(ir::Family::Interpolant) && added.contains(expr->operand(0)))
      expr->operand(0) = expr->operand(0)->operand(0);
    if (!expr->is(ir::ExprKind::Variable) || !places.contains(expr->variable)) return;
    const Intrinsic place = places.at(expr->variable);
    ir::ExprList operands{expr};
    if (place == Intrinsic::EvaluateAtSample) {
      if (!sampleIndex) sampleIndex = addSampleIndex(module, entry);
      operands.push_back(b.at(expr).use(sampleIndex));
    }
    expr = b.at(expr).intrinsic(place, expr->type, operands);
    added.insert(expr);
  });
}

}  // namespace

void nameInterface(lower::Context& context, const Dialect& dialect) {
  ir::Module& module = context.module;
  ir::EntryPoint& entry = *module.entryPoints.front();
  if (!dialect.isEs() && dialect.has(Feature::Interpolants)) evaluateAtReads(module, entry, dialect);
  for (ir::Variable* variable : entry.interface) {
    if (isFirstVertex(*variable, dialect, context.options)) {
      variable->name = kFirstVertexUniform;
      ir::needState(module, kFirstVertexUniform,
                    dialect.allows(Feature::DrawParameters) ? "first" : "first or basevertex");
    }
    // An array of vertices is an array of blocks, whose own name is free.
    if (variable->varying && !variable->varying->linkName.empty() && !isInBlockArray(*variable, entry, dialect))
      variable->name = variable->varying->linkName;
  }
  if (!marksResources(entry.stage, dialect)) return;
  for (ir::Variable* resource : module.resources) {
    const ir::Type* type = resource->type->withoutArrays();
    if (type->is(ir::ObjectKind::ConstantBuffer) || type->is(ir::ObjectKind::TextureBuffer))
      resource->binding->qualifiesMembers = true;
    else if (resource->binding->hasSlot)
      resource->name = module.arena.save(resource->name + "_" + profilePrefix(entry.stage));
  }
}

bool marksResources(Stage stage, const Dialect& dialect) {
  return !dialect.isVulkan() && stage != Stage::Pixel && stage != Stage::Compute;
}

// No built-in of OpenGL's tells the `first` of glDrawArrays.
bool isFirstVertex(const ir::Variable& variable, const Dialect& dialect, const Options& options) {
  return variable.varying && variable.varying->systemValue == ir::SystemValue::StartVertexLocation &&
         !dialect.isVulkan() && options.convention == Convention::Native;
}

bool isInOwnBlock(const ir::Variable& variable, const ir::EntryPoint& entry, const Dialect& dialect) {
  return variable.varying && !variable.varying->linkName.empty() && dialect.has(Feature::GeometryStage) &&
         !link::isInProgram(entry);
}

bool isInBlockArray(const ir::Variable& variable, const ir::EntryPoint& entry, const Dialect& dialect) {
  return isInOwnBlock(variable, entry, dialect) && variable.varying->rate == ir::Rate::PerVertex;
}

}  // namespace hlsl2x::glsl
