#include "dxcompiler/listing/print_metadata.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>

namespace hlsl2x::dxcompiler {
namespace {

/// The last character of each field's name says what it holds.
enum FieldKind : char {
  kReference = '@',  ///< An id plus one, left out if zero.
  kScope = '!',      ///< An id.
  kNumber = '#',     ///< Left out if zero.
  kText = '$',       ///< As kReference, but never left out.
  kCount = '=',
  kRotated = '~',  ///< A signed number, with its bits inverted if the lowest is set.
  kFlag = '?',
  kTag = 'T',
  kEncoding = 'E',
  kLanguage = 'L',
};

struct DebugNode {
  unsigned code;
  const char* name;
  llvm::StringRef fields;  ///< Those after the first, which says whether the node is distinct.
};

constexpr DebugNode kDebugNodes[] = {
    {bitc::METADATA_LOCATION, "DILocation", "line= column# scope! inlinedAt@"},
    {bitc::METADATA_SUBRANGE, "DISubrange", "count= lowerBound#"},
    {bitc::METADATA_ENUMERATOR, "DIEnumerator", "value~ name@"},
    {bitc::METADATA_BASIC_TYPE, "DIBasicType", "tagT name@ size# align# encodingE"},
    {bitc::METADATA_FILE, "DIFile", "filename$ directory$"},
    {bitc::METADATA_DERIVED_TYPE, "DIDerivedType",
     "tagT name@ file@ line# scope@ baseType@ size# align# offset# flags# extraData@"},
    {bitc::METADATA_COMPOSITE_TYPE, "DICompositeType",
     "tagT name@ file@ line# scope@ baseType@ size# align# offset# flags# elements@ runtimeLang# vtableHolder@ "
     "templateParams@ identifier@"},
    {bitc::METADATA_SUBROUTINE_TYPE, "DISubroutineType", "flags# types@"},
    {bitc::METADATA_COMPILE_UNIT, "DICompileUnit",
     "languageL file@ producer@ isOptimized? flags@ runtimeVersion= splitDebugFilename@ emissionKind= enums@ "
     "retainedTypes@ subprograms@ globals@ imports@ dwoId#"},
    {bitc::METADATA_SUBPROGRAM, "DISubprogram",
     "scope@ name@ linkageName@ file@ line# type@ isLocal? isDefinition? scopeLine# containingType@ virtuality# "
     "virtualIndex# flags# isOptimized? function@ templateParams@ declaration@ variables@"},
    {bitc::METADATA_LEXICAL_BLOCK, "DILexicalBlock", "scope@ file@ line# column#"},
    {bitc::METADATA_LEXICAL_BLOCK_FILE, "DILexicalBlockFile", "scope@ file@ discriminator="},
    {bitc::METADATA_NAMESPACE, "DINamespace", "scope@ file@ name@ line#"},
    {bitc::METADATA_TEMPLATE_TYPE, "DITemplateTypeParameter", "name@ type@"},
    {bitc::METADATA_TEMPLATE_VALUE, "DITemplateValueParameter", "tagT name@ type@ value@"},
    {bitc::METADATA_GLOBAL_VAR, "DIGlobalVariable",
     "scope@ name@ linkageName@ file@ line# type@ isLocal? isDefinition? variable@ declaration@"},
    {bitc::METADATA_LOCAL_VAR, "DILocalVariable", "tagT scope@ name@ file@ line# type@ arg# flags#"},
    {bitc::METADATA_IMPORTED_ENTITY, "DIImportedEntity", "tagT scope@ entity@ line# name@"},
};

struct Field {
  llvm::StringRef name;
  FieldKind kind;
  uint64_t value;

  bool isReference() const { return kind == kScope || (value != 0 && (kind == kReference || kind == kText)); }
  uint64_t id() const { return kind == kScope ? value : value - 1; }
};

bool isTuple(const Record& record) {
  return record.code == bitc::METADATA_NODE || record.code == bitc::METADATA_DISTINCT_NODE;
}
bool isNode(const Record& record) {
  return record.code != bitc::METADATA_STRING_OLD && record.code != bitc::METADATA_VALUE;
}

const DebugNode& formatOf(const Record& record) {
  const DebugNode* found = llvm::find_if(kDebugNodes, [&](const DebugNode& each) { return each.code == record.code; });
  expectIntact(found != std::end(kDebugNodes));
  return *found;
}

/// Those that are printed.
std::vector<Field> fieldsOf(const Record& record) {
  std::vector<Field> fields;
  size_t index = 1;
  for (const llvm::StringRef spelled : llvm::split(formatOf(record).fields, ' ')) {
    const Field field{spelled.drop_back(), static_cast<FieldKind>(spelled.back()), record.orZero(index++)};
    if (field.value != 0 || (field.kind != kReference && field.kind != kNumber)) fields.push_back(field);
  }
  return fields;
}

std::vector<uint64_t> referencesOf(const Record& record) {
  std::vector<uint64_t> ids;
  if (isTuple(record)) {
    for (const uint64_t operand : record.operands)
      if (operand != 0) ids.push_back(operand - 1);
  } else if (record.code != bitc::METADATA_EXPRESSION) {
    for (const Field& field : fieldsOf(record))
      if (field.isReference()) ids.push_back(field.id());
  }
  return ids;
}

std::string nameOr(llvm::StringRef name, uint64_t number) { return name.empty() ? std::to_string(number) : name.str(); }

std::string plainText(const Field& field) {
  const auto code = static_cast<unsigned>(field.value);
  switch (field.kind) {
    case kRotated:
      return std::to_string(static_cast<int64_t>((field.value & 1) != 0 ? ~(field.value >> 1) : field.value >> 1));
    case kText: return "\"\"";
    case kFlag: return field.value != 0 ? "true" : "false";
    case kEncoding: return nameOr(llvm::dwarf::AttributeEncodingString(code), code);
    case kLanguage: return nameOr(llvm::dwarf::LanguageString(code), code);
    // Today's LLVM has dropped these two.
    case kTag:
      return code == 0x100   ? "DW_TAG_auto_variable"
             : code == 0x101 ? "DW_TAG_arg_variable"
                             : nameOr(llvm::dwarf::TagString(code), code);
    default: return std::to_string(static_cast<int64_t>(field.value));
  }
}

void printExpression(Printer& out, const Record& record) {
  out << "!DIExpression(";
  unsigned operandsLeft = 0;
  out.list(1, record.size(), [&](size_t i) {
    const auto code = static_cast<unsigned>(record[i]);
    if (operandsLeft != 0) {
      --operandsLeft;
      out << record[i];
    } else {
      operandsLeft = code == llvm::dwarf::DW_OP_bit_piece ? 2 : code == llvm::dwarf::DW_OP_plus ? 1 : 0;
      out << nameOr(llvm::dwarf::OperationEncodingString(code), code);
    }
  });
  out << ")";
}

}  // namespace

MetadataPrinter::MetadataPrinter(Printer& out) : out_(out) {
  for (const auto& [name, record] : out_.module.namedMetadata)
    for (const uint64_t id : record->operands) numberOf(*itemAt(out_.module.metadata, id).record);
}

/// A node is numbered before those that it refers to, depth first.
unsigned MetadataPrinter::numberOf(const Record& node) {
  expectIntact(isNode(node));
  std::vector<const Record*> pending = {&node};
  while (!pending.empty()) {
    const Record* next = pending.back();
    pending.pop_back();
    if (!isNode(*next) || !numbers_.try_emplace(next, nodes_.size()).second) continue;
    nodes_.push_back(next);
    const std::vector<uint64_t> ids = referencesOf(*next);
    for (const uint64_t id : llvm::reverse(ids)) pending.push_back(itemAt(out_.module.metadata, id).record);
  }
  return numbers_.at(&node);
}

void MetadataPrinter::reference(uint64_t id) {
  const Metadata& item = itemAt(out_.module.metadata, id);
  if (isNode(*item.record))
    out_ << "!" << numberOf(*item.record);
  else if (item.record->code == bitc::METADATA_VALUE)
    out_ << Printer::Typed{(*item.record)[1]};
  else
    out_ << "!" << quoted(item.text);
}

void MetadataPrinter::location(const Record& place) {
  const Record node{bitc::METADATA_LOCATION, {0, place[0], place[1], place[2] - 1, place[3]}};
  out_ << "!" << numberOf(locations_.try_emplace({place[0], place[1], place[2], place[3]}, node).first->second);
}

void MetadataPrinter::node(const Record& record) {
  if (isTuple(record)) {
    out_ << (record.code == bitc::METADATA_DISTINCT_NODE ? "distinct !{" : "!{");
    out_.list(0, record.size(), [&](size_t i) {
      if (record[i] != 0) return reference(record[i] - 1);
      out_ << "null";
    });
    out_ << "}";
    return;
  }
  if (record[0] != 0) out_ << "distinct ";
  if (record.code == bitc::METADATA_EXPRESSION) return printExpression(out_, record);
  const std::vector<Field> fields = fieldsOf(record);
  out_ << "!" << formatOf(record).name << "(";
  out_.list(0, fields.size(), [&](size_t i) {
    const Field& field = fields[i];
    out_ << field.name << ": ";
    if (!field.isReference())
      out_ << plainText(field);
    else if (const Metadata& item = itemAt(out_.module.metadata, field.id());
             item.record->code == bitc::METADATA_STRING_OLD)
      out_ << quoted(item.text);
    else
      reference(field.id());
  });
  out_ << ")";
}

void MetadataPrinter::printAll() {
  for (const auto& [name, record] : out_.module.namedMetadata) {
    out_ << "!" << identifier(name) << " = !{";
    out_.list(0, record->size(), [&](size_t i) { reference((*record)[i]); });
    out_ << "}\n";
  }
  out_ << "\n";
  for (size_t number = 0; number < nodes_.size(); ++number) {
    out_ << "!" << number << " = ";
    node(*nodes_[number]);
    out_ << "\n";
  }
}

}  // namespace hlsl2x::dxcompiler
