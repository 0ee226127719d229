#include "lower/entry/lower_stage_operations.h"

#include <llvm/ADT/DenseMap.h>

#include "ir/walk.h"
#include "lower/entry/interpolants.h"
#include "lower/entry/mesh_outputs.h"
#include "lower/entry/stand_ins.h"
#include "lower/entry/wrap_wires.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

HLSL2X_ERROR(UnknownStream, "stream-operand", "this is not one of the entry point's streams");

class Streams {
 public:
  Streams(Context& context, const EntryPoint& entry)
      : context_(context), module_(context.module), entry_(entry), b_(module_), change_(context.options, entry) {}

  void run() {
    for (const Function* function : reachableFunctions(entry_.function))
      forEachExpr(function->body, [&](Expr*& expr) {
        if (expr->is(Intrinsic::StreamAppend) || expr->is(Intrinsic::StreamRestart)) lowerStream(expr);
      });
  }

 private:
  void lowerStream(Expr*& expr) {
    const StandIn* stream = standInFor(entry_, expr->operand(0));
    b_.at(expr);
    if (!stream)
      context_.diagnostics.report(expr->operand(0)->range, UnknownStream);
    else if (expr->is(Intrinsic::StreamRestart))
      expr = b_.intrinsic(Intrinsic::EndPrimitive, voidType(), b_.u32(stream->stream));
    else
      expr = b_.call(emitter(*stream), expr->operand(1));
  }

  Function* emitter(const StandIn& stream) {
    Function*& function = emitters_[&stream];
    if (function) return function;
    function = module_.addFunction(module_.arena.save("appendTo_" + stream.variable->name), voidType(), b_.range);
    function->defined = true;
    Variable* vertex = b_.addParameter(function, "v", stream.variable->type->element);
    for (const Wire& wire : stream.wires)
      storeWire(b_, function->body, wire, nullptr, partAt(b_, b_.use(vertex), wire.path), change_);
    if (stream.stream == 0) storePointSize(b_, function->body, entry_);
    function->body.push_back(b_.run(b_.intrinsic(Intrinsic::EmitVertex, voidType(), b_.u32(stream.stream))));
    return function;
  }

  Context& context_;
  Module& module_;
  const EntryPoint& entry_;
  Builder b_;
  const PositionChange change_;
  llvm::DenseMap<const StandIn*, Function*> emitters_;
};

}  // namespace

void lowerStageOperations(Context& context) {
  for (EntryPoint* entry : context.module.entryPoints) {
    if (entry->stage == Stage::Geometry) Streams(context, *entry).run();
    if (entry->standIns.empty()) continue;
    if (entry->stage == Stage::Mesh) lowerMeshOutputs(context, *entry);
    if (entry->stage == Stage::Pixel) lowerInterpolants(context, *entry);
    entry->standIns.clear();
  }
}

}  // namespace hlsl2x::lower
