#include "editor/workspace/tool_config.h"

#include <utility>

#include <llvm/ADT/STLExtras.h>

#include "driver/words.h"
#include "editor/workspace/paths.h"
#include "hlsl2x/dxc.h"
#include "hlsl2x/settings.h"
#include "support/windows_paths.h"

namespace hlsl2x::editor {
namespace {

using pipeline::manifestError;
using pipeline::Node;

constexpr llvm::StringLiteral kNoVariant = "none";

const std::string& textOf(const Node& node) {
  if (node.kind != Node::Kind::Scalar) manifestError(node.range, "this must be a single value");
  return node.text;
}

llvm::ArrayRef<Node> membersOf(const Node& node) {
  if (node.kind != Node::Kind::Object) manifestError(node.range, "this must be an object");
  return node.items;
}

std::vector<std::string> textsOf(const Node& node) {
  if (node.kind != Node::Kind::List) return {textOf(node)};
  std::vector<std::string> texts;
  for (const Node& item : node.items) texts.push_back(textOf(item));
  return texts;
}

/// Throws UsageError if the setting does not take the value.
std::string valueFor(std::string_view setting, const Node& node) {
  Options trial;
  applySetting(trial, setting, textOf(node));
  return node.text;
}

Options optionsOfArguments(std::vector<std::string> words, llvm::StringRef folder) {
  // DXC wants a profile and a file, which here come from elsewhere.
  words.insert(words.begin(), {"-T", "lib_6_8"});
  words.emplace_back("shader.hlsl");
  Options options = parseDxcArguments(words).job.request.options;
  if (options.stage == Stage::Library) options.stage.reset();
  for (std::string& include : options.language.includeFolders) include = normalPath(include, folder);
  return options;
}

/// Keys that it does not know are for other tools.
void readSetting(const Node& member, llvm::StringRef folder, ToolSettings& settings) {
  const std::string& key = member.key;
  if (key == "name") settings.name = textOf(member);
  if (key == "inherits") settings.bases = textsOf(member);
  if (key == "files") settings.patterns = textsOf(member);
  if (key == "default") settings.isDefault = member.text == "true";
  if (key == "hlsl.languageVersion") settings.languageVersion = valueFor("hlsl-version", member);
  if (key == "hlsl.targetProfile") settings.profile = valueFor("profile", member);
  if (key == "hlsl.entryPoint") settings.entryPoint = textOf(member);
  if (key == "hlsl.additionalArguments") settings.fromArguments = optionsOfArguments(textsOf(member), folder);
  if (key == "hlsl.additionalIncludeDirectories") {
    for (const std::string& path : textsOf(member)) settings.includeFolders.push_back(normalPath(path, folder));
  } else if (key == "hlsl.preprocessorDefinitions") {
    for (const Node& macro : membersOf(member)) {
      const std::string& value = textOf(macro);
      settings.macros.push_back({macro.key, value == "true" || value.empty() ? "1" : value == "false" ? "0" : value});
    }
  } else if (key == "hlsl.virtualDirectoryMappings") {
    for (const Node& mapping : membersOf(member))
      settings.virtualFolders.push_back(
          {llvm::StringRef(withSlashes(mapping.key)).rtrim('/').str(), normalPath(textOf(mapping), folder)});
  }
}

ToolSettings readSettings(const Node& object, ToolConfig& config) {
  ToolSettings settings;
  for (const Node& member : membersOf(object)) {
    try {
      readSetting(member, folderOf(config.path), settings);
    } catch (const pipeline::ManifestError& error) {
      config.problems.push_back(problemIn(config.path, error));
    } catch (const UsageError& error) {
      config.problems.push_back(problemIn(config.path, {member.keyRange, error.what()}));
    }
  }
  return settings;
}

/// A later layer's macro or virtual folder replaces an earlier one of that name, and its include folders come first.
Shader merge(llvm::ArrayRef<const ToolSettings*> layers, const std::string& path) {
  // With no word of a target, the source is read as it would be for Direct3D.
  Shader shader{path, {.target = Target::Dxil}};
  Options& options = shader.options;
  for (const ToolSettings* layer : layers) options = layer->fromArguments.value_or(options);
  LanguageOptions& language = options.language;
  for (const ToolSettings* layer : layers) {
    if (layer->languageVersion) applySetting(options, "hlsl-version", *layer->languageVersion);
    if (layer->profile) applySetting(options, "profile", *layer->profile);
    if (layer->entryPoint) options.entryPoint = *layer->entryPoint;
    language.includeFolders.insert(language.includeFolders.begin(), layer->includeFolders.begin(),
                                   layer->includeFolders.end());
    for (const MacroDefinition& macro : layer->macros) {
      std::erase_if(language.macros, [&](const MacroDefinition& other) { return other.name == macro.name; });
      language.macros.push_back(macro);
    }
    for (const VirtualFolder& folder : layer->virtualFolders) {
      std::erase_if(shader.virtualFolders, [&](const VirtualFolder& other) { return other.name == folder.name; });
      shader.virtualFolders.push_back(folder);
    }
  }
  if (options.stage == Stage::Library) options.entryPoint.clear();
  return shader;
}

/// Adds the variant after those that it inherits from, each once.
void addVariant(llvm::StringRef name, std::vector<const ToolSettings*>& unused,
                std::vector<const ToolSettings*>& layers) {
  const auto found = llvm::find_if(unused, [&](const ToolSettings* variant) { return variant->name == name; });
  if (found == unused.end()) return;
  const ToolSettings* variant = *found;
  unused.erase(found);
  for (const std::string& base : variant->bases) addVariant(base, unused, layers);
  layers.push_back(variant);
}

}  // namespace

ToolConfig::ToolConfig(std::string configPath, const SourceFile& file)
    : path(std::move(configPath)), inputs(std::make_unique<pipeline::Inputs>(folderOf(path).str())) {
  try {
    if (const std::optional<std::string> fault = driver::faultInText(file)) manifestError({}, *fault);
    const Node root = pipeline::parseDocument(file.text());
    settings = readSettings(root, *this);
    for (const Node& member : root.items) {
      if (member.key == "root") isRoot = member.text == "true";
      if (member.key != "hlsl.fileGroups" && member.key != "hlsl.variants") continue;
      for (const Node& item : member.items)
        (member.key == "hlsl.variants" ? variants : groups).push_back(readSettings(item, *this));
    }
  } catch (const pipeline::ManifestError& error) {
    problems.push_back(problemIn(path, error));
  }
}

bool ToolConfig::isFor(const ToolSettings& part, const std::string& shader) const {
  return part.patterns.empty() || llvm::any_of(part.patterns, [&](const std::string& given) {
           // A pattern without a folder matches at any depth.
           const std::string pattern = withSlashes(given);
           const auto& found = inputs->sources(llvm::StringRef(pattern).contains('/') ? pattern : "**/" + pattern);
           return llvm::any_of(found.matches, [&](const pipeline::SourceMatch& match) {
             return llvm::StringRef(shader).ends_with(match.path) && normalPath(match.path, inputs->folder()) == shader;
           });
         });
}

Configuration configureFromTools(llvm::ArrayRef<const ToolConfig*> configs, const std::string& shader,
                                 const Selections& selections) {
  Configuration configuration{.origin = configs.empty() ? "" : configs.back()->path};
  std::vector<const ToolSettings*> layers, variants;
  std::vector<std::string> names = {kNoVariant.str()};
  size_t byDefault = 0;
  for (const ToolConfig* config : configs) layers.push_back(&config->settings);
  for (const ToolConfig* config : configs) {
    for (const ToolSettings& group : config->groups)
      if (config->isFor(group, shader)) layers.push_back(&group);
    for (const ToolSettings& variant : config->variants) {
      variants.push_back(&variant);
      if (!config->isFor(variant, shader)) continue;
      if (variant.isDefault) byDefault = names.size();
      names.push_back(variant.name);
    }
  }
  for (const ToolSettings* part : llvm::concat<const ToolSettings*>(layers, variants)) {
    configuration.namesGiven.push_back(part->entryPoint.value_or(""));
    for (const MacroDefinition& macro : part->macros) configuration.namesGiven.push_back(macro.name);
  }
  if (names.size() > 1) {
    const Choice& choice = configuration.choices.emplace_back(
        makeChoice(Choice::Kind::Variant, kVariantChoice, std::move(names), selections, byDefault));
    if (choice.current != 0) addVariant(choice.values[choice.current], variants, layers);
  }
  configuration.shader = merge(layers, shader);
  configuration.namesIncludeFolders =
      !configuration.shader.options.language.includeFolders.empty() || !configuration.shader.virtualFolders.empty();
  return configuration;
}

}  // namespace hlsl2x::editor
