#include "lower/calls/function_clones.h"

namespace hlsl2x::lower {
namespace {

constexpr size_t kMaxClones = 10000;
constexpr size_t kMaxPurposeLength = 48;

HLSL2X_ERROR(TooManyClones, "clone-limit",
             "'{0}' is called with too many different resources or constants: the limit is {1} specialised functions");

}  // namespace

void checkCloneLimit(Diagnostics& diagnostics, size_t count, const ir::Function& origin, SourceRange call) {
  if (count > kMaxClones) diagnostics.fatal(call, TooManyClones, origin.name, kMaxClones);
}

ir::Function* FunctionClones::add(const ir::Function& origin, const ir::Type* result, std::string purpose,
                                  SourceRange call) {
  std::vector<Clone>& siblings = clones_[&origin];
  if (!siblings.empty()) checkCloneLimit(context_.diagnostics, ++extraClones_, origin, call);
  ir::Function* clone = context_.module.addFunction(origin.name, result, origin.range);
  clone->defined = origin.defined;
  clone->isMethod = origin.isMethod;
  clone->annotations = origin.annotations;
  clone->declared = origin.declared;
  siblings.push_back({clone, std::move(purpose)});
  return clone;
}

void FunctionClones::nameClones() {
  for (const auto& [origin, siblings] : clones_)
    for (const Clone& clone : siblings)
      if (siblings.size() > 1 && clone.purpose.size() <= kMaxPurposeLength)
        clone.function->name = context_.module.arena.save(origin->name + clone.purpose);
}

}  // namespace hlsl2x::lower
