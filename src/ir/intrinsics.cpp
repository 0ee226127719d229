#include "ir/intrinsics.h"

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::ir {
namespace {

using namespace traits;

constexpr IntrinsicInfo kTable[] = {
#define INTRINSIC(id, name, signature, scalars, shapes, effects, stages, model, family) \
  {name, signature, true, scalars, shapes, Effects::effects, stages, model, Family::family},
#define OPERATION(id, name, signature, effects, stages, model, family) \
  {name, signature, false, None, Fixed, Effects::effects, stages, model, Family::family},
#include "ir/intrinsics.def"
};

/// A bit for each parameter that a signature marks as written.
constexpr uint32_t writtenOperands(const char* signature) {
  uint32_t mask = 0;
  int index = -1;
  for (const char* at = signature; *at != '\0'; ++at) {
    if (*at == ' ') ++index;
    if (*at == '>' || *at == '&') mask |= 1U << index;
  }
  return mask;
}

constexpr uint32_t kWrittenOperands[] = {
#define INTRINSIC(id, name, signature, ...) writtenOperands(signature),
#define OPERATION(id, name, signature, ...) writtenOperands(signature),
#include "ir/intrinsics.def"
};

constexpr unsigned kTraceRayPayload = 10;

}  // namespace

const IntrinsicInfo& infoOf(Intrinsic intrinsic) { return kTable[static_cast<unsigned>(intrinsic)]; }

bool writesOperand(Intrinsic intrinsic, unsigned index) {
  if (takesTexOperands(intrinsic)) return index == static_cast<unsigned>(Tex::Status);
  if (intrinsic == Intrinsic::TraceRay) return index == kTraceRayPayload;
  return index < 32 && (kWrittenOperands[static_cast<unsigned>(intrinsic)] >> index & 1) != 0;
}

}  // namespace hlsl2x::ir
