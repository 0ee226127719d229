#include "link/locations.h"

#include <map>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "link/entry_messages.h"

namespace hlsl2x::link {
namespace {

using namespace ir;
using namespace entry_diag;

struct FixedSemantic {
  llvm::StringLiteral name;
  uint32_t firstLocation, count;
};

/// The commonest semantics fit in the 16 locations that every device has.
constexpr FixedSemantic kFixedSemantics[] = {{"TEXCOORD", 0, 8}, {"COLOR", 8, 2},     {"NORMAL", 10, 1},
                                             {"TANGENT", 11, 1}, {"BINORMAL", 12, 1}, {"BITANGENT", 12, 1},
                                             {"POSITION", 13, 1}};
/// The rest go up to location 30, since a desktop device has 32 and may count the position.
constexpr uint32_t kFirstHashed = 14, kHashedCount = 17;

/// Depends on nothing but the semantic, so that stages agree without seeing each other.
uint32_t preferredLocation(const Semantic& semantic) {
  for (const FixedSemantic& fixed : kFixedSemantics)
    if (semantic.name.equals_insensitive(fixed.name) && semantic.index < fixed.count)
      return fixed.firstLocation + semantic.index;
  uint32_t hash = 2166136261U;  // FNV-1a
  for (const char letter : semantic.name) hash = (hash ^ static_cast<uint8_t>(llvm::toUpper(letter))) * 16777619U;
  return kFirstHashed + (hash % kHashedCount + semantic.index) % kHashedCount;
}

uint32_t locationCount(const Type* type) {
  if (type->isArray()) return type->length * locationCount(type->element);
  return type->rows * (bitWidth(type->scalar) == 64 && type->columns > 2 ? 2 : 1);
}

Semantic semanticOf(const LocatedVariable& located) {
  return {located.variable->varying->semantic, located.variable->varying->semanticIndex};
}

/// As --varyings takes it. A wide vector is named once for each of its locations.
std::string listOf(llvm::ArrayRef<const LocatedVariable*> variables) {
  std::vector<std::string> list;
  for (const LocatedVariable* located : variables)
    list.insert(list.end(), locationCount(located->type), semanticOf(*located).key());
  return llvm::join(list, ",");
}

class LocationAssigner {
 public:
  LocationAssigner(Stage stage, bool output, bool linksByName, const Options& options, Diagnostics& diagnostics)
      : stage_(stage), output_(output), linksByName_(linksByName), options_(options), diagnostics_(diagnostics) {}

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
    else if (betweenStages && options_.convention == Convention::Native && !chosen.alphabeticalLocations)
      placeBySemantic(rest);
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

  /// DXC sorts between hull and domain shaders, whose declarations seldom come in the same order.
  void placeInOrder(std::vector<const LocatedVariable*>& variables) {
    if (options_.stageInterface.alphabeticalLocations || stage_ == (output_ ? Stage::Hull : Stage::Domain))
      llvm::sort(variables, [](const LocatedVariable* a, const LocatedVariable* b) {
        return std::pair(a->written, a) < std::pair(b->written, b);
      });
    uint32_t next = 0;
    for (const LocatedVariable* located : variables) next = placeFrom(*located, next);
  }

  void placeListed(llvm::ArrayRef<const LocatedVariable*> variables) {
    const std::vector<std::string>& list = options_.stageInterface.varyings;
    for (const LocatedVariable* located : variables) {
      const std::string key = semanticOf(*located).key();
      const auto found =
          llvm::find_if(list, [&](const std::string& text) { return Semantic::parse(text).key() == key; });
      if (found == list.end())
        diagnostics_.report(located->variable->range, NotInVaryings, semanticOf(*located));
      else
        place(*located, static_cast<uint32_t>(found - list.begin()));
    }
  }

  void placeBySemantic(std::vector<const LocatedVariable*>& variables) {
    const auto rank = [](const LocatedVariable* located) {
      return std::tuple(located->variable->varying->stream, semanticOf(*located).key(), located);
    };
    llvm::sort(variables, [&](const LocatedVariable* a, const LocatedVariable* b) { return rank(a) < rank(b); });
    std::vector<const LocatedVariable*> displaced;
    for (const LocatedVariable* located : variables) {
      const uint32_t preferred = preferredLocation(semanticOf(*located));
      const LocatedVariable* other = holder(*located, preferred);
      if (!other) {
        place(*located, preferred);
        continue;
      }
      if (output_ && !linksByName_ && displaced.empty() && located->variable->varying->stream == 0)
        diagnostics_.report(located->variable->range, LocationMoved, semanticOf(*located), semanticOf(*other))
            .note(located->variable->range, ListVaryings, listOf(variables));
      displaced.push_back(located);
    }
    uint32_t next = 0;
    for (const LocatedVariable* located : displaced) next = placeFrom(*located, next);
  }

  Stage stage_;
  bool output_;
  bool linksByName_;
  const Options& options_;
  Diagnostics& diagnostics_;
  std::map<std::pair<uint32_t, uint32_t>, const LocatedVariable*> taken_;  ///< By location and blend index.
  bool anyGiven_ = false;
};

}  // namespace

void assignLocations(llvm::ArrayRef<LocatedVariable> variables, Stage stage, bool linksByName, const Options& options,
                     Diagnostics& diagnostics) {
  if (variables.empty()) return;
  const bool output = variables[0].variable->storage == Storage::Output;
  LocationAssigner(stage, output, linksByName, options, diagnostics).run(variables);
}

}  // namespace hlsl2x::link
