#include "sema/builtins.h"

namespace hlsl2x::sema {
namespace {

struct NamedValue {
  llvm::StringLiteral name;
  uint32_t value;
};

constexpr NamedValue kConstants[] = {
    {"RAY_FLAG_NONE", 0},
    {"RAY_FLAG_FORCE_OPAQUE", 0x1},
    {"RAY_FLAG_FORCE_NON_OPAQUE", 0x2},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20},
    {"RAY_FLAG_CULL_OPAQUE", 0x40},
    {"RAY_FLAG_CULL_NON_OPAQUE", 0x80},
    {"RAY_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAY_FLAG_FORCE_OMM_2_STATE", 0x400},
    {"RAYQUERY_FLAG_NONE", 0},
    {"RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 0x1},
    {"COMMITTED_NOTHING", 0},
    {"COMMITTED_TRIANGLE_HIT", 1},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
    {"HIT_KIND_NONE", 0},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE},
    {"HIT_KIND_TRIANGLE_BACK_FACE", 0xFF},
    {"SAMPLER_FEEDBACK_MIN_MIP", 0},
    {"SAMPLER_FEEDBACK_MIP_REGION_USED", 1},
    {"UAV_MEMORY", ir::kUavMemory},
    {"GROUP_SHARED_MEMORY", ir::kGroupSharedMemory},
    {"NODE_INPUT_MEMORY", 0x4},
    {"NODE_OUTPUT_MEMORY", 0x8},
    {"ALL_MEMORY", 0xF},
    {"GROUP_SYNC", ir::kGroupSync},
    {"GROUP_SCOPE", ir::kGroupScope},
    {"DEVICE_SCOPE", ir::kDeviceScope},
    {"REORDER_SCOPE", ir::kReorderScope},
    {"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 0x1},
    {"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 0x2},
    {"STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 0x1},
    {"STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 0x2},
    {"STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 0x4},
    {"RAYTRACING_PIPELINE_FLAG_NONE", 0},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", 0x400},
};

constexpr NamedValue kVkConstants[] = {
    {"CrossDeviceScope", 0}, {"DeviceScope", 1},     {"WorkgroupScope", 2},
    {"SubgroupScope", 3},    {"InvocationScope", 4}, {"QueueFamilyScope", 5},
};

ir::Expr* findConstant(Context& cx, llvm::ArrayRef<NamedValue> table, llvm::StringRef name, SourceRange where) {
  const NamedValue* row = llvm::find_if(table, [&](const NamedValue& each) { return each.name == name; });
  return row == table.end() ? nullptr : cx.at(where).u32(row->value);
}

}  // namespace

ir::Expr* builtinConstant(Context& cx, llvm::StringRef name, SourceRange where) {
  return findConstant(cx, kConstants, name, where);
}

ir::Expr* vkConstant(Context& cx, llvm::StringRef name, SourceRange where) {
  return findConstant(cx, kVkConstants, name, where);
}

std::vector<llvm::StringRef> builtinConstantNames(bool inVk) {
  std::vector<llvm::StringRef> names;
  for (const NamedValue& row : inVk ? llvm::ArrayRef(kVkConstants) : llvm::ArrayRef(kConstants))
    names.push_back(row.name);
  return names;
}

}  // namespace hlsl2x::sema
