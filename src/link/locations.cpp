#include "link/locations.h"

#include <map>

#include <llvm/ADT/STLExtras.h>

#include "link/entry_messages.h"

namespace hlsl2x::link {
namespace {

using namespace ir;
using namespace entry_diag;

// SPIR-V's numbers, as vk::ext_decorate gives them.
constexpr uint32_t kBuiltInDecoration = 11, kLocationDecoration = 30;

const SpirvDecoration* findDecoration(const Annotations& annotations, uint32_t wanted) {
  if (annotations.spirv)
    for (const SpirvDecoration& decoration : annotations.spirv->decorations)
      if (decoration.decoration == wanted && !decoration.literals.empty()) return &decoration;
  return nullptr;
}

Semantic semanticOf(const LocatedVariable& located) {
  return {located.variable->varying->semantic, located.variable->varying->semanticIndex};
}

class LocationAssigner {
 public:
  LocationAssigner(Stage stage, bool output, const Options& options, Diagnostics& diagnostics)
      : stage_(stage), output_(output), options_(options), diagnostics_(diagnostics) {}

  void run(llvm::ArrayRef<LocatedVariable> variables) {
    std::vector<const LocatedVariable*> rest = placeGiven(variables);
    if (rest.empty()) return;
    const InterfaceOptions& chosen = options_.stageInterface;
    const bool betweenStages = output_ || stage_ != Stage::Vertex;
    if (options_.convention == Convention::Dxc && anyGiven_)
      diagnostics_.report(rest[0]->variable->range, PartialLocations, semanticOf(*rest[0]),
                          output_ ? "output" : "input");
    else if (betweenStages && !chosen.varyings.empty())
      placeListed(rest);
    else
      placeInOrder(rest);
  }

 private:
  std::vector<const LocatedVariable*> placeGiven(llvm::ArrayRef<LocatedVariable> variables) {
    std::vector<const LocatedVariable*> rest;
    std::optional<uint32_t> next;
    for (const LocatedVariable& located : variables) {
      const Varying& varying = *located.variable->varying;
      if (located.given || !located.follows) next = located.given;
      anyGiven_ |= next.has_value();
      if (next) {
        place(located, *next);
        *next += locationCount(located.type);
      } else if (varying.systemValue == SystemValue::Target) {
        place(located, varying.semanticIndex);
      } else {
        rest.push_back(&located);
      }
    }
    return rest;
  }

  /// What already has one of the locations that the variable would take from here on.
  const LocatedVariable* holder(const LocatedVariable& located, uint32_t first) const {
    for (uint32_t offset = 0; offset < locationCount(located.type); ++offset)
      if (const auto found = taken_.find({first + offset, located.variable->varying->blendIndex});
          found != taken_.end())
        return found->second;
    return nullptr;
  }

  void place(const LocatedVariable& located, uint32_t first) {
    // Inline SPIR-V may pack several variables into one location, with Component decorations.
    if (const LocatedVariable* other = holder(located, first); other && !located.variable->annotations->spirv)
      diagnostics_.report(located.variable->range, LocationTaken, first, semanticOf(*other));
    Varying& varying = *located.variable->varying;
    varying.location = first;
    for (uint32_t offset = 0; offset < locationCount(located.type); ++offset)
      taken_[{first + offset, varying.blendIndex}] = &located;
  }

  uint32_t placeFrom(const LocatedVariable& located, uint32_t first) {
    while (holder(located, first)) ++first;
    place(located, first);
    return first;
  }

  /// DXC sorts between hull and domain shaders, where we put the patch constants first.
  void placeInOrder(std::vector<const LocatedVariable*>& variables) {
    const bool isDxc = options_.convention == Convention::Dxc;
    const auto rank = [](const LocatedVariable* located) {
      return std::pair(placingRank(located->variable->varying->rate, located->variable->varying->semantic), located);
    };
    if (!isDxc && (output_ || stage_ != Stage::Vertex))
      llvm::sort(variables, [&](const LocatedVariable* a, const LocatedVariable* b) { return rank(a) < rank(b); });
    if (options_.stageInterface.alphabeticalLocations || (isDxc && stage_ == (output_ ? Stage::Hull : Stage::Domain)))
      llvm::sort(variables, [](const LocatedVariable* a, const LocatedVariable* b) {
        return std::pair(a->written, a) < std::pair(b->written, b);
      });
    uint32_t next = 0;
    for (const LocatedVariable* located : variables) next = placeFrom(*located, next);
  }

  void placeListed(llvm::ArrayRef<const LocatedVariable*> variables) {
    for (const LocatedVariable* located : variables) {
      if (const std::optional<uint32_t> location = listedLocation(semanticOf(*located), options_))
        place(*located, *location);
      else
        diagnostics_.report(located->variable->range, NotInVaryings, semanticOf(*located));
    }
  }

  Stage stage_;
  bool output_;
  const Options& options_;
  Diagnostics& diagnostics_;
  std::map<std::pair<uint32_t, uint32_t>, const LocatedVariable*> taken_;  ///< By location and blend index.
  bool anyGiven_ = false;
};

}  // namespace

void assignLocations(llvm::ArrayRef<LocatedVariable> variables, Stage stage, const Options& options,
                     Diagnostics& diagnostics) {
  if (variables.empty()) return;
  const bool output = variables[0].variable->storage == Storage::Output;
  LocationAssigner(stage, output, options, diagnostics).run(variables);
}

uint32_t locationCount(const Type* type) {
  if (type->isArray()) return type->length * locationCount(type->element);
  return type->rows * (bitWidth(type->scalar) == 64 && type->columns > 2 ? 2 : 1);
}

int placingRank(Rate rate, llvm::StringRef userSemantic) {
  if (isCarried(userSemantic)) return 2;
  return rate == Rate::PerPatch ? -1 : rate == Rate::PerPrimitive ? 1 : 0;
}

std::optional<uint32_t> givenLocation(const Element& element) {
  const SpirvDecoration* decorated = findDecoration(*element.annotations, kLocationDecoration);
  return decorated ? decorated->literals[0] : element.location;
}

std::optional<uint32_t> listedLocation(const Semantic& semantic, const Options& options) {
  const std::vector<std::string>& list = options.stageInterface.varyings;
  const auto found = llvm::find_if(list, [&](const std::string& text) {
    const Semantic listed = Semantic::parse(text);
    return listed.index == semantic.index && listed.name.equals_insensitive(semantic.name);
  });
  return found == list.end() ? std::nullopt : std::optional<uint32_t>(found - list.begin());
}

bool isInlineBuiltIn(const Element& element) { return findDecoration(*element.annotations, kBuiltInDecoration); }

}  // namespace hlsl2x::link
