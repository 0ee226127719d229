#pragma once

#include <cstdint>

#include "hlsl2x/options.h"

namespace hlsl2x::ir {

enum class Intrinsic : uint16_t {
#define INTRINSIC(id, ...) id,
#define OPERATION(id, ...) id,
#include "ir/intrinsics.def"
};

inline constexpr unsigned kIntrinsicCount = static_cast<unsigned>(Intrinsic::ExecutionModeId) + 1;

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
  Intersection = bit(Stage::Intersection),
  AnyHit = bit(Stage::AnyHit),
  ClosestHit = bit(Stage::ClosestHit),
  Miss = bit(Stage::Miss),
  Quads = Pixel | bit(Stage::Compute) | Mesh | Amplification,
  Derivatives = Quads,  ///< Outside pixel shaders, from shader model 6.6.
  Hits = Intersection | AnyHit | ClosestHit,
  Tracers = bit(Stage::RayGeneration) | ClosestHit | Miss,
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
};

const IntrinsicInfo& infoOf(Intrinsic intrinsic);
bool isAtomic(Intrinsic intrinsic);
bool takesTexOperands(Intrinsic intrinsic);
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
enum BarrierScope : uint8_t { kGroupSync = 1, kGroupScope = 2, kDeviceScope = 4 };

}  // namespace hlsl2x::ir
