#include "pipeline/shared_header.h"

#include <set>
#include <utility>
#include <vector>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "support/internal_error.h"

namespace hlsl2x::pipeline {
namespace {

std::vector<reflect::PermutedMacro> macrosOf(const ShaderSet& set) {
  std::vector<reflect::PermutedMacro> macros;
  for (const Axis& axis : set.axes) {
    macros.push_back({axis.macro});
    for (const std::string& value : axis.values)
      macros.back().values.push_back(value == kUndefined ? std::nullopt : std::optional(value));
  }
  return macros;
}

}  // namespace

void SharedHeader::add(size_t order, const PlannedJob& planned, const std::string& reflection, std::string code) {
  std::string error;
  std::optional<Reflection> parsed = reflectionFromJson(reflection, error);
  require(parsed.has_value(), "a compile's own reflection cannot be read");
  const HeaderPlace& place = planned.headerPlace;
  Entry entry{place, {place.permutation, place.target, planned.job.files.code, std::move(*parsed)}};
  if (planned.job.embedInHeader) entry.compile.code = std::move(code);
  const std::scoped_lock lock(mutex_);
  entries_.emplace(order, std::move(entry));
}

OutputFile SharedHeader::finish(const std::string& path) {
  // An entry point that the manifest lists again, for other targets, is still one shader.
  struct Latest {
    size_t index = 0;
    const ShaderSet* set = nullptr;
    std::set<std::pair<size_t, std::string>> compiles;
  };
  std::map<std::pair<std::string, std::string>, Latest> latest;
  std::vector<reflect::HeaderShader> shaders;
  for (auto& [place, compile] : llvm::make_second_range(entries_)) {
    Latest& shader = latest[{place.source, place.name}];
    const bool hasSameMacros = shader.set == place.set || (shader.set && shader.set->axes == place.set->axes);
    const bool isProgram = place.source.empty();
    const bool isTaken = shader.compiles.contains({place.permutation, place.target});
    if (!hasSameMacros || (isTaken && !place.isNextStage)) {
      shader.index = shaders.size();
      shader.compiles.clear();
      shaders.push_back({place.name, isProgram, macrosOf(*place.set)});
    }
    shader.set = place.set;
    shader.compiles.emplace(place.permutation, place.target);
    shaders[shader.index].compiles.push_back(std::move(compile));
  }
  return {path, reflect::toSharedHeader(shaders, llvm::sys::path::stem(path))};
}

}  // namespace hlsl2x::pipeline
