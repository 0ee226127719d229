#pragma once

#include <cstdint>
#include <optional>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "hlsl2x/options.h"
#include "ir/inline_spirv.h"
#include "support/source_location.h"

namespace hlsl2x::ir {

struct Expr;

struct Interpolation {
  bool linear = false, flat = false, noPerspective = false, centroid = false, sample = false;

  bool operator==(const Interpolation&) const = default;
};

/// The keyword on a geometry, mesh or tessellation shader's parameter.
enum class ParameterRole : uint8_t {
  None,
  Point,
  Line,
  Triangle,
  LineAdjacency,
  TriangleAdjacency,
  Vertices,
  Indices,
  Primitives,
  Payload,
  InputPatch,
  OutputPatch,  ///< From the parameter's type.
};

/// Where a field's explicit offset comes from. Its neighbours without one are placed differently for each.
enum class OffsetSource : uint8_t { None, PackOffset, Register, Vulkan };

/// Who may read or write a field of a ray's payload. Each is the position of a bit.
enum class PayloadUser : uint8_t { Caller = 0, ClosestHit = 1, Miss = 2, AnyHit = 3 };

/// One `register(...)`.
struct Register {
  char registerClass = 0;  ///< b, t, s or u; 0 if only a space is given.
  std::optional<uint32_t> number;
  std::optional<uint32_t> space;
  SourceRange range;
};

struct AttributeArgument {
  std::optional<double> number;
  llvm::StringRef text;
  SourceRange range;
  const Expr* value = nullptr;  ///< Of one that is neither a number nor text, such as a clip plane.
};

/// An attribute of a function, such as `numthreads`, with its arguments evaluated. Link gives it meaning.
struct Attribute {
  llvm::StringRef name;  ///< In lower case, with any namespace: "numthreads", "vk::early_and_late_tests".
  llvm::ArrayRef<AttributeArgument> arguments;
  SourceRange range;
};

/// What a declaration says besides its name and type. Sema fills it, and nothing changes it afterwards.
/// On a function, the semantic and its companions describe the result.
struct Annotations {
  llvm::StringRef comment;  ///< The comment just above, or else beside, the declaration, with its markers.

  llvm::StringRef semantic;  ///< As written, with its index.
  SourceRange semanticRange;
  Interpolation interpolation;
  ParameterRole role = ParameterRole::None;
  bool uniform = false;   ///< On a parameter.
  bool rowMajor = false;  ///< On a parameter or result; a field has its own flag.
  bool precise = false;
  bool globallyCoherent = false;
  /// `reordercoherent`. The resource is `globallyCoherent` too, which covers it on targets that have nothing weaker.
  bool reorderCoherent = false;
  bool exported = false;
  bool block = false;             ///< On the struct of a cbuffer, a tbuffer or $Globals.
  bool with16BitTypes = false;    ///< On such a struct, if they are enabled.
  bool qualifiedPayload = false;  ///< On a `[raypayload]` struct whose fields all say who reads and writes them.
  uint8_t payloadReaders = 0, payloadWriters = 0;  ///< On such a field: a bit for each PayloadUser.
  OffsetSource offsetSource = OffsetSource::None;

  llvm::ArrayRef<Register> registers;
  llvm::ArrayRef<Attribute> attributes;  ///< Of all the function's declarations, in order, repeats included.

  // The vk:: attributes.
  std::optional<DescriptorSlot> binding;
  bool bindingHasSet = false;
  std::optional<uint32_t> counterBinding, location, index, constantId, inputAttachmentIndex;
  llvm::StringRef builtin, imageFormat;
  bool combinedImageSampler = false;
  const InlineSpirv* spirv = nullptr;
};

inline constexpr Annotations kNoAnnotations;

}  // namespace hlsl2x::ir
