#include "editor/builtins.h"

#include <llvm/ADT/StringExtras.h>

#include "ir/stage_interface.h"

namespace hlsl2x::editor {
namespace {

using Kind = Description::Kind;
namespace traits = ir::traits;

struct Row {
  Kind kind;
  llvm::StringLiteral names, parameters, text, scope = "";
};

constexpr Row kRows[] = {
#define FUNCTION(names, parameters, text) {Kind::Function, names, parameters, text},
#define SCOPED(scope, names, parameters, text) {Kind::Function, names, parameters, text, scope},
#define METHOD(names, parameters, text) {Kind::Method, names, parameters, text},
#define ATTRIBUTE(names, parameters, text) {Kind::Attribute, names, parameters, text},
#define SEMANTIC(name, text) {Kind::Semantic, name, "", text},
#include "editor/descriptions.def"
};

void addNames(const Row& row, const std::string& start, llvm::StringRef rest, std::vector<Description>& all) {
  const auto [plain, braced] = rest.split('{');
  if (braced.empty()) return all.push_back({row.kind, start + plain.str(), row.parameters, row.text, row.scope});
  const auto [choices, after] = braced.split('}');
  for (const llvm::StringRef choice : llvm::split(choices, ','))
    addNames(row, start + plain.str() + choice.str(), after, all);
}

/// One word of a signature in intrinsics.def.
std::string spellSlot(llvm::StringRef slot, const ir::IntrinsicInfo& info) {
  const std::string direction = slot.consume_front(">") ? "out " : "";
  const std::string size = info.shapes == traits::Vector3 ? "3" : info.shapes == traits::Vector4 ? "4" : "N";
  constexpr std::pair<llvm::StringLiteral, const char*> kShaped[] = {
      {"B", "bool"}, {"I", "int"}, {"U", "uint"}, {"F", "float"}, {"D", "double"}};
  for (const auto& [letter, scalar] : kShaped)
    if (slot == letter) return direction + scalar + size;
  return direction + (slot == "S" ? "scalar" : slot.str());
}

std::string listInWords(llvm::ArrayRef<std::string> items, llvm::StringRef lastLink) {
  if (items.size() < 2) return llvm::join(items, "");
  return llvm::join(items.drop_back(), ", ") + lastLink.str() + items.back();
}

std::vector<std::string> wordsOf(llvm::StringRef text, llvm::StringRef separator) {
  llvm::SmallVector<llvm::StringRef> words;
  text.split(words, separator, -1, false);
  return {words.begin(), words.end()};
}

}  // namespace

llvm::ArrayRef<Description> descriptions() {
  static const std::vector<Description> kAll = [] {
    std::vector<Description> all;
    for (const Row& row : kRows) addNames(row, "", row.names, all);
    return all;
  }();
  return kAll;
}

const Description* findDescription(Kind kind, llvm::StringRef name, llvm::StringRef scope) {
  const bool ignoresCase = isOneOf(kind, Kind::Attribute, Kind::Semantic);
  for (const Description& each : descriptions())
    if (each.kind == kind && each.scope == scope &&
        (ignoresCase ? name.equals_insensitive(each.name) : name == each.name))
      return &each;
  return nullptr;
}

const Description* describeCall(llvm::StringRef name, bool isMethod, llvm::StringRef scope) {
  if (isMethod) return findDescription(Kind::Method, name);
  if (const Description* found = findDescription(Kind::Function, name, scope)) return found;
  const auto* first = llvm::find_if(
      descriptions(), [&](const Description& each) { return each.kind == Kind::Function && each.name == name; });
  return first == descriptions().end() ? nullptr : first;
}

Signature makeSignature(std::string start, llvm::ArrayRef<std::string> parameters, llvm::StringRef documentation) {
  Signature signature{std::move(start) + "(", {}, documentation.str()};
  for (const std::string& parameter : parameters) {
    if (!signature.parameters.empty()) signature.label += ", ";
    const auto begin = static_cast<uint32_t>(signature.label.size());
    signature.label += parameter;
    signature.parameters.push_back({begin, static_cast<uint32_t>(signature.label.size())});
  }
  signature.label += ")";
  return signature;
}

std::optional<ir::Intrinsic> regularIntrinsic(llvm::StringRef name) {
  for (unsigned row = 0; row < ir::kIntrinsicCount; ++row)
    if (const ir::IntrinsicInfo& info = ir::infoOf(ir::Intrinsic(row)); info.regular && name == info.name)
      return ir::Intrinsic(row);
  return std::nullopt;
}

std::vector<Signature> signaturesOf(const Description& described) {
  if (described.parameters.contains('@')) {
    std::vector<Signature> signatures;
    for (const llvm::StringRef written : llvm::split(described.parameters, ';')) {
      const auto [start, parameters] = written.drop_back().split('(');
      const auto [result, arguments] = start.split('@');
      signatures.push_back(
          makeSignature((result + described.name + arguments).str(), wordsOf(parameters, ", "), described.text));
    }
    return signatures;
  }
  std::vector<std::string> parameters = wordsOf(described.parameters, " ");
  const std::optional<ir::Intrinsic> intrinsic = regularIntrinsic(described.name);
  if (!intrinsic) return {makeSignature(described.name, parameters, described.text)};
  const ir::IntrinsicInfo& info = ir::infoOf(*intrinsic);
  const auto [result, slots] = llvm::StringRef(info.signature).split(':');
  const std::vector<std::string> types = wordsOf(slots, " ");
  parameters.resize(types.size());
  for (const auto& [parameter, type] : llvm::zip(parameters, types))
    parameter = spellSlot(type, info) + " " + parameter;
  return {makeSignature(spellSlot(result, info) + " " + described.name, parameters, described.text)};
}

std::string describeTypes(ir::Intrinsic intrinsic) {
  const ir::IntrinsicInfo& info = ir::infoOf(intrinsic);
  if (!info.regular || !llvm::StringRef(info.signature).contains('T')) return "";
  constexpr std::pair<traits::Scalars, const char*> kScalars[] = {{traits::Floats, "floats"},
                                                                  {traits::Doubles, "doubles"},
                                                                  {traits::Integers, "integers"},
                                                                  {traits::Bools, "bools"}};
  std::vector<std::string> scalars;
  for (const auto& [group, name] : kScalars)
    if ((info.scalars & group) != 0) scalars.emplace_back(name);
  const char* shape = "scalar, vector or matrix";
  switch (info.shapes) {
    case traits::Fixed:
    case traits::AnyShape: break;
    case traits::Vectors: shape = "scalar or vector"; break;
    case traits::Vector3: shape = "three-component vector"; break;
    case traits::Vector4: shape = "four-component vector"; break;
    case traits::Squares: shape = "square matrix"; break;
  }
  return std::string("T is a ") + shape + " of " + listInWords(scalars, " or ") + ".";
}

std::string describeAvailability(ir::Intrinsic intrinsic) {
  const ir::IntrinsicInfo& info = ir::infoOf(intrinsic);
  std::vector<std::string> stages;
  for (unsigned bit = 0; bit < 16 && info.stages != traits::AnyStage; ++bit)
    if ((info.stages >> bit & 1) != 0) stages.push_back(describe(static_cast<Stage>(bit)));
  return (stages.empty() ? "In every stage" : "In " + listInWords(stages, " and ") + " shaders") +
         ", from shader model 6." + std::to_string(info.shaderModel % 10) + ".";
}

}  // namespace hlsl2x::editor
