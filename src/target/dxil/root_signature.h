// Root signatures of versions 1.0 and 1.1, from HLSL's text to the container's RTS0 part.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>
#include <llvm/MC/DXContainerRootSignature.h>

#include "support/diagnostics.h"
#include "target/dxil/shader.h"

namespace hlsl2x::dxil {

using RootSignature = llvm::mcdxbc::RootSignatureDesc;

/// The values of DxilOptions::rootSignatureVersion.
inline constexpr unsigned kRootSignature1_0 = 10;
inline constexpr unsigned kRootSignature1_1 = 11;

/// Reads a root signature, and checks all that does not depend on a shader. It reports its first error at `where`.
/// One that `isLocal` describes the records of a shader table, and gets the flag that says so.
std::optional<RootSignature> parseRootSignature(llvm::StringRef text, SourceRange where, Diagnostics& diagnostics,
                                                unsigned version = kRootSignature1_1, bool isLocal = false);

/// Registers that a shader uses.
struct UsedRange {
  ResourceClass resourceClass;
  uint32_t space, first, last;
  llvm::dxbc::PSV::ResourceType type;
};

/// For each range, what the signature does wrong with it, as words to put before its name; null if nothing.
std::vector<const char*> findMismatches(const RootSignature& signature, Stage stage, llvm::ArrayRef<UsedRange> ranges);

/// Such as "t3, space1".
std::string registerName(ResourceClass resourceClass, uint32_t number, uint32_t space);

/// Reports each resource that the signature does not give to a shader of this stage.
void checkRootSignature(const RootSignature& signature, SourceRange where, Stage stage, const Resources& resources,
                        Diagnostics& diagnostics);

/// Why no device would take the signature, such as registers that are bound twice; empty if there is no reason.
std::string findRootSignatureFault(const RootSignature& signature);

std::string serialise(const RootSignature& signature);

}  // namespace hlsl2x::dxil
