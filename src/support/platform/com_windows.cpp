#include <climits>

#include <objbase.h>

#include "support/platform/com.h"

namespace hlsl2x::platform {

void* allocateForCaller(size_t size) { return CoTaskMemAlloc(size); }
void freeAsCaller(void* memory) { CoTaskMemFree(memory); }

std::optional<std::wstring> decodeCodePage(uint32_t codePage, std::string_view bytes) {
  if (bytes.empty()) return L"";
  if (bytes.size() > INT_MAX) return std::nullopt;
  const auto convert = [&](wchar_t* text, int room) {
    return MultiByteToWideChar(codePage, MB_ERR_INVALID_CHARS, bytes.data(), static_cast<int>(bytes.size()), text,
                               room);
  };
  const int length = convert(nullptr, 0);
  if (length == 0) return std::nullopt;
  std::wstring text(length, L'\0');
  convert(text.data(), length);
  return text;
}

}  // namespace hlsl2x::platform
