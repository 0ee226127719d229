#include "lower/common_passes.h"

#include "lower/copy_out_arguments.h"
#include "lower/expand_aggregates.h"
#include "lower/flatten_resource_arrays.h"
#include "lower/forward_copies.h"
#include "lower/lower_stage_operations.h"
#include "lower/lower_texels.h"
#include "lower/prune.h"
#include "lower/resolve_handles.h"
#include "lower/specialise_calls.h"

namespace hlsl2x::lower {

void runCommonPasses(Context& context) {
  HLSL2X_RUN(context, flattenResourceArrays);
  HLSL2X_RUN(context, specialiseCalls);
  HLSL2X_RUN(context, copyOutArguments);
  HLSL2X_RUN(context, expandAggregates);
  HLSL2X_RUN(context, resolveHandles);
  HLSL2X_RUN(context, forwardCopies);
  HLSL2X_RUN(context, lowerStageOperations);
  HLSL2X_RUN(context, lowerTexels);
  HLSL2X_RUN(context, prune);
}

}  // namespace hlsl2x::lower
