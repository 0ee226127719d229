// The Windows API, and the little that all our uses of it share.
#pragma once

#include <system_error>

#include <llvm/Support/Windows/WindowsSupport.h>
#include <llvm/Support/WindowsError.h>

namespace hlsl2x::platform {

inline std::error_code lastError() { return llvm::mapWindowsError(GetLastError()); }

/// Waits until every Replacement that is under way has ended, and lets no other begin.
void finishReplacements();

}  // namespace hlsl2x::platform
