#include "pipeline/manifest.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "driver/setting_value.h"
#include "hlsl2x/settings.h"
#include "support/windows_paths.h"

namespace hlsl2x::pipeline {
namespace {

using Kind = Node::Kind;

void expect(const Node& node, Kind kind, const llvm::Twine& what) {
  constexpr const char* kNames[] = {"a string", "a list", "an object"};
  if (node.kind == kind) return;
  const char* found = node.kind == Kind::Scalar ? "a single value" : kNames[static_cast<size_t>(node.kind)];
  manifestError(node.range, what + " must be " + kNames[static_cast<size_t>(kind)] + ", not " + found);
}

PlacedText textOf(const Node& node, const llvm::Twine& what) {
  expect(node, Kind::Scalar, what);
  return {node.text, node.range};
}

/// JSON reads "out\blur" as "out", a backspace and "lur".
void checkSeparators(const Node& path) {
  constexpr llvm::StringLiteral kEscaped = "\b\f\n\r\t", kLetters = "bfnrt";
  const size_t at = llvm::StringRef(path.text).find_first_of(kEscaped);
  if (at == llvm::StringRef::npos) return;
  manifestError(path.range, "in JSON, \\" + llvm::Twine(kLetters[kEscaped.find(path.text[at])]) +
                                R"( is a control character; between folders, write / or \\)");
}

PlacedText pathOf(const Node& node, const llvm::Twine& what) {
  expect(node, Kind::Scalar, what);
  checkSeparators(node);
  if (const std::optional<std::string> fault = faultInRoot(node.text)) manifestError(node.range, *fault);
  return {withSlashes(node.text), node.range};
}

PlacedText pathOf(const Node& member) { return pathOf(member, "'" + member.key + "'"); }

/// Wherever a list is wanted, one value stands for a list of one.
llvm::ArrayRef<Node> listOf(const Node& node) {
  return node.kind == Kind::List ? llvm::ArrayRef(node.items) : llvm::ArrayRef(node);
}

[[noreturn]] void refuseKey(const Node& member, std::vector<std::string> known) {
  llvm::append_range(known, std::array{"options", "targets", "output", "reflection", "header", "pdb", "embed"});
  const std::string hint = driver::didYouMean(member.key, known);
  manifestError(member.keyRange, "unknown key '" + member.key + "'" +
                                     (findSetting(member.key) && hint.empty() ? "; it belongs in \"options\""
                                      : hint.empty() ? "; the keys here are " + llvm::join(known, ", ")
                                                     : hint));
}

void addSetting(const std::string& name, TextRange nameRange, const Node& value, Settings& settings) {
  expect(value, Kind::Scalar, "a value of '" + name + "'");
  if (name == "include") checkSeparators(value);
  try {
    Options trial;
    applySetting(trial, name, value.text);
  } catch (const UsageError& error) {
    manifestError(findSetting(name) ? value.range : nameRange, error.what());
  }
  settings.emplace_back(name, value.text);
}

/// It goes into paths.
std::string readTargetName(const Node& member) {
  const std::string name = textOf(member, "a target's name").text;
  const auto isPlain = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '-' || c == '.'; };
  if (name.empty() || name.front() == '.' || !llvm::all_of(name, isPlain))
    manifestError(member.range, "a target's name is made of letters, digits, '_', '-' and '.', and starts with no '.'");
  return name;
}

void addSettings(const Node& object, Settings& settings, bool isTarget = false) {
  for (const Node& member : object.items) {
    if (isTarget && member.key == kTargetName) {
      settings.emplace_back(kTargetName, readTargetName(member));
      continue;
    }
    for (const Node& value : listOf(member)) addSetting(member.key, member.keyRange, value, settings);
  }
}

/// A list whose elements are either a value of one setting, or an object of settings that has it among them.
std::vector<Settings> readVariants(const Node& list, const std::string& setting) {
  std::vector<Settings> variants;
  for (const Node& item : listOf(list)) {
    Settings& settings = variants.emplace_back();
    if (item.kind == Kind::Object)
      addSettings(item, settings, setting == "target");
    else
      addSetting(setting, item.range, item, settings);
    if (!llvm::is_contained(llvm::make_first_range(settings), setting))
      manifestError(item.range, "an element of '" + list.key + "' needs the key '" + setting + "'");
  }
  if (variants.empty()) manifestError(list.range, "'" + list.key + "' is empty, so nothing would be built");
  return variants;
}

Axis readAxis(const Node& node, llvm::ArrayRef<Axis> earlier) {
  expect(node, Kind::Scalar, "a permutation");
  auto [macro, values] = llvm::StringRef(node.text).split('=');
  macro = macro.trim();
  values = values.trim();
  const bool isName = !macro.empty() && !llvm::isDigit(macro[0]) &&
                      llvm::all_of(macro, [](char c) { return llvm::isAlnum(c) || c == '_'; });
  if (!isName || !values.consume_front("{") || !values.consume_back("}") || values.trim().empty())
    manifestError(node.range, "a permutation is a macro and its values, as in \"SHADOWS={0,1}\"");
  if (llvm::any_of(earlier, [&, name = macro](const Axis& axis) { return axis.macro == name; }))
    manifestError(node.range, "'" + macro + "' is permuted twice");

  Axis axis{macro.str()};
  for (const llvm::StringRef value : llvm::split(values, ',')) axis.values.push_back(value.trim().str());
  return axis;
}

Exclusion readExclusion(const Node& node, llvm::ArrayRef<Axis> axes) {
  expect(node, Kind::Object, "an exclusion");
  if (node.items.empty()) manifestError(node.range, "an exclusion that names no macro would exclude everything");
  Exclusion exclusion;
  for (const Node& member : node.items) {
    const Axis* axis = llvm::find_if(axes, [&](const Axis& candidate) { return candidate.macro == member.key; });
    if (axis == axes.end()) manifestError(member.keyRange, "'" + member.key + "' is not among the permutations");
    Exclusion::Condition condition{static_cast<size_t>(axis - axes.begin())};
    for (const Node& value : listOf(member)) {
      const auto found = llvm::find(axis->values, textOf(value, "an excluded value").text);
      if (found == axis->values.end())
        manifestError(value.range, "'" + member.key + "' is never " + value.text + "; its values are " +
                                       llvm::join(axis->values, ", "));
      condition.values.push_back(found - axis->values.begin());
    }
    exclusion.conditions.push_back(std::move(condition));
  }
  return exclusion;
}

/// The keys that both the manifest and each of its shaders may have. False for any other.
bool readCommonKey(const Node& member, ShaderSet& set) {
  if (member.key == "options") {
    expect(member, Kind::Object, "'options'");
    addSettings(member, set.options);
  } else if (member.key == "targets") {
    set.targets = readVariants(member, "target");
  } else if (member.key == "output") {
    set.output = pathOf(member);
    set.hasDefaultOutput = false;
  } else if (member.key == "reflection") {
    set.reflection = pathOf(member);
  } else if (member.key == "header") {
    set.header = pathOf(member);
  } else if (member.key == "pdb") {
    set.pdb = pathOf(member);
  } else if (member.key == "embed") {
    if (member.text != "true" && member.text != "false") manifestError(member.range, "'embed' must be true or false");
    set.embed = member.text == "true";
  } else {
    return false;
  }
  return true;
}

constexpr std::array kStageKeys = {"vertex", "hull", "domain", "geometry", "amplification", "mesh", "pixel", "compute"};

/// "FILE:ENTRY", "FILE", or an object with "source" and settings.
void readStage(const Node& member, ShaderSet& set) {
  Settings& settings = set.entries.emplace_back();
  if (member.kind == Kind::Scalar) {
    const StageName name = parseStageName(member.text);
    set.sources.push_back({name.path, member.range});
    if (!name.entryPoint.empty()) settings.emplace_back("entry", name.entryPoint);
  } else {
    expect(member, Kind::Object, "'" + member.key + "', if it is not a string,");
    for (const Node& setting : member.items) {
      if (setting.key == "source")
        set.sources.push_back(textOf(setting, "a stage's source"));
      else
        for (const Node& value : listOf(setting)) addSetting(setting.key, setting.keyRange, value, settings);
    }
    if (set.sources.size() != set.entries.size()) manifestError(member.range, "a stage needs one 'source'");
  }
  settings.emplace_back("stage", member.key);
}

bool readProgramKey(const Node& member, ShaderSet& set) {
  if (member.key == "name")
    set.programName = pathOf(member).text;
  else if (llvm::is_contained(kStageKeys, member.key))
    readStage(member, set);
  else
    return false;
  return true;
}

bool readShaderKey(const Node& member, ShaderSet& set) {
  if (member.key == "source") {
    for (const Node& source : listOf(member)) set.sources.push_back(pathOf(source, "a source"));
  } else if (member.key == "entries") {
    set.entries = readVariants(member, "entry");
  } else {
    return false;
  }
  return true;
}

ShaderSet readShaderSet(const Node& node, ShaderSet set, bool isProgram) {
  const std::string noun = isProgram ? "program" : "shader";
  expect(node, Kind::Object, "an element of '" + noun + "s'");
  set.range = node.range;
  if (isProgram) set.entries.clear();
  llvm::ArrayRef<Node> exclusions;
  for (const Node& member : node.items) {
    if (member.key == "permutations") {
      for (const Node& axis : listOf(member)) set.axes.push_back(readAxis(axis, set.axes));
    } else if (member.key == "exclude") {
      exclusions = listOf(member);
    } else if (!(isProgram ? readProgramKey : readShaderKey)(member, set) && !readCommonKey(member, set)) {
      std::vector<std::string> known = {"source", "entries"};
      if (isProgram) known.assign(kStageKeys.begin(), kStageKeys.end());
      if (isProgram) known.emplace_back("name");
      llvm::append_range(known, std::array{"permutations", "exclude"});
      refuseKey(member, std::move(known));
    }
  }
  for (const Node& exclusion : exclusions) set.exclusions.push_back(readExclusion(exclusion, set.axes));
  if (set.sources.empty())
    manifestError(node.range,
                  isProgram ? "a program needs its stages, such as 'vertex' and 'pixel'" : "a shader needs a 'source'");
  if (isProgram && set.programName.empty()) manifestError(node.range, "a program needs a 'name'");
  if (set.targets.empty()) manifestError(node.range, "neither this " + noun + " nor the manifest has 'targets'");
  if (set.output.text.empty() && set.reflection.text.empty() && set.header.text.empty() &&
      set.sharedHeader.text.empty())
    manifestError(node.range, "this " + noun + " has no 'output', 'reflection' or 'header' to write");
  return set;
}

}  // namespace

std::vector<ShaderSet> readManifest(llvm::StringRef text) {
  const Node root = parseDocument(text);
  expect(root, Kind::Object, "a manifest");
  // First, since a later version may have keys that this one does not know.
  const auto version = llvm::find_if(root.items, [](const Node& member) { return member.key == "version"; });
  if (version == root.items.end()) manifestError(root.range, "a manifest needs \"version\": 1");
  if (version->text != "1" && version->text != "1.0")
    manifestError(version->range, "this hlsl2x reads only version 1 of the manifest");

  ShaderSet defaults;
  std::vector<const Node*> lists;
  for (const Node& member : root.items) {
    if (member.key == "shaders" || member.key == "programs")
      lists.push_back(&member);
    else if (member.key == "shared-header")
      defaults.sharedHeader = pathOf(member);
    else if (member.key == "$schema")
      expect(member, Kind::Scalar, "'$schema'");
    else if (member.key != "version" && !readCommonKey(member, defaults))
      refuseKey(member, {"$schema", "version", "shaders", "programs", "shared-header"});
  }
  if (lists.empty()) manifestError(root.range, "a manifest needs 'shaders' or 'programs'");

  std::vector<ShaderSet> sets;
  for (const Node* list : lists) {
    expect(*list, Kind::List, "'" + list->key + "'");
    for (const Node& item : list->items) sets.push_back(readShaderSet(item, defaults, list->key == "programs"));
  }
  return sets;
}

}  // namespace hlsl2x::pipeline
