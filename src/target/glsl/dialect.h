#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "hlsl2x/options.h"
#include "support/diagnostics.h"

namespace hlsl2x::glsl {

HLSL2X_ERROR(Inexpressible, "glsl-unsupported", "{0} cannot be expressed in {1}");

enum class Feature : uint8_t {
#define FEATURE(id, ...) id,
#include "target/glsl/features.def"
  None,
};

/// One language of the GLSL family.
struct Dialect {
  enum class Api : uint8_t { OpenGl, Es, Vulkan };

  Api api = Api::Vulkan;
  unsigned version = 16;  ///< As in #version; for Vulkan, that of the SPIR-V which the text is for, as 10 to 16.

  bool isVulkan() const { return api == Api::Vulkan; }
  bool isEs() const { return api == Api::Es; }
  /// Whether the feature is there, perhaps through an extension.
  bool allows(Feature feature) const;
  /// Whether it is there without one.
  bool has(Feature feature) const;
};

/// The dialect of a text target. A version that it does not have stops the compile.
Dialect dialectOf(const Options& options, Diagnostics& diagnostics);
/// "GLSL 4.50", "ESSL 3.00" or "Vulkan GLSL".
std::string describe(const Dialect& dialect);

/// The features that one shader uses.
class Requirements {
 public:
  Requirements(const Dialect& dialect, Diagnostics& diagnostics) : dialect_(dialect), diagnostics_(diagnostics) {}

  /// If the dialect lacks the feature, reports its first use with the version that would have it.
  void add(Feature feature, SourceRange use);
  bool contains(Feature feature) const { return used_[static_cast<size_t>(feature)]; }
  /// Sorted, and each once.
  std::vector<llvm::StringRef> extensions() const;

 private:
  const Dialect& dialect_;
  Diagnostics& diagnostics_;
  std::bitset<static_cast<size_t>(Feature::None)> used_;
};

}  // namespace hlsl2x::glsl
