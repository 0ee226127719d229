#include "target/glsl/dialect.h"

#include <algorithm>
#include <initializer_list>

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::glsl {
namespace {

HLSL2X_ERROR(UnknownVersion, "glsl-version", "there is no {0} target of version {1}; the versions are {2}");
HLSL2X_ERROR(VersionTooOld, "glsl-version", "{0} need {1} or later, but the target is {2}");
HLSL2X_ERROR(NotInDialect, "glsl-unsupported", "{0} are not available in {1}");
HLSL2X_NOTE(OlderVersions, "older versions are reached with --via spirv-cross");

constexpr uint16_t kNoVersion = UINT16_MAX;

struct Support {
  uint16_t firstVersion = kNoVersion;
  const char* extension = nullptr;
  uint16_t coreVersion = kNoVersion;
};

constexpr Support core(uint16_t version) { return {version, nullptr, version}; }
constexpr Support extension(uint16_t version, const char* name, uint16_t coreVersion = kNoVersion) {
  return {version, name, coreVersion};
}
constexpr Support kAlways = core(0);
constexpr Support kNever;

struct FeatureRow {
  const char* subject;
  Support byApi[3];
};

constexpr FeatureRow kFeatures[] = {
#define FEATURE(id, subject, openGl, es, vulkan) {subject, {openGl, es, vulkan}},
#include "target/glsl/features.def"
};

const FeatureRow& rowOf(Feature feature) { return kFeatures[static_cast<size_t>(feature)]; }
const Support& supportOf(Feature feature, Dialect::Api api) { return rowOf(feature).byApi[static_cast<size_t>(api)]; }

std::string describeVersion(Dialect::Api api, unsigned version) {
  if (api == Dialect::Api::Vulkan) return "SPIR-V 1." + std::to_string(version % 10);
  return (api == Dialect::Api::Es ? "ESSL " : "GLSL ") + std::to_string(version).insert(1, ".");
}

}  // namespace

bool Dialect::allows(Feature feature) const { return version >= supportOf(feature, api).firstVersion; }

bool Dialect::has(Feature feature) const { return version >= supportOf(feature, api).coreVersion; }

Dialect dialectOf(const Options& options, Diagnostics& diagnostics) {
  if (options.target == Target::VulkanGlsl) return {};
  const bool es = options.target == Target::Essl;
  const unsigned version = options.openGl.version != 0 ? options.openGl.version : es ? 310 : 450;
  const bool known = es ? llvm::is_contained({300u, 310u, 320u}, version)
                        : version == 330 || (version >= 400 && version <= 460 && version % 10 == 0);
  if (known) return {es ? Dialect::Api::Es : Dialect::Api::OpenGl, version};

  Report& report =
      diagnostics.report({}, UnknownVersion, es ? "ESSL" : "GLSL", version, es ? "300 to 320" : "330 and 400 to 460");
  if (version < (es ? 300 : 330)) report.note({}, OlderVersions);
  throw CompilationStopped{};
}

std::string describe(const Dialect& dialect) {
  return dialect.isVulkan() ? "Vulkan GLSL" : describeVersion(dialect.api, dialect.version);
}

void Requirements::add(Feature feature, SourceRange use) {
  if (feature == Feature::None || contains(feature)) return;
  used_.set(static_cast<size_t>(feature));
  if (dialect_.allows(feature)) return;

  static constexpr const char* kApiNames[] = {"OpenGL", "OpenGL ES", "Vulkan"};
  const char* subject = rowOf(feature).subject;
  const unsigned needed = supportOf(feature, dialect_.api).firstVersion;
  if (needed == kNoVersion)
    diagnostics_.report(use, NotInDialect, subject, kApiNames[static_cast<size_t>(dialect_.api)]);
  else
    diagnostics_.report(use, VersionTooOld, subject, describeVersion(dialect_.api, needed),
                        describeVersion(dialect_.api, dialect_.version));
}

std::vector<llvm::StringRef> Requirements::extensions() const {
  std::vector<llvm::StringRef> names;
  for (size_t index = 0; index < used_.size(); ++index) {
    const auto feature = static_cast<Feature>(index);
    if (used_[index] && dialect_.allows(feature) && !dialect_.has(feature))
      names.emplace_back(supportOf(feature, dialect_.api).extension);
  }
  llvm::sort(names);
  names.erase(llvm::unique(names), names.end());
  return names;
}

}  // namespace hlsl2x::glsl
