#pragma once

#include <llvm/ADT/StringRef.h>

#include "hlsl2x/options.h"

namespace hlsl2x::driver {

/// DXC's flags for debug information, which mean something only together.
struct DxcDebugFlags {
  bool sourceOnly = false;  ///< -Zs
  bool embed = false;       ///< -Qembed_debug
  bool strip = false;       ///< -Qstrip_debug
  bool stripPrivate = false;
  bool hasCategories = false;

  /// One `-fspv-debug=`. Together they take the place of what -Zi asks for.
  void addCategory(llvm::StringRef flag, llvm::StringRef category, DebugOptions& options);
  /// Once the target is known. Throws UsageError.
  void settle(Options& options) const;
};

}  // namespace hlsl2x::driver
