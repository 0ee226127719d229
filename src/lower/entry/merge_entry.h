#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Moves the body of an entry point's function into its wrapper, where the two would compete for one name and the
/// function returns only at its end. A target whose wrapper is always `main` merges only a function of that name.
///
///     void main(uint i) { work(i); }   void main() { main(groupIndex); }   =>   void main() { uint i = groupIndex;
///     work(i); }
void mergeEntry(Context& context, bool onlyMain);
inline constexpr Contract mergeEntryContract = {.needs = Form::WrappedEntry | Form::NoSequences,
                                                .undoes = Form::Pruned};

}  // namespace hlsl2x::lower
