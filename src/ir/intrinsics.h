#pragma once

#include <cstdint>

#include "hlsl2x/options.h"

namespace hlsl2x::ir {

enum class Intrinsic : uint16_t {
#define INTRINSIC(id, ...) id,
#define OPERATION(id, ...) id,
#include "ir/intrinsics.def"
};

/// Each intrinsic is in one family. `|` makes a set of them.
enum class Family : uint32_t {
  Math = 1U << 0,  ///< Component by component, with `all`, `any` and `select`.
  Clip = 1U << 1,
  Geometric = 1U << 2,  ///< On whole vectors and matrices.
  Division = 1U << 3,
  Bits = 1U << 4,
  Packed = 1U << 5,  ///< On bytes or halves that share a word.
  Derivative = 1U << 6,
  Interpolant = 1U << 7,
  PixelState = 1U << 8,
  Barrier = 1U << 9,
  Atomic = 1U << 10,
  WaveVote = 1U << 11,       ///< On bools, or about the lanes themselves.
  WaveValue = 1U << 12,      ///< Moves or combines the lanes' values.
  WavePartition = 1U << 13,  ///< WaveMatch and WaveMultiPrefix*.
  Quad = 1U << 14,
  Sampling = 1U << 15,    ///< Sample* and Gather*, which convert texels and may compare them.
  RawTexel = 1U << 16,    ///< TexelLoad and GatherRaw.
  TexelOther = 1U << 17,  ///< The other operations that take the operands of Tex.
  Size = 1U << 18,        ///< GetDimensions and other questions about a resource.
  BufferAccess = 1U << 19,
  Counter = 1U << 20,
  Handle = 1U << 21,
  Stream = 1U << 22,
  MeshOutput = 1U << 23,
  TessFactor = 1U << 24,
  Ray = 1U << 25,
  RayQuery = 1U << 26,
  Vulkan = 1U << 27,
  HitObject = 1U << 28,  ///< With MaybeReorderThread.
};
constexpr Family operator|(Family a, Family b) { return Family{static_cast<uint32_t>(a) | static_cast<uint32_t>(b)}; }
constexpr bool overlap(Family a, Family b) { return (static_cast<uint32_t>(a) & static_cast<uint32_t>(b)) != 0; }

inline constexpr Family kLaneFamilies = Family::WaveVote | Family::WaveValue | Family::WavePartition | Family::Quad;
inline constexpr Family kTextureFamilies = Family::Sampling | Family::RawTexel | Family::TexelOther;

inline constexpr unsigned kIntrinsicCount = 0
#define INTRINSIC(...) +1
#define OPERATION(...) +1
#include "ir/intrinsics.def"
    ;

enum class Effects : uint8_t {
  Pure,        ///< Apart from its output operands.
  Reads,       ///< The result depends on state that others change.
  Convergent,  ///< The result depends on which lanes run it: never move it across control flow.
  Writes,
};

/// The words of the table's columns.
namespace traits {

enum Scalars : uint8_t { None = 0, Bools = 1, Integers = 2, Floats = 4, Doubles = 8, Numbers = 14 };
/// Vectors takes scalars too.
enum Shapes : uint8_t { Fixed, AnyShape, Vectors, Vector3, Vector4, Squares };

constexpr uint16_t bit(Stage stage) { return uint16_t{1} << static_cast<unsigned>(stage); }
enum Stages : uint16_t {
  AnyStage = 0xFFFF,
  Pixel = bit(Stage::Pixel),
  Geometry = bit(Stage::Geometry),
  Mesh = bit(Stage::Mesh),
  Amplification = bit(Stage::Amplification),
  RayGeneration = bit(Stage::RayGeneration),
  Intersection = bit(Stage::Intersection),
  AnyHit = bit(Stage::AnyHit),
  ClosestHit = bit(Stage::ClosestHit),
  Miss = bit(Stage::Miss),
  Quads = Pixel | bit(Stage::Compute) | Mesh | Amplification,
  Derivatives = Quads,  ///< Outside pixel shaders, from shader model 6.6.
  Hits = Intersection | AnyHit | ClosestHit,
  Tracers = RayGeneration | ClosestHit | Miss,
  Callers = Tracers | bit(Stage::Callable),
  RayStages = Callers | Hits,
};

}  // namespace traits

struct IntrinsicInfo {
  const char* name;
  const char* signature;
  bool regular;  ///< An INTRINSIC row: sema resolves calls from the signature alone.
  uint8_t scalars;
  traits::Shapes shapes;
  Effects effects;
  uint16_t stages;
  uint8_t shaderModel;
  Family family;
};

const IntrinsicInfo& infoOf(Intrinsic intrinsic);
inline bool isIn(Intrinsic intrinsic, Family families) { return overlap(infoOf(intrinsic).family, families); }
inline bool isAtomic(Intrinsic intrinsic) { return isIn(intrinsic, Family::Atomic); }
inline bool takesTexOperands(Intrinsic intrinsic) { return isIn(intrinsic, kTextureFamilies); }
/// Whether the intrinsic may change this operand, which is then an l-value.
bool writesOperand(Intrinsic intrinsic, unsigned index);

/// The operands of a texture operation. All are there; those not given are Absent.
enum class Tex : uint8_t {
  Texture,
  Sampler,     ///< Absent for a combined texture.
  Coordinate,  ///< With the array layer last. Floats; for a load or store, ints or uints. CalculateLod has no layer.
  Compare,
  Bias,
  Level,  ///< A float; for a load, an int or uint, present if and only if the texture can have mip levels.
  GradientX,
  GradientY,
  Offset,
  Offset1,
  Offset2,
  Offset3,  ///< Ints, one for each axis.
  MinLod,
  SampleIndex,
  Component,  ///< An int literal.
  Value,
  Status,  ///< A uint.
};
inline constexpr unsigned kTexOperandCount = static_cast<unsigned>(Tex::Status) + 1;

/// As HLSL's MEMORY_TYPE_FLAG and BARRIER_SEMANTIC_FLAG.
enum BarrierMemory : uint8_t { kUavMemory = 1, kGroupSharedMemory = 2 };
enum BarrierScope : uint8_t { kGroupSync = 1, kGroupScope = 2, kDeviceScope = 4, kReorderScope = 8 };

/// RAY_FLAG_FORCE_OMM_2_STATE, which has the same value in SPIR-V.
inline constexpr uint32_t kForceMicromapTwoState = 0x400;

/// Whether the source may use what a shader model brings. If none was asked for, it may use all.
inline bool allowsShaderModel(const Options& options, unsigned model) {
  return options.shaderModel.origin == ShaderModelOption::Origin::Default || options.shaderModel >= model;
}

}  // namespace hlsl2x::ir
