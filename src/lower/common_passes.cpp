#include "lower/common_passes.h"

#include "lower/buffers/forward_copies.h"
#include "lower/calls/copy_out_arguments.h"
#include "lower/calls/specialise_calls.h"
#include "lower/entry/lower_stage_operations.h"
#include "lower/expressions/expand_aggregates.h"
#include "lower/expressions/lower_long_vectors.h"
#include "lower/finish/prune.h"
#include "lower/handles/flatten_resource_arrays.h"
#include "lower/handles/resolve_handles.h"
#include "lower/rays/place_hit_objects.h"
#include "lower/rays/start_hit_objects.h"

namespace hlsl2x::lower {

void runCommonPasses(Context& context, const TexelOptions& texels) {
  if (context.module.hasLongVectors) HLSL2X_RUN(context, lowerLongVectors);
  HLSL2X_RUN(context, flattenResourceArrays);
  HLSL2X_RUN(context, specialiseCalls);
  HLSL2X_RUN(context, copyOutArguments);
  HLSL2X_RUN(context, expandAggregates);
  HLSL2X_RUN(context, resolveHandles);
  HLSL2X_RUN(context, forwardCopies);
  HLSL2X_RUN(context, lowerStageOperations);
  HLSL2X_RUN(context, lowerTexels, texels);
  HLSL2X_RUN(context, prune);
}

void runHitObjectPasses(Context& context) {
  if (!context.module.hasObjectType(ir::ObjectKind::HitObject)) return;
  HLSL2X_RUN(context, startHitObjects);
  HLSL2X_RUN(context, placeHitObjects);
}

}  // namespace hlsl2x::lower
