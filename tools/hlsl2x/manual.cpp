#include "manual.h"

#include <algorithm>
#include <map>

#include "hlsl2x/compiler.h"

namespace hlsl2x::tool {
namespace {

/// `text` with a backslash before each of `special`.
std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

std::string roff(std::string_view text) { return escaped(text, "-\\"); }

/// Separated by spaces; empty if the option has no fixed choices.
std::string choicesOf(const OptionSummary& option) {
  if (option.value.find('|') == std::string::npos) return {};
  std::string choices = option.value;
  std::ranges::replace(choices, '|', ' ');
  return choices;
}

std::string manEntry(const OptionSummary& option) {
  const std::string letter = option.letter.empty() ? "" : "-" + option.letter + ", ";
  const std::string value = option.value.empty() ? "" : " \\fI" + roff(option.value) + "\\fR";
  return ".TP\n\\fB" + roff(letter + "--" + option.name) + "\\fR" + value + "\n\\&" + roff(option.help) + "\n";
}

}  // namespace

std::string manPage(const std::vector<CommandSummary>& commands) {
  std::string page = ".TH HLSL2X 1 \"\" \"hlsl2x " + std::string(version()) + "\"\n.ad l\n" +
                     ".SH NAME\nhlsl2x \\- compile HLSL to GLSL, MSL, SPIR\\-V and DXIL\n.SH SYNOPSIS\n";
  for (const CommandSummary& command : commands)
    page += ".B hlsl2x " + command.name + "\n" + roff(command.operands) + "\n.br\n";

  const std::vector<OptionSummary>& common = commands.front().options;
  for (const CommandSummary& command : commands) {
    page += (command.name.empty() ? ".SH DESCRIPTION" : ".SS hlsl2x " + command.name) + "\n" +
            roff(command.description) + "\n";
    for (const OptionSummary& option : command.options) {
      if (command.name.empty() || std::ranges::find(common, option) == common.end()) page += manEntry(option);
    }
    if (command.name.empty()) page += ".SH COMMANDS\n";
  }
  return page +
         ".SH EXIT STATUS\n0 on success, 1 for a fault in a shader or a file that cannot be written, "
         "2 for a wrong command line, and 3 for a fault in hlsl2x.\n"
         ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf set, messages have no colour.\n";
}

std::string bashCompletion(const std::vector<CommandSummary>& commands) {
  std::map<std::string, std::string> choices;
  std::string names, cases;
  for (const CommandSummary& command : commands) {
    std::string options;
    for (const OptionSummary& option : command.options) {
      options += " --" + option.name;
      if (!choicesOf(option).empty()) choices[option.name] = choicesOf(option);
    }
    names += command.name.empty() ? "" : " " + command.name;
    cases.insert(0, "      " + (command.name.empty() ? "*" : command.name) + ") words='" + options + "' ;;\n");
  }

  std::string script =
      "_hlsl2x() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n  case ${COMP_WORDS[COMP_CWORD-1]} in\n";
  for (const auto& [name, words] : choices) script += "    --" + name + ") words='" + words + "' ;;\n";
  return script + "  esac\n  if [[ $word == -* ]]; then\n    case ${COMP_WORDS[1]} in\n" + cases +
         "    esac\n  elif [[ $COMP_CWORD == 1 ]]; then\n    words='" + names + "'\n  fi\n" +
         "  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
         "  [[ $COMP_CWORD == 1 && $word != -* ]] && while IFS= read -r file; do COMPREPLY+=(\"$file\"); done "
         "< <(compgen -f -- \"$word\")\n  return 0\n}\ncomplete -o default -o filenames -F _hlsl2x hlsl2x\n";
}

std::string fishCompletion(const std::vector<CommandSummary>& commands) {
  std::string names, script;
  for (const CommandSummary& command : commands) names += command.name.empty() ? "" : " " + command.name;
  for (const CommandSummary& command : commands) {
    const std::string when = command.name.empty() ? "not __fish_seen_subcommand_from" + names
                                                  : "__fish_seen_subcommand_from " + command.name;
    if (!command.name.empty()) script += "complete -c hlsl2x -n __fish_use_subcommand -a " + command.name + "\n";
    for (const OptionSummary& option : command.options) {
      script += "complete -c hlsl2x -n '" + when + "' -l " + option.name;
      if (!option.letter.empty()) script += " -s " + option.letter;
      if (!option.value.empty()) script += choicesOf(option).empty() ? " -r" : " -x -a '" + choicesOf(option) + "'";
      script += " -d '" + escaped(option.help, "'\\") + "'\n";
    }
  }
  return script;
}

}  // namespace hlsl2x::tool
