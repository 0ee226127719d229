// COM as DXC has it: Windows' own, and elsewhere DXC's imitation, in which some types have other sizes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#ifdef _WIN32
#define HLSL2X_COM_CALL __stdcall
#define HLSL2X_COM_EXPORT extern "C" __declspec(dllexport)
#else
#define HLSL2X_COM_CALL
#define HLSL2X_COM_EXPORT extern "C" __attribute__((visibility("default")))
#endif

namespace hlsl2x::platform {

#ifdef _WIN32
using ComBool = int32_t;
using ComULong = uint32_t;
inline constexpr uint16_t kComErrorNotFound = 1168;
inline constexpr char kComSeparator = '\\';
inline constexpr const char* kDxCompilerFile = "dxcompiler.dll";
#else
using ComBool = bool;
using ComULong = uintptr_t;
#ifdef __APPLE__
inline constexpr uint16_t kComErrorNotFound = 45;  // ENOTSUP
inline constexpr const char* kDxCompilerFile = "libdxcompiler.dylib";
#else
inline constexpr uint16_t kComErrorNotFound = 95;  // ENOTSUP
inline constexpr const char* kDxCompilerFile = "libdxcompiler.so";
#endif
inline constexpr char kComSeparator = '/';
#endif

/// CoTaskMemAlloc and CoTaskMemFree: memory that passes from a library to its caller.
void* allocateForCaller(size_t size);
void freeAsCaller(void* memory);

/// Text in a code page of Windows, such as 1252. Nothing if it is malformed, or if the system has no such pages.
std::optional<std::wstring> decodeCodePage(uint32_t codePage, std::string_view bytes);

}  // namespace hlsl2x::platform
