#include "pipeline/plan.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Path.h>

#include "hlsl2x/dxc.h"
#include "hlsl2x/settings.h"
#include "support/folder_path.h"
#include "support/windows_paths.h"

namespace hlsl2x::pipeline {

llvm::StringRef valueOf(const Settings& settings, llvm::StringRef name) {
  for (const auto& [key, value] : llvm::reverse(settings)) {
    if (key == name) return value;
  }
  return {};
}

llvm::StringRef nameOf(const Settings& target) {
  const llvm::StringRef name = valueOf(target, kTargetName);
  return name.empty() ? valueOf(target, "target") : name;
}

llvm::SmallVector<size_t, 16> digitsOf(const ShaderSet& set, size_t permutation) {
  llvm::SmallVector<size_t, 16> digits(set.axes.size());
  for (size_t axis = digits.size(); axis-- > 0; permutation /= set.axes[axis].values.size())
    digits[axis] = permutation % set.axes[axis].values.size();
  return digits;
}

bool isExcluded(const ShaderSet& set, size_t permutation) {
  const auto digits = digitsOf(set, permutation);
  return llvm::any_of(set.exclusions, [&](const Exclusion& exclusion) {
    return llvm::all_of(exclusion.conditions, [&](const Exclusion::Condition& condition) {
      return llvm::is_contained(condition.values, digits[condition.axis]);
    });
  });
}

size_t permutationCount(const ShaderSet& set) {
  size_t count = 1;
  for (const Axis& axis : set.axes) count = llvm::SaturatingMultiply(count, axis.values.size());
  return count;
}

std::vector<const SourceMatch*> sourcesOf(const ShaderSet& set, Inputs& inputs) {
  std::vector<const SourceMatch*> sources;
  llvm::StringSet<> seen;
  for (const PlacedText& pattern : set.sources) {
    const auto& [matches, fault] = inputs.sources(pattern.text);
    if (!fault.empty()) manifestError(pattern.range, fault);
    if (matches.empty())
      manifestError(pattern.range, faultInPattern(pattern.text).value_or("no file matches '" + pattern.text + "'"));
    if (!set.programName.empty() && matches.size() > 1)
      manifestError(pattern.range, "a stage has one source, but '" + pattern.text + "' matches several");
    for (const SourceMatch& match : matches) {
      if (!set.programName.empty() || seen.insert(match.path).second) sources.push_back(&match);
    }
  }
  return sources;
}

namespace {

void appendAsFileName(llvm::StringRef value, std::string& path) {
  for (const char c : value) path += llvm::isAlnum(c) || c == '-' || c == '.' ? c : '_';
}

/// Gives the placeholders in a manifest's paths their values for one compile.
class PathMaker {
 public:
  PathMaker(const Variant& variant, const Settings& target)
      : variant_(variant),
        axes_(variant.set->axes),
        digits_(digitsOf(*variant.set, variant.permutation)),
        targetName_(nameOf(target)) {
    applySetting(options_, "target", valueOf(target, "target"));
  }

  /// Only DXIL has one. A folder keeps the slash that says it is one.
  std::string makePdb() const {
    const PlacedText& pattern = variant_.set->pdb;
    if (options_.target != Target::Dxil) return {};
    const std::string path = make(pattern);
    return !namesFolder(pattern.text) || namesFolder(path) ? path : (path.empty() ? "." : path) + "/";
  }

  /// By default, targets of one language that have names of their own do not meet in one file.
  std::string makeOutput() const {
    const ShaderSet& set = *variant_.set;
    if (!set.hasDefaultOutput || targetName_ == llvm::StringRef(targetName(options_.target))) return make(set.output);
    return make({"out/{folder}/{name}{variant}.{target}.{extension}"});
  }

  std::string make(const PlacedText& pattern) const {
    std::string path;
    for (llvm::StringRef rest = pattern.text; !rest.empty();) {
      const size_t open = rest.find('{'), close = rest.find('}', open);
      path += rest.substr(0, open);
      if (open == llvm::StringRef::npos) break;
      if (close == llvm::StringRef::npos) manifestError(pattern.range, "a '{' in this path is not closed");
      append(rest.slice(open + 1, close), pattern.range, path);
      rest = rest.substr(close + 1);
    }
    llvm::SmallString<128> clean(path);
    llvm::sys::path::remove_dots(clean, /*remove_dot_dot=*/false, kSlashStyle);
    return clean.str().str();
  }

 private:
  bool isStage() const { return variant_.linking != Linking::Alone; }

  void append(llvm::StringRef placeholder, TextRange range, std::string& path) const {
    const SourceMatch& source = *variant_.source;
    if (placeholder == "folder")
      path += source.folder.empty() || isStage() ? "." : source.folder;
    else if (placeholder == "name")
      path += isStage() ? variant_.set->programName : llvm::sys::path::stem(source.path);
    else if (placeholder == "stage" && isStage())
      path += valueOf(*variant_.entry, "stage");
    else if (placeholder == "entry")
      appendAsFileName(valueOf(*variant_.entry, "entry"), path);
    else if (placeholder == "target")
      path += targetName_;
    else if (placeholder == "extension")
      path += targetExtension(options_.target);
    else if (placeholder == "index")
      path += std::to_string(variant_.permutation);
    else if (placeholder == "variant")
      appendVariant(path);
    else
      appendMacro(placeholder, range, path);
  }

  void appendVariant(std::string& path) const {
    if (!variant_.entry->empty())
      appendAsFileName("." + valueOf(*variant_.entry, isStage() ? "stage" : "entry").str(), path);
    for (const auto& [axis, digit] : llvm::zip(axes_, digits_)) {
      if (axis.values[digit] == kUndefined) continue;
      path += '.';
      appendAsFileName(axis.macro + "_" + axis.values[digit], path);
    }
  }

  void appendMacro(llvm::StringRef macro, TextRange range, std::string& path) const {
    for (const auto& [axis, digit] : llvm::zip(axes_, digits_)) {
      if (axis.macro == macro) return appendAsFileName(axis.values[digit], path);
    }
    manifestError(range, "unknown placeholder {" + macro +
                             "}; there are folder, name, entry, variant, index, target, extension, each permuted "
                             "macro, and in a program stage");
  }

  const Variant& variant_;
  const std::vector<Axis>& axes_;
  llvm::SmallVector<size_t, 16> digits_;
  llvm::StringRef targetName_;
  Options options_;
};

void checkCount(const std::vector<ShaderSet>& sets, Inputs& inputs) {
  size_t total = 0;
  for (const ShaderSet& set : sets) {
    const size_t compiles =
        sourcesOf(set, inputs).size() * (set.programName.empty() ? set.entries.size() : 1) * set.targets.size();
    total = llvm::SaturatingMultiplyAdd(compiles, permutationCount(set), total);
    if (total > kMaxCompiles)
      manifestError(set.range, "with this shader the manifest passes the limit of " + llvm::Twine(kMaxCompiles) +
                                   " compiles, counted before exclusions");
  }
}

/// Checks that the variant's files are no source and no other compile's, and returns a hash of their names.
uint64_t claimFiles(const Variant& variant, const std::string& outputFolder, FileClaims& claims) {
  uint64_t hash = 0;
  for (const Settings& target : variant.set->targets) {
    const JobFiles files = filesOf(variant, target);
    for (const std::string* path : {&files.code, &files.reflection, &files.header, &files.pdb}) {
      if (path->empty() || (path == &files.pdb && namesFolder(*path))) continue;
      const std::optional<FileClaims::Claim> earlier = claims.addOutput(pathIn(outputFolder, *path));
      if (earlier && earlier->use == FileClaims::Use::Source)
        manifestError(variant.set->range, "'" + *path + "' would replace a source");
      if (earlier)
        manifestError(
            variant.set->range,
            "two compiles would write '" + *path +
                "'; tell them apart with {variant}, {target}, {folder} or {name}, or give a target a \"name\"");
      hash += digestOf(*path).low64;
    }
  }
  return hash;
}

void claimSharedHeader(const std::vector<ShaderSet>& sets, const std::string& outputFolder, FileClaims& claims) {
  if (sets.empty() || sets.front().sharedHeader.text.empty()) return;
  const auto& [path, range] = sets.front().sharedHeader;
  if (path.find('{') != std::string::npos)
    manifestError(range, "one header serves all compiles, so its path has no placeholders");
  if (const std::optional<FileClaims::Claim> earlier = claims.addOutput(pathIn(outputFolder, path)))
    manifestError(range, "'" + path +
                             (earlier->use == FileClaims::Use::Source ? "' would replace a source"
                                                                      : "' is also a compile's output"));
  for (const ShaderSet& set : sets) {
    llvm::StringSet<> names;
    for (const Settings& target : set.targets)
      if (!names.insert(nameOf(target)).second)
        manifestError(set.range, "the shared header cannot tell two targets apart; give one '" + nameOf(target) +
                                     "' another \"name\"");
  }
}

HeaderPlace headerPlaceOf(const Variant& variant, const Settings& target) {
  if (variant.linking != Linking::Alone)
    return {variant.set,
            "",
            variant.set->programName,
            variant.permutation,
            nameOf(target).str(),
            variant.linking == Linking::NextStage};
  const SourceMatch& source = *variant.source;
  std::string name = (source.folder.empty() ? "" : source.folder + "_") + llvm::sys::path::stem(source.path).str();
  if (!variant.entry->empty()) name += "_" + valueOf(*variant.entry, "entry").str();
  return {variant.set, source.path, name, variant.permutation, nameOf(target).str()};
}

/// The command line that does the same as a compile whose settings are `words`.
std::string commandFor(const JobFiles& files, std::vector<std::string> words) {
  if (!files.code.empty()) words.push_back("--output=" + files.code);
  if (!files.reflection.empty()) words.push_back("--reflect=" + files.reflection);
  if (!files.header.empty()) words.push_back("--header=" + files.header);
  if (!files.pdb.empty()) words.push_back("--pdb=" + files.pdb);
  return joinShellWords(words);
}

PlannedJob planJob(const Variant& variant, const Settings& target, const std::string& reproducer) {
  const ShaderSet& set = *variant.set;
  PlannedJob planned;
  Job& job = planned.job;
  job.request.path = variant.source->path;
  job.linking = variant.linking;
  job.files = filesOf(variant, target);
  job.headerNamespace = llvm::sys::path::stem(job.files.header);
  job.embedInHeader = set.embed;
  job.files.reproducer = reproducer;
  std::vector<std::string> words = {"hlsl2x"};

  const auto summarise = [&](llvm::StringRef text) { (planned.summary += text) += '\0'; };
  const auto apply = [&](llvm::StringRef name, llvm::StringRef value) {
    applySetting(job.request.options, name, value);
    summarise(name);
    summarise(value);
    if (!reproducer.empty()) words.push_back(("--" + name + "=" + value).str());
  };
  for (const Settings* settings : {&set.options, variant.entry, &target}) {
    for (const auto& [name, value] : *settings)
      if (name != kTargetName) apply(name, value);
  }
  std::string details = valueOf(*variant.entry, "entry").str();
  for (const auto& [axis, digit] : llvm::zip(set.axes, digitsOf(set, variant.permutation))) {
    const std::string definition = axis.macro + "=" + axis.values[digit];
    // A permutation's value takes the place of one that the options give, with no warning.
    const std::vector<MacroDefinition>& macros = job.request.options.language.macros;
    if (axis.values[digit] == kUndefined || std::ranges::count(macros, axis.macro, &MacroDefinition::name) != 0)
      apply("undefine", axis.macro);
    if (axis.values[digit] != kUndefined) apply("define", definition);
    details += (details.empty() ? "" : ", ") + definition;
  }
  for (const std::string* path :
       {&job.request.path, &job.files.code, &job.files.reflection, &job.files.header, &job.files.pdb})
    summarise(*path);
  summarise(set.embed ? "embed" : "");
  job.request.reflect = !set.sharedHeader.text.empty();
  summarise(job.request.reflect ? "shared-header" : "");
  if (job.request.reflect) planned.headerPlace = headerPlaceOf(variant, target);
  if (!reproducer.empty()) job.commandLine = commandFor(job.files, std::move(words));
  planned.label = job.request.path + (details.empty() ? "" : " (" + details + ")") + " for " + nameOf(target).str();
  return planned;
}

}  // namespace

JobFiles filesOf(const Variant& variant, const Settings& target) {
  const PathMaker paths(variant, target);
  const ShaderSet& set = *variant.set;
  return {.code = paths.makeOutput(),
          .reflection = paths.make(set.reflection),
          .header = paths.make(set.header),
          .pdb = paths.makePdb()};
}

std::vector<Variant> planVariants(const std::vector<ShaderSet>& sets, Inputs& inputs, FileClaims& claims,
                                  const std::string& outputFolder, unsigned shard, unsigned shards) {
  checkCount(sets, inputs);
  for (const ShaderSet& set : sets) {
    for (const SourceMatch* source : sourcesOf(set, inputs)) claims.addSource(pathIn(inputs.folder(), source->path));
  }
  std::vector<Variant> variants;
  for (const ShaderSet& set : sets) {
    const std::vector<const SourceMatch*> sources = sourcesOf(set, inputs);
    const auto addPermutations = [&](std::vector<Variant> together) {
      for (size_t permutation = 0, count = permutationCount(set); permutation < count; ++permutation) {
        if (isExcluded(set, permutation)) continue;
        uint64_t hash = 0;
        for (Variant& variant : together) {
          variant.permutation = permutation;
          hash += claimFiles(variant, outputFolder, claims);
        }
        // By name rather than by position, so that a new shader moves no other to a machine with a cold cache.
        if (hash % shards + 1 == shard) llvm::append_range(variants, together);
      }
    };
    if (!set.programName.empty()) {
      std::vector<Variant> stages;
      for (const auto& [source, entry] : llvm::zip(sources, set.entries))
        stages.push_back({&set, source, &entry, 0, stages.empty() ? Linking::FirstStage : Linking::NextStage});
      addPermutations(std::move(stages));
      continue;
    }
    for (const SourceMatch* source : sources) {
      for (const Settings& entry : set.entries) addPermutations({{&set, source, &entry, 0}});
    }
  }
  claimSharedHeader(sets, outputFolder, claims);
  return variants;
}

std::vector<PlannedJob> planJobs(std::span<const Variant> variants, const Settings& target,
                                 const std::string& reproducer) {
  std::vector<PlannedJob> planned;
  for (const Variant& variant : variants) planned.push_back(planJob(variant, target, reproducer));
  if (variants.front().linking == Linking::Alone) return planned;
  // Each stage's output depends on the others too.
  std::string program = "program";
  for (const PlannedJob& stage : planned) program += stage.summary;
  for (PlannedJob& stage : planned) stage.summary += program;
  return planned;
}

}  // namespace hlsl2x::pipeline
