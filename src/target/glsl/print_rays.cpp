// The calls that name a payload or attributes by its location, or that take ray flags.
#include "ir/fold.h"
#include "target/glsl/printer.h"
#include "target/vulkan/reordering.h"

namespace hlsl2x::glsl {

using ir::Expr;
using ir::Intrinsic;

/// The flags of a ray, with those that its query's type always has.
Expr* Printer::rayFlags(Expr* flags, const ir::Object& query) {
  constexpr int64_t kSkipsPrimitives = 0x300;
  const std::optional<int64_t> known = ir::evaluateInteger(flags);
  const int64_t certain = known.value_or(0) | query.parameter;
  if ((certain & kSkipsPrimitives) != 0) require(Feature::PrimitiveCulling);
  if ((certain & ir::kForceMicromapTwoState) != 0 || (!known && query.allowsMicromaps)) require(Feature::Micromaps);
  const auto both = [&](Expr* left, Expr* right) { return builder_.binary(ir::BinaryOp::Or, left, right); };
  if (!known) return query.parameter == 0 ? flags : both(flags, builder_.integer(flags->type, query.parameter));
  const int64_t others = certain & ~int64_t{ir::kForceMicromapTwoState};
  if (others == certain) return query.parameter == 0 ? flags : builder_.u32(certain);
  // glslang declares the capability only when it sees the flag's name.
  Expr* named = builder_.use(
      context.module.addVariable("gl_RayFlagsForceOpacityMicromap2StateEXT", ir::uintType(), ir::Storage::Static));
  return others == 0 ? named : both(builder_.u32(others), named);
}

void Printer::writeRayCall(const Expr& use) {
  ir::ExprList arguments(use.operands.begin(), use.operands.end());
  if (use.is(Intrinsic::QueryTrace)) {
    arguments[2] = rayFlags(arguments[2], use.operand(0)->type->object);
    return writeCall("rayQueryInitializeEXT", arguments);
  }
  arguments.back() = builder_.i32(rayLocation(*arguments.back()->variable));
  if (use.is(Intrinsic::CallShader)) return writeCall("executeCallableEXT", arguments);
  arguments[1] = rayFlags(arguments[1], {});
  writeCall("traceRayEXT", arguments);
}

llvm::StringRef Printer::requireReordering() {
  const vulkan::Reordering& extension = vulkan::reorderingOf(context.options);
  require(extension.isNv ? Feature::ReorderingNv : Feature::Reordering);
  return extension.suffix;
}

void Printer::writeHitObjectCall(const Expr& use) {
  vulkan::HitInstruction call = vulkan::hitInstruction(context, use);
  for (Expr*& argument : call.operands)
    if (argument->is(ir::ExprKind::Variable) &&
        isOneOf(argument->variable->storage, ir::Storage::RayPayload, ir::Storage::HitObjectAttribute))
      argument = builder_.i32(rayLocation(*argument->variable));
  if (isOneOf(use.intrinsic, Intrinsic::HitObjectTraceRay, Intrinsic::HitObjectMakeMiss)) {
    Expr* flags = use.operand(use.is(Intrinsic::HitObjectTraceRay) ? 2 : 1);
    std::ranges::replace(call.operands, flags, rayFlags(flags, {}));
  }

  // GLSL gives an address as two words, and these indices as ints.
  const bool converts =
      isOneOf(use.intrinsic, Intrinsic::HitObjectRecord, Intrinsic::HitObjectGeometryIndex,
              Intrinsic::HitObjectInstanceIndex, Intrinsic::HitObjectInstanceId, Intrinsic::HitObjectPrimitiveIndex);
  if (use.is(Intrinsic::HitObjectRecord)) require(Feature::PointerFromWords);
  if (converts) {
    writeType(use.type);
    out << '(';
  }
  writeCall((call.function + requireReordering()).str(), call.operands);
  if (converts) out << ')';
}

}  // namespace hlsl2x::glsl
