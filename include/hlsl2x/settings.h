// Options by name. The command line, manifests and the C API all spell them this way.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "hlsl2x/api.h"
#include "hlsl2x/options.h"

namespace hlsl2x {

/// A wrong option or command line. `what()` says what is wrong and what is allowed.
class HLSL2X_API UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Setting {
  std::string_view name;   ///< "target", which is --target on the command line.
  char letter = 0;         ///< Its short form, if it has one.
  std::string_view value;  ///< A placeholder, or the choices as "a|b". Empty for a switch.
  std::string_view help;
  std::string_view group;
};

HLSL2X_API std::vector<Setting> settings();
HLSL2X_API std::optional<Setting> findSetting(std::string_view name);

/// A switch takes "true" or "false". A setting that holds a list, such as "define", adds to it. Throws UsageError.
HLSL2X_API void applySetting(Options& options, std::string_view name, std::string_view value = "true");

/// As the "target" setting spells it.
HLSL2X_API std::string_view targetName(Target target);
/// As the "stage" setting spells it.
HLSL2X_API std::string_view stageName(Stage stage);
/// The usual ending of a file's name, without the first dot: "spv", "metal", "vk.glsl".
HLSL2X_API std::string_view targetExtension(Target target);
/// The target that a file's name implies.
HLSL2X_API std::optional<Target> targetOfFile(std::string_view path);
HLSL2X_API bool isBinary(Target target);

/// A stage of a program, as "FILE", "FILE:ENTRY" or "FILE:ENTRY:STAGE" names it.
struct StageName {
  std::string path, entryPoint;
  std::optional<Stage> stage;
};
/// What follows a colon is part of the path unless it could be a function's name, as it cannot after a drive's letter.
HLSL2X_API StageName parseStageName(std::string_view text);

}  // namespace hlsl2x
