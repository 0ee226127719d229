#pragma once

#include <string_view>

namespace hlsl2x {

/// Whether a path that may name a file or a folder names a folder, which it says by ending in either kind of slash.
inline bool namesFolder(std::string_view path) { return path.ends_with('/') || path.ends_with('\\'); }

}  // namespace hlsl2x
