#include "target/wgsl/reserved_words.h"

#include <algorithm>
#include <string_view>

#include "target/wgsl/formats.h"

namespace hlsl2x::wgsl {
namespace {

// clang-format off
constexpr std::string_view kWords[] = {
    "NULL", "Self", "_", "abs", "abstract", "acos", "active", "alias", "alignas", "alignof", "all", "any", "array",
    "arrayLength", "as", "asin", "asm", "asm_fragment", "async", "atan", "atan2", "atomic", "atomicAdd", "atomicAnd",
    "atomicCompareExchangeWeak", "atomicExchange", "atomicLoad", "atomicMax", "atomicMin", "atomicOr", "atomicStore",
    "atomicXor", "attribute", "auto", "await", "become", "binding_array", "bitcast", "bool", "break", "case", "cast",
    "catch", "ceil", "clamp", "class", "co_await", "co_return", "co_yield", "coherent", "column_major", "common",
    "compile", "compile_fragment", "concept", "const", "const_assert", "const_cast", "consteval", "constexpr",
    "constinit", "continue", "continuing", "cos", "cosh", "countOneBits", "crate", "cross", "debugger", "decltype",
    "default", "degrees", "delete", "demote", "demote_to_helper", "determinant", "diagnostic", "discard", "distance",
    "do", "dot", "dpdx", "dpdxCoarse", "dpdxFine", "dpdy", "dpdyCoarse", "dpdyFine", "dynamic_cast", "else", "enable",
    "enum", "exp", "exp2", "explicit", "export", "extends", "extern", "external", "f16", "f32", "f64", "faceForward",
    "fallthrough", "false", "filter", "final", "finally", "firstLeadingBit", "firstTrailingBit", "floor", "fn", "for",
    "fract", "friend", "from", "function", "fwidth", "fxgroup", "get", "goto", "groupshared", "highp", "i32", "i64",
    "if", "impl", "implements", "import", "inline", "instanceof", "interface", "inverseSqrt", "layout", "length", "let",
    "log", "log2", "loop", "lowp", "macro", "macro_rules", "match", "max", "mediump", "meta", "min", "mod", "module",
    "move", "mut", "mutable", "namespace", "new", "nil", "noexcept", "noinline", "nointerpolation", "non_coherent",
    "noncoherent", "noperspective", "normalize", "null", "nullptr", "of", "operator", "override", "package",
    "packoffset", "partition", "pass", "patch", "pixelfragment", "pow", "precise", "precision", "premerge", "priv",
    "private", "protected", "ptr", "pub", "public", "quadBroadcast", "quadSwapDiagonal", "quadSwapX", "quadSwapY",
    "radians", "read", "read_write", "readonly", "ref", "reflect", "refract", "regardless", "register",
    "reinterpret_cast", "require", "requires", "resource", "restrict", "return", "reverseBits", "round", "sampler",
    "sampler_comparison", "saturate", "select", "self", "set", "shared", "sign", "sin", "sinh", "sizeof", "smooth",
    "snorm", "sqrt", "static", "static_assert", "static_cast", "std", "step", "storage", "storageBarrier", "struct",
    "subgroupAdd", "subgroupAll", "subgroupAnd", "subgroupAny", "subgroupBallot", "subgroupBroadcastFirst",
    "subgroupElect", "subgroupExclusiveAdd", "subgroupExclusiveMul", "subgroupMax", "subgroupMin", "subgroupMul",
    "subgroupOr", "subgroupShuffle", "subgroupXor", "subroutine", "super", "switch", "tan", "tanh", "target",
    "template", "textureBarrier", "textureDimensions", "textureGather", "textureGatherCompare", "textureLoad",
    "textureNumLayers", "textureNumLevels", "textureNumSamples", "textureSample", "textureSampleBias",
    "textureSampleCompare", "textureSampleCompareLevel", "textureSampleGrad", "textureSampleLevel", "textureStore",
    "texture_2d", "texture_2d_array", "texture_3d", "texture_cube", "texture_cube_array", "texture_depth_2d",
    "texture_depth_2d_array", "texture_depth_cube", "texture_depth_cube_array", "texture_multisampled_2d",
    "texture_storage_2d", "texture_storage_2d_array", "texture_storage_3d", "this", "thread_local", "throw", "trait",
    "transpose", "true", "trunc", "try", "type", "typedef", "typeid", "typename", "typeof", "u32", "u64", "uniform",
    "union", "unless", "unorm", "unsafe", "unsized", "use", "using", "var", "varying", "virtual", "volatile", "wgsl",
    "where", "while", "with", "workgroup", "workgroupBarrier", "workgroupUniformLoad", "write", "writeonly", "yield",
};
// clang-format on
static_assert(std::ranges::is_sorted(kWords));

/// `vec3`, `vec3f`, `mat2x4`, `mat2x4h`...
bool isShape(llvm::StringRef name) {
  if (!name.consume_front("vec") && !name.consume_front("mat")) return false;
  const llvm::StringRef sizes = name.rtrim("fhiu");
  return name.size() <= sizes.size() + 1 && !sizes.empty() && sizes.find_first_not_of("234x") == llvm::StringRef::npos;
}

}  // namespace

bool isReserved(llvm::StringRef name) {
  return name.empty() || name.starts_with("__") || std::ranges::binary_search(kWords, std::string_view(name)) ||
         isShape(name) || isFormat(name);
}

}  // namespace hlsl2x::wgsl
