#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Moves the body of an entry point's function into its wrapper, where the two would compete for one name and the
/// function returns only at its end. A target whose wrapper is always `main` merges only a function of that name.
///
///     void main(uint i) { work(i); }   void main() { main(groupIndex); }   =>   void main() { uint i = groupIndex;
///     work(i); }
///
/// Needs: flattenSequences. Run prune after it.
void mergeEntry(Context& context, bool onlyMain);

}  // namespace hlsl2x::lower
