#include "editor/workspace/manifest_settings.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include "driver/words.h"
#include "editor/workspace/paths.h"

namespace hlsl2x::editor {
namespace {

using namespace pipeline;

/// The first permutation that is not excluded, of those that keep as many as can be of the latest selections.
size_t choosePermutation(const ShaderSet& set, const Selections& selections) {
  std::vector<std::pair<size_t, size_t>> wanted;  // An axis and a value.
  for (const auto& [name, value] : selections) {
    for (const auto& [index, axis] : llvm::enumerate(set.axes)) {
      const auto found = llvm::find(axis.values, value);
      if (axis.macro == name && found != axis.values.end()) wanted.emplace_back(index, found - axis.values.begin());
    }
  }
  size_t best = 0;
  std::optional<std::vector<bool>> bestKept;
  std::vector<bool> kept(wanted.size());
  for (size_t permutation = 0, count = permutationCount(set); permutation < count; ++permutation) {
    const auto digits = digitsOf(set, permutation);
    for (size_t index = 0; index < wanted.size(); ++index)
      kept[index] = digits[wanted[index].first] == wanted[index].second;
    if ((bestKept && kept <= *bestKept) || isExcluded(set, permutation)) continue;
    best = permutation;
    bestKept = kept;
    if (!llvm::is_contained(kept, false)) break;
  }
  return best;
}

std::vector<std::string> labelsOf(llvm::ArrayRef<Variant> variants) {
  std::vector<std::string> labels;
  for (const Variant& variant : variants) {
    std::string label = valueOf(*variant.entry, "entry").str();
    if (label.empty()) label = valueOf(variant.set->options, "entry");
    if (label.empty()) label = valueOf(*variant.entry, "stage");
    if (label.empty()) label = "default";
    if (!variant.set->programName.empty()) label += " of " + variant.set->programName;
    labels.push_back(std::move(label));
  }
  return labels;
}

std::vector<std::string> madeDistinct(std::vector<std::string> labels) {
  llvm::StringMap<unsigned> counts;
  for (std::string& label : labels) {
    if (const unsigned count = ++counts[label]; count > 1) label += " (" + std::to_string(count) + ")";
  }
  return labels;
}

}  // namespace

void ManifestSettings::read(const SourceFile& file) {
  problems_.clear();
  variants_.clear();
  inputs_ = std::make_unique<Inputs>(folderOf(path_).str());
  try {
    if (const std::optional<std::string> fault = driver::faultInText(file)) manifestError({}, *fault);
    sets_ = readManifest(file.text());
  } catch (const ManifestError& error) {
    // Other tools have files of this name too.
    if (!sets_.empty() || file.text().contains("targets")) problems_.push_back(problemIn(path_, error));
  }
  const bool isSound = problems_.empty();
  for (const ShaderSet& set : sets_) {
    try {
      addVariants(set);
    } catch (const ManifestError& error) {
      if (isSound) problems_.push_back(problemIn(path_, error));
    }
  }
}

void ManifestSettings::addVariants(const ShaderSet& set) {
  if (permutationCount(set) > kMaxCompiles)
    manifestError(set.range, "this shader passes the limit of " + llvm::Twine(kMaxCompiles) + " compiles");
  std::vector<Variant> variants;
  for (const auto& [index, source] : llvm::enumerate(sourcesOf(set, *inputs_))) {
    if (!set.programName.empty())
      variants.push_back({&set, source, &set.entries[index], 0, Linking::FirstStage});
    else
      for (const Settings& entry : set.entries) variants.push_back({&set, source, &entry, 0});
  }
  // Throws for a wrong placeholder now, where it can be reported.
  if (!variants.empty()) targetsOf(variants.front());
  for (const Variant& variant : variants)
    variants_[normalPath(variant.source->path, inputs_->folder())].push_back(variant);
}

std::vector<NamedTarget> ManifestSettings::targetsOf(const Variant& variant) const {
  std::vector<NamedTarget> targets;
  for (const Settings& target : variant.set->targets) {
    Options options = planJobs({&variant, 1}, target, "").front().job.request.options;
    for (std::string& folder : options.language.includeFolders) folder = normalPath(folder, inputs_->folder());
    targets.push_back({nameOf(target).str(), std::move(options)});
  }
  return targets;
}

Configuration ManifestSettings::configure(const std::string& shader, const Selections& selections) const {
  Configuration configuration{.origin = path_, .namesIncludeFolders = true};
  std::vector<Choice>& choices = configuration.choices;
  std::vector<Variant> variants = variants_.at(shader);
  for (Variant& variant : variants) {
    variant.permutation = choosePermutation(*variant.set, selections);
    for (const Axis& axis : variant.set->axes) configuration.namesGiven.push_back(axis.macro);
    llvm::append_range(configuration.compiles, targetsOf(variant));
  }
  for (const NamedTarget& compile : configuration.compiles) {
    configuration.namesGiven.push_back(compile.options.entryPoint);
    configuration.namesGiven.push_back(compile.options.dxil.rootSignatureMacro);
    for (const MacroDefinition& macro : compile.options.language.macros) configuration.namesGiven.push_back(macro.name);
  }

  // The variant with the most to choose from shows the most of the source.
  const auto richest =
      std::ranges::max_element(variants, {}, [](const Variant& each) { return each.set->axes.size(); });
  choices.push_back(makeChoice(Choice::Kind::EntryPoint, kEntryPointChoice, madeDistinct(labelsOf(variants)),
                               selections, richest - variants.begin()));
  const Variant& chosen = variants[choices.back().current];
  for (const auto& [axis, digit] : llvm::zip(chosen.set->axes, digitsOf(*chosen.set, chosen.permutation)))
    choices.push_back({Choice::Kind::Macro, axis.macro, axis.values, digit});

  configuration.targets = targetsOf(chosen);
  std::vector<std::string> names;
  for (const NamedTarget& target : configuration.targets) names.push_back(target.name);
  choices.push_back(makeChoice(Choice::Kind::Target, kTargetChoice, madeDistinct(std::move(names)), selections));
  configuration.shader = {shader, configuration.targets[choices.back().current].options};
  for (const NamedTarget& target : configuration.targets) configuration.shader.targets.push_back(target.options);
  return configuration;
}

}  // namespace hlsl2x::editor
