#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "dxcompiler/failure.h"
#include "dxcompiler/interfaces.h"
#include "dxcompiler/object.h"

namespace hlsl2x::dxcompiler {

using Words = std::vector<std::string>;

/// An array that a client has passed.
template <typename T>
std::span<const T> listOf(const T* items, uint32_t count) {
  expect(items != nullptr || count == 0);
  return {items, count};
}

Words narrowAll(std::span<const wchar_t* const> words);

/// The command line for the parameters of the older interfaces. The first three may be null. An entry point or a
/// profile that is given replaces the one in `words`.
Words commandLine(const wchar_t* name, const wchar_t* entry, const wchar_t* profile,
                  std::span<const wchar_t* const> words, std::span<const Define> defines);

Ref<IDxcCompilerArgs> makeArguments(const Words& words = {});

}  // namespace hlsl2x::dxcompiler
