#include "dxcompiler/listing/attributes.h"

namespace hlsl2x::dxcompiler {
namespace {

constexpr uint64_t kWholeFunction = UINT32_MAX;
enum Form : uint8_t { kKeyword = 0, kKeywordAndNumber = 1, kString = 3, kStringAndValue = 4 };

std::string keyword(uint64_t code) {
  switch (code) {
    case bitc::ATTR_KIND_ALIGNMENT: return "align";
    case bitc::ATTR_KIND_ALWAYS_INLINE: return "alwaysinline";
    case bitc::ATTR_KIND_ARGMEMONLY: return "argmemonly";
    case bitc::ATTR_KIND_CONVERGENT: return "convergent";
    case bitc::ATTR_KIND_DEREFERENCEABLE: return "dereferenceable";
    case bitc::ATTR_KIND_INLINE_HINT: return "inlinehint";
    case bitc::ATTR_KIND_NO_ALIAS: return "noalias";
    case bitc::ATTR_KIND_NO_CAPTURE: return "nocapture";
    case bitc::ATTR_KIND_NO_DUPLICATE: return "noduplicate";
    case bitc::ATTR_KIND_NO_INLINE: return "noinline";
    case bitc::ATTR_KIND_NO_RETURN: return "noreturn";
    case bitc::ATTR_KIND_NO_UNWIND: return "nounwind";
    case bitc::ATTR_KIND_NON_NULL: return "nonnull";
    case bitc::ATTR_KIND_READ_NONE: return "readnone";
    case bitc::ATTR_KIND_READ_ONLY: return "readonly";
    case bitc::ATTR_KIND_S_EXT: return "signext";
    case bitc::ATTR_KIND_STRUCT_RET: return "sret";
    case bitc::ATTR_KIND_Z_EXT: return "zeroext";
    default: return quoted("attribute " + std::to_string(code));
  }
}

/// A group has its id, its position, and then its attributes.
std::string groupText(const Record& group) {
  size_t at = 2;
  const auto string = [&] {
    std::string text;
    while (const uint64_t character = group[at++]) text += static_cast<char>(character);
    return quoted(text);
  };
  std::string text;
  while (at < group.size()) {
    const uint64_t form = group[at++];
    text += " " + (form == kString || form == kStringAndValue ? string() : keyword(group[at++]));
    if (form == kStringAndValue) text += "=" + string();
    if (form == kKeywordAndNumber) text += "(" + std::to_string(group[at++]) + ")";
  }
  return text;
}

}  // namespace

AttributePrinter::AttributePrinter(Printer& out) : out_(out) {
  std::map<uint64_t, std::pair<uint64_t, const std::string*>> groups;  // By id: the position and the text.
  for (const Record* group : out.module.root.recordsOf(bitc::PARAMATTR_GROUP_BLOCK_ID))
    groups[(*group)[0]] = {(*group)[1], &*texts_.insert(groupText(*group)).first};
  for (const Record* record : out.module.root.recordsOf(bitc::PARAMATTR_BLOCK_ID)) {
    auto& list = lists_.emplace_back();
    for (const uint64_t id : record->operands) list.insert(groups[id]);
  }
}

const std::string* AttributePrinter::find(uint64_t list, uint64_t position) const {
  if (list == 0) return nullptr;
  const auto& groups = itemAt(lists_, list - 1);
  const auto found = groups.find(position);
  return found == groups.end() ? nullptr : found->second;
}

void AttributePrinter::ofParameter(uint64_t list, uint64_t position) {
  if (const std::string* text = find(list, position)) out_ << *text;
}

size_t AttributePrinter::numberOf(const std::string& set) {
  const auto [entry, isNew] = numbers_.try_emplace(&set, sets_.size());
  if (isNew) sets_.push_back(&set);
  return entry->second;
}

void AttributePrinter::ofFunction(uint64_t list) {
  if (const std::string* text = find(list, kWholeFunction)) out_ << " #" << numberOf(*text);
}

void AttributePrinter::printSets() {
  for (size_t number = 0; number < sets_.size(); ++number)
    out_ << "attributes #" << number << " = {" << *sets_[number] << " }\n";
  if (!sets_.empty()) out_ << "\n";
}

}  // namespace hlsl2x::dxcompiler
