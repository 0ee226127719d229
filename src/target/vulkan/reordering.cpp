#include "target/vulkan/reordering.h"

#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/spirv.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "support/internal_error.h"

namespace hlsl2x::vulkan {
namespace {

using ir::Intrinsic;

HLSL2X_ERROR(OnlyInExt, "reordering-extension", "{0} needs SPV_EXT_shader_invocation_reorder, which NVIDIA's precedes");

// The EXT extension is newer than the oldest SPIRV-Headers that we build with.
constexpr Reordering kExt = {false, "SPV_EXT_shader_invocation_reorder", "EXT", 5388, 5313, 5411};
constexpr Reordering kNv = {true,
                            "SPV_NV_shader_invocation_reorder",
                            "NV",
                            SpvCapabilityShaderInvocationReorderNV,
                            SpvOpTypeHitObjectNV,
                            SpvStorageClassHitObjectAttributeNV};

struct Row {
  Intrinsic intrinsic;
  llvm::StringLiteral function;
  uint32_t ext;
  SpvOp nv = SpvOpNop;
};

#define IN_BOTH(intrinsic, name, ext) \
  {Intrinsic::HitObject##intrinsic, "hitObject" #name, ext, SpvOpHitObject##name##NV}
constexpr Row kRows[] = {
    IN_BOTH(MakeNop, RecordEmpty, 5318),
    IN_BOTH(MakeMiss, RecordMiss, 5305),
    IN_BOTH(TraceRay, TraceRay, 5316),
    IN_BOTH(Invoke, ExecuteShader, 5319),
    IN_BOTH(Attributes, GetAttributes, 5321),
    IN_BOTH(Record, GetShaderRecordBufferHandle, 5349),
    IN_BOTH(IsMiss, IsMiss, 5352),
    IN_BOTH(IsHit, IsHit, 5351),
    IN_BOTH(IsNop, IsEmpty, 5350),
    IN_BOTH(RayTMin, GetRayTMin, 5347),
    IN_BOTH(RayTCurrent, GetRayTMax, 5333),
    IN_BOTH(WorldRayOrigin, GetWorldRayOrigin, 5330),
    IN_BOTH(WorldRayDirection, GetWorldRayDirection, 5329),
    IN_BOTH(ObjectRayOrigin, GetObjectRayOrigin, 5327),
    IN_BOTH(ObjectRayDirection, GetObjectRayDirection, 5328),
    IN_BOTH(ObjectToWorld, GetObjectToWorld, 5331),
    IN_BOTH(WorldToObject, GetWorldToObject, 5332),
    IN_BOTH(GeometryIndex, GetGeometryIndex, 5324),
    IN_BOTH(InstanceIndex, GetInstanceId, 5325),
    IN_BOTH(InstanceId, GetInstanceCustomIndex, 5326),
    IN_BOTH(PrimitiveIndex, GetPrimitiveIndex, 5323),
    IN_BOTH(HitKind, GetHitKind, 5322),
    IN_BOTH(TableIndex, GetShaderBindingTableRecordIndex, 5348),
    {Intrinsic::HitObjectFromQuery, "hitObjectRecordFromQuery", 5304},
    {Intrinsic::HitObjectRayFlags, "hitObjectGetRayFlags", 5308},
    {Intrinsic::HitObjectSetTableIndex, "hitObjectSetShaderBindingTableRecordIndex", 5309},
    {Intrinsic::ReorderThread, "reorderThread", 5315, SpvOpReorderThreadWithHitObjectNV},
};
#undef IN_BOTH
constexpr Row kReorderByHint = {Intrinsic::ReorderThread, "reorderThread", 5314, SpvOpReorderThreadWithHintNV};

const Row& rowOf(const ir::Expr& use) {
  if (use.is(Intrinsic::ReorderThread) && use.given(0U) == nullptr) return kReorderByHint;
  const Row* row = llvm::find_if(kRows, [&](const Row& each) { return use.is(each.intrinsic); });
  require(row != std::end(kRows), "a hit object's operation has no instruction");
  return *row;
}

}  // namespace

const Reordering& reorderingOf(const Options& options) {
  const auto lists = [&](const Reordering& each) {
    return llvm::is_contained(options.vulkan.allowedExtensions, each.extension);
  };
  return options.route == Route::Glslang || (lists(kNv) && !lists(kExt)) ? kNv : kExt;
}

HitInstruction hitInstruction(lower::Context& context, const ir::Expr& use) {
  const bool isNv = reorderingOf(context.options).isNv;
  const Row& row = rowOf(use);
  if (isNv && row.nv == SpvOpNop)
    context.diagnostics.fatal(use.range, OnlyInExt, std::string("'") + ir::infoOf(use.intrinsic).name + "'");
  HitInstruction result{isNv ? static_cast<uint32_t>(row.nv) : row.ext, row.function};
  result.operands.assign(use.operands.begin(), use.operands.end());
  if (use.is(Intrinsic::HitObjectFromQuery)) {
    // The record's index counts only once it has been set by itself.
    result.operands.push_back(std::exchange(result.operands[2], ir::Builder(context.module, use.range).u32(0)));
  } else if (use.is(Intrinsic::HitObjectMakeMiss) && isNv) {
    if (ir::evaluateInteger(use.operand(1)) != 0)
      context.diagnostics.fatal(use.range, OnlyInExt, "a miss with ray flags");
    result.operands.erase(result.operands.begin() + 1);
  }
  llvm::erase_if(result.operands, [](const ir::Expr* operand) { return operand->is(ir::ExprKind::Absent); });
  return result;
}

}  // namespace hlsl2x::vulkan
