#include "syntax/identifier.h"

#include <array>
#include <iterator>

#include "syntax/token.h"
#include "syntax/tree.h"

namespace hlsl2x::syntax {
namespace {

constexpr unsigned kFirstTableBits = 11;

struct KnownName {
  std::string_view text;
  TokenKind keyword = TokenKind::None;
  Modifier modifier = {};
  BuiltinType type;
};

constexpr KnownName modifier(std::string_view text, Modifier which) { return {text, TokenKind::ModifierWord, which}; }
constexpr KnownName reserved(std::string_view text) { return {text, TokenKind::Reserved}; }

constexpr KnownName kKnownNames[] = {
    modifier("const", Modifier::Const),
    modifier("static", Modifier::Static),
    modifier("extern", Modifier::Extern),
    modifier("uniform", Modifier::Uniform),
    modifier("volatile", Modifier::Volatile),
    modifier("inline", Modifier::Inline),
    modifier("export", Modifier::Export),
    modifier("constexpr", Modifier::Constexpr),
    modifier("groupshared", Modifier::Groupshared),
    modifier("shared", Modifier::Shared),
    modifier("precise", Modifier::Precise),
    modifier("globallycoherent", Modifier::GloballyCoherent),
    modifier("reordercoherent", Modifier::ReorderCoherent),
    modifier("row_major", Modifier::RowMajor),
    modifier("column_major", Modifier::ColumnMajor),
    modifier("snorm", Modifier::Snorm),
    modifier("unorm", Modifier::Unorm),
    modifier("unsigned", Modifier::Unsigned),
    modifier("signed", Modifier::Signed),
    modifier("in", Modifier::In),
    modifier("out", Modifier::Out),
    modifier("inout", Modifier::InOut),
    modifier("linear", Modifier::Linear),
    modifier("centroid", Modifier::Centroid),
    modifier("nointerpolation", Modifier::NoInterpolation),
    modifier("noperspective", Modifier::NoPerspective),
    modifier("sample", Modifier::Sample),
    modifier("center", Modifier::Center),
    modifier("point", Modifier::Point),
    modifier("line", Modifier::Line),
    modifier("triangle", Modifier::Triangle),
    modifier("lineadj", Modifier::LineAdj),
    modifier("triangleadj", Modifier::TriangleAdj),
    modifier("vertices", Modifier::Vertices),
    modifier("indices", Modifier::Indices),
    modifier("primitives", Modifier::Primitives),
    modifier("payload", Modifier::Payload),
    modifier("typedef", Modifier::Typedef),
    // clang-format off
    reserved("asm"), reserved("catch"), reserved("char"), reserved("const_cast"), reserved("delete"),
    reserved("dynamic_cast"), reserved("explicit"), reserved("friend"), reserved("goto"), reserved("long"),
    reserved("mutable"), reserved("new"), reserved("private"), reserved("protected"), reserved("public"),
    reserved("reinterpret_cast"), reserved("short"), reserved("throw"), reserved("try"), reserved("typeid"),
    reserved("union"), reserved("virtual"),
    // clang-format on
    {"_Static_assert", TokenKind::StaticAssert},
    {"__decltype", TokenKind::Decltype},
    {"Technique", TokenKind::Technique},
    {"technique10", TokenKind::Technique},
    {"technique11", TokenKind::Technique},
#define KEYWORD(id, spelling, role) {spelling, TokenKind::id},
#include "syntax/tokens.def"
#define SCALAR(id, name, group) {name, TokenKind::None, {}, {Builtin::id}},
#define TYPE(id, name, group) {name, TokenKind::None, {}, {Builtin::id}},
#define TEMPLATE(id, name, group) {name, TokenKind::None, {}, {Builtin::id, 0, 0, true}},
#define VK_TEMPLATE(id, name, group) {name, TokenKind::None, {}, {Builtin::id, 0, 0, true, true}},
#include "syntax/builtin_types.def"
};

/// An open-addressed table of indices into kKnownNames, plus one.
constexpr auto kKnownSlots = [] {
  std::array<uint16_t, 1024> slots = {};
  for (size_t index = 0; index < std::size(kKnownNames); ++index) {
    size_t slot = hashName(kKnownNames[index].text) % slots.size();
    while (slots[slot] != 0) slot = (slot + 1) % slots.size();
    slots[slot] = static_cast<uint16_t>(index + 1);
  }
  return slots;
}();

const KnownName* findKnown(std::string_view text, uint32_t hash) {
  for (size_t slot = hash % kKnownSlots.size(); kKnownSlots[slot] != 0; slot = (slot + 1) % kKnownSlots.size())
    if (const KnownName& known = kKnownNames[kKnownSlots[slot] - 1]; known.text == text) return &known;
  return nullptr;
}

/// Takes a last digit from 1 to 4 off the text.
uint8_t takeSize(llvm::StringRef& text) {
  if (text.empty() || text.back() < '1' || text.back() > '4') return 0;
  const char digit = text.back();
  text = text.drop_back();
  return digit - '0';
}

BuiltinType findVectorOrMatrix(llvm::StringRef text) {
  const uint8_t columns = takeSize(text);
  if (columns == 0) return {};
  const bool isMatrix = text.consume_back("x");
  const uint8_t rows = isMatrix ? takeSize(text) : 0;
  if (isMatrix && rows == 0) return {};
  const KnownName* scalar = findKnown(text, hashName(text));
  return scalar && scalar->type.isNumeric() ? BuiltinType{scalar->type.kind, rows, columns} : BuiltinType{};
}

}  // namespace

IdentifierTable::IdentifierTable() : slots_(size_t{1} << kFirstTableBits), shift_(32 - kFirstTableBits) {}

Identifier* IdentifierTable::add(llvm::StringRef text, uint32_t hash, size_t slot) {
  Identifier* added = arena_.make<Identifier>(text, static_cast<uint32_t>(all_.size()), hash);
  added->text = {arena_.copy<char>({text.data(), text.size()}).data(), text.size()};
  if (const KnownName* known = findKnown(text, hash)) {
    added->keyword = static_cast<uint8_t>(known->keyword);
    added->modifier = static_cast<uint8_t>(known->modifier);
    added->builtin = known->type;
  } else {
    added->builtin = findVectorOrMatrix(text);
  }
  slots_[slot] = added;
  all_.push_back(added);
  if (all_.size() * 2 > slots_.size()) {
    slots_.assign(slots_.size() * 4, nullptr);
    shift_ -= 2;
    for (Identifier* each : all_) {
      size_t free = firstSlot(each->hash);
      while (slots_[free]) free = (free + 1) & (slots_.size() - 1);
      slots_[free] = each;
    }
  }
  return added;
}

void IdentifierTable::forgetMeanings() {
  for (Identifier* name : all_) {
    name->inScopes = name->namesValue = name->namesMemberTemplate = false;
    name->macro = nullptr;
  }
}

std::vector<IdentifierTable::Meaning> IdentifierTable::meanings() const {
  std::vector<Meaning> meanings;
  for (Identifier* name : all_)
    if (name->inScopes || name->namesValue || name->namesMemberTemplate)
      meanings.push_back({name, name->inScopes, name->namesValue, name->namesMemberTemplate});
  return meanings;
}

void IdentifierTable::restore(llvm::ArrayRef<Meaning> meanings) {
  for (const auto& [name, inScopes, namesValue, namesMemberTemplate] : meanings) {
    name->inScopes = inScopes;
    name->namesValue = namesValue;
    name->namesMemberTemplate = namesMemberTemplate;
  }
}

const Identifier* IdentifierTable::find(llvm::StringRef text) const {
  for (size_t slot = firstSlot(hashName(text)); slots_[slot]; slot = (slot + 1) & (slots_.size() - 1))
    if (slots_[slot]->text == text) return slots_[slot];
  return nullptr;
}

std::vector<llvm::StringRef> builtinTypeNames() {
  std::vector<llvm::StringRef> names;
  for (const KnownName& known : kKnownNames)
    if (known.type) names.emplace_back(known.text);
  return names;
}

bool isVectorOrMatrix(llvm::StringRef name) { return static_cast<bool>(findVectorOrMatrix(name)); }

std::vector<llvm::StringRef> keywordNames() {
  std::vector<llvm::StringRef> names;
  for (const KnownName& known : kKnownNames)
    if (!isOneOf(known.keyword, TokenKind::None, TokenKind::Reserved)) names.emplace_back(known.text);
  return names;
}

llvm::StringRef spellingOf(Modifier modifier) { return kKnownNames[static_cast<unsigned>(modifier)].text; }

llvm::StringRef spellingOf(TokenKind kind) {
  switch (kind) {
#define PUNCTUATOR(id, spelling, role) \
  case TokenKind::id: return spelling;
#define KEYWORD(id, spelling, role) PUNCTUATOR(id, spelling, role)
#include "syntax/tokens.def"
    default: return {};
  }
}

llvm::StringRef operatorName(Operator op) {
  static constexpr const char* kNames[] = {
      "operator=",  "operator+",  "operator-",  "operator*",  "operator/",  "operator%", "operator<<", "operator>>",
      "operator&",  "operator|",  "operator^",  "operator<",  "operator<=", "operator>", "operator>=", "operator==",
      "operator!=", "operator&&", "operator||", "operator,",  "operator+",  "operator-", "operator!",  "operator~",
      "operator++", "operator--", "operator++", "operator--", "operator()", "operator[]"};
  return kNames[static_cast<unsigned>(op)];
}

llvm::StringRef spellingOf(Operator op) { return operatorName(op).drop_front(llvm::StringRef("operator").size()); }

}  // namespace hlsl2x::syntax
