// The man page and shell completion, made from what the command-line parser knows.
#pragma once

#include <string>
#include <vector>

namespace hlsl2x::tool {

struct OptionSummary {
  std::string name;    ///< Without its dashes.
  std::string letter;  ///< Or nothing.
  std::string value;   ///< A placeholder, the choices as "a|b", or nothing for a switch.
  std::string help;

  bool operator==(const OptionSummary&) const = default;
};

struct CommandSummary {
  std::string name;  ///< Empty for compiling, which has no command word.
  std::string operands;
  std::string description;
  std::vector<OptionSummary> options;
};

/// `commands` starts with the nameless one.
std::string manPage(const std::vector<CommandSummary>& commands);
/// For bash, and for zsh through `bashcompinit`.
std::string bashCompletion(const std::vector<CommandSummary>& commands);
std::string fishCompletion(const std::vector<CommandSummary>& commands);

}  // namespace hlsl2x::tool
