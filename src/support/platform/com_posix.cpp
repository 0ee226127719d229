#include <cstdlib>

#include "support/platform/com.h"

namespace hlsl2x::platform {

void* allocateForCaller(size_t size) { return std::malloc(size); }
void freeAsCaller(void* memory) { std::free(memory); }

std::optional<std::wstring> decodeCodePage(uint32_t, std::string_view) { return std::nullopt; }

}  // namespace hlsl2x::platform
