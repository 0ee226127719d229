#pragma once

#include "target/dxil/signature.h"

namespace hlsl2x::dxil {

/// Gives elements the rows and columns that DXC gives them, since stages link only if theirs agree.
/// An element that does not fit stays unplaced.
///
/// By default elements are placed in order, so a stage may leave out the last of those that it is given.
/// `optimised` sorts them to use fewer rows, and then both stages must declare the same.
void packSignature(Signature& signature, bool optimised);

}  // namespace hlsl2x::dxil
