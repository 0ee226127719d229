#pragma once

#include <cstdint>

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringRef.h>
#include <spirv/unified1/spirv.h>

#include "hlsl2x/options.h"
#include "support/diagnostics.h"

namespace hlsl2x::vulkan {

struct Reordering;

// Newer than the oldest SPIRV-Headers that we build with.
inline constexpr uint32_t kCapabilityQuadControl = 5087;
inline constexpr uint32_t kCapabilityMicromapMode = 6032;
inline constexpr uint32_t kModeOpacityMicromap = 6031;
inline constexpr uint32_t kModeRequireFullQuads = 5089;
inline constexpr uint32_t kModeMaximallyReconverges = 6023;
inline constexpr llvm::StringLiteral kDerivativesExtension = "SPV_KHR_compute_shader_derivatives";
inline constexpr llvm::StringLiteral kOlderDerivativesExtension = "SPV_NV_compute_shader_derivatives";

/// The SPIR-V version that the options choose, as 10 to 16.
unsigned versionOf(const VulkanOptions& options);

/// The capabilities and extensions that a module has needed so far.
class Features {
 public:
  Features(const Options& options, Diagnostics& diagnostics);

  const unsigned version;  ///< Of SPIR-V: 10 to 16.
  SourceRange where;       ///< The source that is being written, where errors about what is not allowed point.
  bool hasInlineSpirv = false;

  /// Also asks for the extension that brings the capability to this version.
  void require(uint32_t capability);
  /// Notes a number that inline SPIR-V gives for an opcode or enumerant, and refuses one that cannot be any.
  void noteInline(const char* kind, uint32_t number);
  /// For inline SPIR-V, whose author names the extensions.
  void declare(uint32_t capability) { capabilities_.insert(capability); }
  void declareExtension(llvm::StringRef name) { extensions_.insert(name); }
  /// `coreVersion` is the first SPIR-V that does without it, if there is one.
  void requireExtension(llvm::StringRef name, unsigned coreVersion = 0);

  /// Asks for the extension of hit objects that the options choose, and gives it.
  const Reordering& requireReordering();
  /// Gives whether ray queries need kModeOpacityMicromap to see micromaps, as they do with the KHR extension.
  bool enableMicromapsInQueries();

  bool has(uint32_t capability) const { return capabilities_.contains(capability); }
  /// Whether `discard` keeps the lane as a helper. Otherwise it ends it.
  bool demotes() const;

  llvm::ArrayRef<uint32_t> capabilities() const { return capabilities_.getArrayRef(); }
  llvm::ArrayRef<llvm::StringRef> extensions() const { return extensions_.getArrayRef(); }

 private:
  bool lists(llvm::StringRef extension) const;
  bool allows(llvm::StringRef extension) const;

  const Options& options_;
  Diagnostics& diagnostics_;
  llvm::SmallSetVector<uint32_t, 16> capabilities_;
  llvm::SmallSetVector<llvm::StringRef, 8> extensions_;
};

}  // namespace hlsl2x::vulkan
