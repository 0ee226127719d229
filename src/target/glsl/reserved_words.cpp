#include "target/glsl/reserved_words.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <numeric>
#include <string_view>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl2x::glsl {
namespace {

// Built-in functions are here because ESSL forbids overloading them, and a variable would hide one.
// clang-format off
constexpr std::string_view kWords[] = {
    "EmitStreamVertex", "EmitVertex", "EndPrimitive", "EndStreamPrimitive", "VULKAN", "abs", "absoluteDifference",
    "acos", "acosh", "active", "addSaturate", "all", "allInvocations", "allInvocationsEqual", "any", "anyInvocation",
    "asin", "asinh", "asm", "atan", "atanh", "atomicAdd", "atomicAnd", "atomicCompSwap", "atomicCounter",
    "atomicCounterAdd", "atomicCounterAnd", "atomicCounterCompSwap", "atomicCounterDecrement",
    "atomicCounterExchange", "atomicCounterIncrement", "atomicCounterMax", "atomicCounterMin", "atomicCounterOr",
    "atomicCounterSubtract", "atomicCounterXor", "atomicExchange", "atomicLoad", "atomicMax", "atomicMin", "atomicOr",
    "atomicStore", "atomicXor", "atomic_uint", "attribute", "average", "averageRounded", "barrier", "bfloat16_t",
    "bitCount", "bitfieldExtract", "bitfieldInsert", "bitfieldReverse", "bool", "break", "buffer", "case", "cast",
    "ceil", "centroid", "clamp", "class", "coherent", "common", "const", "continue", "controlBarrier",
    "controlBarrierArrive", "controlBarrierWait", "coopMatLoad", "coopMatMulAdd", "coopMatStore", "coopmat", "cos",
    "cosh", "countLeadingZeros", "countTrailingZeros", "cross", "dFdx", "dFdxCoarse", "dFdxFine", "dFdy",
    "dFdyCoarse", "dFdyFine", "default", "defined", "degrees", "demote", "determinant", "devicecoherent", "discard",
    "distance", "do", "dot", "double", "doubleBitsToInt64", "doubleBitsToUint64", "else", "enum", "equal", "exp",
    "exp2", "extern", "external", "faceforward", "false", "filter", "findLSB", "findMSB", "fixed", "flat", "float",
    "float16BitsToInt16", "float16BitsToUint16", "float16_t", "float32_t", "float64_t", "floatBitsToInt",
    "floatBitsToUint", "floor", "fma", "for", "fract", "frexp", "ftransform", "fwidth", "fwidthCoarse", "fwidthFine",
    "goto", "greaterThan", "greaterThanEqual", "groupMemoryBarrier", "half", "halfBitsToInt16", "halfBitsToUint16",
    "highp", "if", "imageAtomicAdd", "imageAtomicAnd", "imageAtomicCompSwap", "imageAtomicExchange",
    "imageAtomicLoad", "imageAtomicMax", "imageAtomicMin", "imageAtomicOr", "imageAtomicStore", "imageAtomicXor",
    "imageLoad", "imageSamples", "imageSize", "imageStore", "imulExtended", "in", "inline", "inout", "input", "int",
    "int16BitsToFloat16", "int16BitsToHalf", "int16_t", "int32_t", "int64BitsToDouble", "int64_t", "int8_t",
    "intBitsToFloat", "interface", "interpolateAtCentroid", "interpolateAtOffset", "interpolateAtSample", "invariant",
    "inverse", "inversesqrt", "isinf", "isnan", "layout", "ldexp", "length", "lessThan", "lessThanEqual", "log",
    "log2", "long", "lowp", "main", "matrixCompMult", "max", "max3", "mediump", "memoryBarrier",
    "memoryBarrierAtomicCounter", "memoryBarrierBuffer", "memoryBarrierImage", "memoryBarrierShared", "mid3", "min",
    "min3", "mix", "mod", "modf", "multiply32x16", "namespace", "noinline", "noise1", "noise2", "noise3", "noise4",
    "nonprivate", "nontemporal", "noperspective", "normalize", "not", "notEqual", "out", "outerProduct", "output",
    "pack16", "pack32", "pack64", "packDouble2x32", "packFloat2x16", "packHalf2x16", "packInt2x16", "packInt2x32",
    "packInt4x16", "packSnorm2x16", "packSnorm4x8", "packUint2x16", "packUint2x32", "packUint4x16", "packUnorm2x16",
    "packUnorm4x8", "packed", "partition", "patch", "pow", "precise", "precision", "public", "queuefamilycoherent",
    "radians", "readonly", "reflect", "refract", "resource", "restrict", "return", "round", "roundEven", "row_major",
    "sample", "sampler", "samplerShadow", "shadercallcoherent", "shadow1D", "shadow2D", "shared", "short", "sign",
    "sin", "sinh", "sizeof", "smooth", "smoothstep", "sqrt", "static", "step", "struct", "subgroupAdd", "subgroupAll",
    "subgroupAllEqual", "subgroupAnd", "subgroupAny", "subgroupBallot", "subgroupBallotBitCount",
    "subgroupBallotBitExtract", "subgroupBallotExclusiveBitCount", "subgroupBallotFindLSB", "subgroupBallotFindMSB",
    "subgroupBallotInclusiveBitCount", "subgroupBarrier", "subgroupBroadcast", "subgroupBroadcastFirst",
    "subgroupClusteredAdd", "subgroupClusteredAnd", "subgroupClusteredMax", "subgroupClusteredMin",
    "subgroupClusteredMul", "subgroupClusteredOr", "subgroupClusteredRotate", "subgroupClusteredXor", "subgroupElect",
    "subgroupExclusiveAdd", "subgroupExclusiveAnd", "subgroupExclusiveMax", "subgroupExclusiveMin",
    "subgroupExclusiveMul", "subgroupExclusiveOr", "subgroupExclusiveXor", "subgroupInclusiveAdd",
    "subgroupInclusiveAnd", "subgroupInclusiveMax", "subgroupInclusiveMin", "subgroupInclusiveMul",
    "subgroupInclusiveOr", "subgroupInclusiveXor", "subgroupInverseBallot", "subgroupMax", "subgroupMemoryBarrier",
    "subgroupMemoryBarrierBuffer", "subgroupMemoryBarrierImage", "subgroupMemoryBarrierShared", "subgroupMin",
    "subgroupMul", "subgroupOr", "subgroupQuadAll", "subgroupQuadAny", "subgroupQuadBroadcast",
    "subgroupQuadSwapDiagonal", "subgroupQuadSwapHorizontal", "subgroupQuadSwapVertical", "subgroupRotate",
    "subgroupShuffle", "subgroupShuffleDown", "subgroupShuffleUp", "subgroupShuffleXor", "subgroupXor",
    "subgroupcoherent", "subpassLoad", "subroutine", "subtractSaturate", "superp", "switch", "tan", "tanh",
    "template", "terminateInvocation", "texelFetch", "texelFetchOffset", "texture", "textureGather",
    "textureGatherOffset", "textureGatherOffsets", "textureGrad", "textureGradOffset", "textureLod",
    "textureLodOffset", "textureOffset", "textureProj", "textureProjGrad", "textureProjGradOffset", "textureProjLod",
    "textureProjLodOffset", "textureProjOffset", "textureQueryLOD", "textureQueryLevels", "textureQueryLod",
    "textureSamples", "textureSize", "this", "transpose", "true", "trunc", "typedef", "uaddCarry", "uint",
    "uint16BitsToFloat16", "uint16BitsToHalf", "uint16_t", "uint32_t", "uint64BitsToDouble", "uint64_t", "uint8_t",
    "uintBitsToFloat", "umulExtended", "uniform", "union", "unpack16", "unpack32", "unpack8", "unpackDouble2x32",
    "unpackFloat2x16", "unpackHalf2x16", "unpackInt2x16", "unpackInt2x32", "unpackInt4x16", "unpackSnorm2x16",
    "unpackSnorm4x8", "unpackUint2x16", "unpackUint2x32", "unpackUint4x16", "unpackUnorm2x16", "unpackUnorm4x8",
    "unsigned", "using", "usubBorrow", "varying", "vector", "void", "volatile", "while", "workgroupcoherent",
    "writeonly",
};
// clang-format on
static_assert(std::ranges::is_sorted(kWords));

/// Where the words of each first character start, and at the next index end.
constexpr auto kStarts = [] {
  std::array<uint16_t, 257> starts = {};
  for (const std::string_view word : kWords) ++starts[word.front() + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}();

bool isWord(std::string_view name) {
  const auto first = static_cast<unsigned char>(name.front());
  return std::find(kWords + kStarts[first], kWords + kStarts[first + 1], name) != kWords + kStarts[first + 1];
}

template <typename... Prefixes>
bool consumeAny(llvm::StringRef& name, const Prefixes&... prefixes) {
  return (name.consume_front(prefixes) || ...);
}

/// What follows the component kind in the name of a vector, matrix, sampler, texture or image type.
bool isTypeStem(llvm::StringRef name) {
  if (consumeAny(name, "vec", "mat")) {
    const auto isSize = [](llvm::StringRef size) { return size.size() == 1 && size[0] >= '2' && size[0] <= '4'; };
    return isSize(name) ||
           (name.size() == 3 && name[1] == 'x' && isSize(name.take_front()) && isSize(name.take_back()));
  }
  if (name.consume_front("subpassInput")) return name.empty() || name == "MS";
  if (!consumeAny(name, "sampler", "texture", "image") || !consumeAny(name, "1D", "2D", "3D", "Cube", "Buffer"))
    return false;
  while (consumeAny(name, "MS", "Rect", "Array", "Shadow", "Proj", "Lod")) {
  }
  return name.empty();
}

bool isTypeName(llvm::StringRef name) {
  if (isTypeStem(name)) return true;
  return consumeAny(name, "b", "d", "f", "h", "i", "u") && isTypeStem(name.ltrim("123468"));
}

/// Extensions name their additions as `rayQueryEXT` does.
bool belongsToExtension(llvm::StringRef name) {
  if (name.size() < 8 || !llvm::isUpper(name.back())) return false;
  return llvm::any_of(
      std::initializer_list<llvm::StringLiteral>{"EXT", "ARB", "KHR", "NV", "AMD", "OES", "ARM", "QCOM"},
      [&](llvm::StringRef vendor) {
        return name.ends_with(vendor) && llvm::isLower(name.drop_back(vendor.size()).back());
      });
}

bool isSpecConstantMacro(llvm::StringRef name) {
  return name.consume_front(kSpecConstantMacro) && !name.empty() && llvm::all_of(name, llvm::isDigit);
}

}  // namespace

bool isReserved(llvm::StringRef name) {
  llvm::StringRef rest = name;
  return name.empty() || isWord(name) || isTypeName(name) || belongsToExtension(name) || name.contains("__") ||
         isSpecConstantMacro(name) || consumeAny(rest, "gl_", "GL_", "spirv_", "webgl_", "_webgl_");
}

}  // namespace hlsl2x::glsl
