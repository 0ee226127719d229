#include "target/msl/reserved_words.h"

#include <algorithm>
#include <string_view>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "target/msl/helpers.h"

namespace hlsl2x::msl {
namespace {

// clang-format off
/// Keywords, macros, types, and the few names that the printer gives.
constexpr std::string_view kReserved[] = {
    "CHAR_BIT", "CHAR_MAX", "CHAR_MIN", "FP_ILOGB0", "FP_ILOGBNAN", "HUGE_VAL", "HUGE_VALBF", "HUGE_VALF", "HUGE_VALH",
    "INFINITY", "INT_MAX", "INT_MIN", "LLONG_MAX", "LLONG_MIN", "LONG_MAX", "LONG_MIN", "MAXBFLOAT", "MAXDOUBLE",
    "MAXFLOAT", "MAXHALF", "MeshOutput", "NAN", "NULL", "SCHAR_MAX", "SCHAR_MIN", "SHRT_MAX", "SHRT_MIN",
    "STATIC_DATA_TRACEPOINT", "STATIC_DATA_TRACEPOINT_V", "ShaderGlobals", "UCHAR_MAX", "UINT_MAX", "ULLONG_MAX",
    "ULONG_MAX", "USHRT_MAX", "VARIABLE_TRACEPOINT", "alignas", "alignof", "and", "and_eq", "array", "as_type", "asm",
    "assert", "atomic_int", "atomic_uint", "atomic_ulong", "auto", "bfloat", "bitand", "bitor", "bool", "break", "case",
    "catch", "char", "char16_t", "char32_t", "class", "coherent", "compl", "const", "const_cast", "constant",
    "constexpr", "continue", "decltype", "default", "delete", "depth2d", "depth2d_array", "depth2d_ms",
    "depth2d_ms_array", "depthcube", "depthcube_array", "device", "do", "double", "dynamic_cast", "else", "enum",
    "explicit", "export", "extern", "false", "float", "for", "fragment", "friend", "goto", "half", "if", "inline",
    "int", "int16_t", "int32_t", "int64_t", "int8_t", "interpolant", "intptr_t", "is_function_constant_defined",
    "kernel", "llong", "long", "main", "memory_coherence_device", "memory_order_relaxed", "memory_order_seq_cst",
    "meshElement", "meshGrid", "meshOutput", "mesh_grid_properties", "metal", "mutable", "namespace", "new", "noexcept",
    "not", "not_eq", "nullptr", "object_data", "operator", "or", "or_eq", "os_log_default", "private", "protected",
    "ptrdiff_t", "public", "ray_data", "register", "reinterpret_cast", "restrict", "return", "sampler", "shaderGlobals",
    "short", "signed", "simd", "size_t", "sizeof", "static", "static_assert", "static_cast", "std", "struct", "switch",
    "template", "texture1d", "texture1d_array", "texture2d", "texture2d_array", "texture2d_ms", "texture2d_ms_array",
    "texture3d", "texture_buffer", "texturecube", "texturecube_array", "this", "thread", "thread_local",
    "thread_scope_device", "thread_scope_threadgroup", "threadgroup", "threadgroup_imageblock", "throw", "true", "try",
    "typedef", "typeid", "typename", "typeof", "uchar", "uint", "uint16_t", "uint32_t", "uint64_t", "uint8_t",
    "uintptr_t", "ullong", "ulong", "union", "unsigned", "ushort", "using", "vertex", "virtual", "void", "volatile",
    "wchar_t", "while", "xor", "xor_eq",
};

constexpr std::string_view kLibrary[] = {
    "abs", "absdiff", "access", "acos", "acosh", "address", "addsat", "all", "any", "array_ref", "asin", "asinh",
    "atan", "atan2", "atanh", "atomic", "atomic_bool", "atomic_compare_exchange_weak_explicit",
    "atomic_exchange_explicit", "atomic_fetch_add_explicit", "atomic_fetch_and_explicit", "atomic_fetch_max_explicit",
    "atomic_fetch_min_explicit", "atomic_fetch_or_explicit", "atomic_fetch_sub_explicit", "atomic_fetch_xor_explicit",
    "atomic_float", "atomic_load_explicit", "atomic_max_explicit", "atomic_min_explicit", "atomic_store_explicit",
    "atomic_thread_fence", "bias", "border_color", "ceil", "clamp", "clz", "command_buffer", "compare_func",
    "component", "compute_command", "conditional", "coord", "copysign", "cos", "cosh", "cospi", "cross", "ctz",
    "detail", "determinant", "dfdx", "dfdy", "discard_fragment", "distance", "distance_squared", "divide", "dot",
    "enable_if", "exp", "exp10", "exp2", "extract_bits", "fabs", "faceforward", "fast", "fdim", "filter", "floor",
    "fma", "fmax", "fmax3", "fmedian3", "fmin", "fmin3", "fmod", "fract", "frexp", "fwidth", "get_num_samples",
    "get_sample_position", "gradient2d", "gradient3d", "gradientcube", "hadd", "ilogb", "imageblock", "insert_bits",
    "interpolation", "is_null_texture", "is_same", "isfinite", "isinf", "isnan", "isnormal", "isordered", "isunordered",
    "ldexp", "length", "length_squared", "level", "lod_clamp", "log", "log10", "log2", "mad24", "madhi", "madsat",
    "mag_filter", "matrix", "max", "max3", "max_anisotropy", "median3", "mem_flags", "memory_coherence", "memory_order",
    "mesh", "min", "min3", "min_filter", "min_lod_clamp", "mip_filter", "mix", "modf", "mul24", "mulhi", "nextafter",
    "normalize", "numeric_limits", "os_log", "pack_float_to_snorm2x16", "pack_float_to_snorm4x8",
    "pack_float_to_srgb_unorm4x8", "pack_float_to_unorm10a2", "pack_float_to_unorm2x16", "pack_float_to_unorm4x8",
    "pack_float_to_unorm565", "packed_vec", "patch_control_point", "popcount", "pow", "powr", "precise",
    "primitive_type", "quad_all", "quad_any", "quad_broadcast", "quad_shuffle", "quad_shuffle_xor", "quad_vote",
    "r16snorm", "r16unorm", "r8snorm", "r8unorm", "raytracing", "reduction", "reflect", "refract", "remove_reference",
    "render_command", "reverse_bits", "rg11b10f", "rg16snorm", "rg16unorm", "rg8snorm", "rg8unorm", "rgb10a2", "rgb9e5",
    "rgba16snorm", "rgba16unorm", "rgba8snorm", "rgba8unorm", "rhadd", "rint", "rotate", "round", "rsqrt", "saturate",
    "select", "sign", "signbit", "simd_all", "simd_and", "simd_any", "simd_ballot", "simd_broadcast",
    "simd_broadcast_first", "simd_is_first", "simd_is_helper_thread", "simd_max", "simd_min", "simd_or",
    "simd_prefix_exclusive_product", "simd_prefix_exclusive_sum", "simd_prefix_inclusive_product",
    "simd_prefix_inclusive_sum", "simd_product", "simd_shuffle", "simd_shuffle_down", "simd_shuffle_up",
    "simd_shuffle_xor", "simd_sum", "simd_vote", "simd_xor", "simdgroup_barrier", "simdgroup_matrix", "sin", "sincos",
    "sinh", "sinpi", "smoothstep", "sparse_color", "sqrt", "srgba8unorm", "step", "subsat", "tan", "tanh", "tanpi",
    "thread_scope", "threadgroup_barrier", "topology", "transpose", "trunc", "uniform", "unpack_snorm2x16_to_float",
    "unpack_snorm4x8_to_float", "unpack_unorm10a2_to_float", "unpack_unorm2x16_to_float",
    "unpack_unorm4x8_srgb_to_float", "unpack_unorm4x8_to_float", "unpack_unorm565_to_float", "vec",
    "visible_function_table",
};
// clang-format on
static_assert(std::ranges::is_sorted(kReserved) && std::ranges::is_sorted(kLibrary));

bool isVectorOrMatrixType(llvm::StringRef name) {
  if (!llvm::isDigit(name.back())) return false;
  name.consume_front("packed_");
  name.consume_front("u");
  const llvm::StringRef scalar = name.rtrim("123468x");
  return llvm::is_contained({"bool", "char", "short", "int", "long", "half", "bfloat", "float", "double"}, scalar);
}

/// M_PI_F, FLT_MAX and their kin.
bool isMathMacro(llvm::StringRef name) {
  static constexpr llvm::StringLiteral kConstants[] = {"E",    "LOG2E", "LOG10E", "LN2",      "LN10",  "PI",     "PI_2",
                                                       "PI_4", "1_PI",  "2_PI",   "2_SQRTPI", "SQRT2", "SQRT1_2"};
  static constexpr llvm::StringLiteral kLimits[] = {"DIG",        "MANT_DIG", "MAX_10_EXP", "MAX_EXP",
                                                    "MIN_10_EXP", "MIN_EXP",  "RADIX",      "MAX",
                                                    "MIN",        "EPSILON",  "DECIMAL_DIG"};
  if (name.consume_front("M_")) {
    if (!name.consume_back("_F") && !name.consume_back("_H")) name.consume_back("_BF");
    return llvm::is_contained(kConstants, name);
  }
  const auto [type, limit] = name.split('_');
  return llvm::is_contained({"FLT", "HALF", "BFLT", "DBL"}, type) && llvm::is_contained(kLimits, limit);
}

}  // namespace

bool isReserved(llvm::StringRef name) {
  return name.empty() || std::ranges::binary_search(kReserved, std::string_view(name)) || name.starts_with("__") ||
         name.starts_with("METAL_") || isVectorOrMatrixType(name) || isMathMacro(name) || isHelperName(name);
}

bool isLibraryName(llvm::StringRef name) { return std::ranges::binary_search(kLibrary, std::string_view(name)); }

}  // namespace hlsl2x::msl
