#pragma once

#include <cstdint>

namespace hlsl2x::ir {

/// What sema adds to the scope of a Barrier, for the rules that depend on the entry point which reaches it. They change
/// nothing in what the barrier does.
enum BarrierMark : uint16_t {
  kWrittenAsBarrier = 0x100,  ///< The source calls `Barrier`, not one of the fixed functions.
  kNamesGroupMemory = 0x200,  ///< By itself, not as a part of ALL_MEMORY.
  kNamesNodeMemory = 0x400,   ///< Likewise.
};

}  // namespace hlsl2x::ir
