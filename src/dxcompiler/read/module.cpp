#include "dxcompiler/read/module.h"

#include <algorithm>
#include <utility>

#include <llvm/Support/MathExtras.h>

namespace hlsl2x::dxcompiler {
namespace {

/// A list of tags has a few of them, and is searched from the start.
constexpr size_t kMaxTaggedSize = 128;

uint32_t aligned(uint32_t offset, uint32_t alignment) {
  return static_cast<uint32_t>(llvm::alignTo(uint64_t{offset}, alignment));
}

}  // namespace

size_t Node::size() const {
  if (!item_) return 0;
  expectIntact(item_->record->code == bitc::METADATA_NODE || item_->record->code == bitc::METADATA_DISTINCT_NODE);
  return item_->record->size();
}

Node Node::operator[](size_t index) const {
  const uint64_t idFromOne = index < size() ? (*item_->record)[index] : 0;
  return idFromOne == 0 ? Node() : Node(*module_, itemAt(module_->metadata, idFromOne - 1));
}

Node Node::tagged(uint32_t tag) const {
  expectIntact(size() <= kMaxTaggedSize);
  for (size_t index = 0; index < size(); index += 2)
    if ((*this)[index].number() == tag) return (*this)[index + 1];
  return {};
}

uint64_t Node::wideNumber() const {
  if (!item_) return 0;
  expectIntact(item_->record->code == bitc::METADATA_VALUE);
  const std::optional<int64_t> value = module_->integer((*item_->record)[1]);
  expectIntact(value.has_value());
  return static_cast<uint64_t>(*value) & llvm::maskTrailingOnes<uint64_t>(std::min<uint64_t>(type().count, 64));
}

const char* Node::text() const {
  expectIntact(!item_ || item_->record->code == bitc::METADATA_STRING_OLD);
  return item_ ? item_->text.c_str() : "";
}

const Type& Node::type() const {
  expectIntact(item_ && item_->record->code == bitc::METADATA_VALUE);
  return module_->type((*item_->record)[0]);
}

Module::Module(llvm::StringRef bitcode, Bodies bodies) : root(readModuleBlock(bitcode, bodies)) {
  for (const Record& record : root.records) {
    if (record.code == bitc::MODULE_CODE_DATALAYOUT) dataLayout = record.text();
    if (record.code == bitc::MODULE_CODE_TRIPLE) triple = record.text();
  }
  widensHalves_ = dataLayout.find("-f16:16") == std::string::npos;
  readTypes();
  readGlobals();
  addContents(root);
  for (const Record* symbol : root.recordsOf(bitc::VALUE_SYMTAB_BLOCK_ID))
    if (symbol->code == bitc::VST_CODE_ENTRY) itemAt(values, (*symbol)[0]).name = symbol->text(1);
}

/// DXIL has no recursive types, so each refers only to earlier ones.
void Module::readTypes() {
  std::string name;
  for (const Record* record : root.recordsOf(bitc::TYPE_BLOCK_ID_NEW)) {
    if (record->code == bitc::TYPE_CODE_STRUCT_NAME) name = record->text();
    if (record->code == bitc::TYPE_CODE_STRUCT_NAME || record->code == bitc::TYPE_CODE_NUMENTRY) continue;
    Type read{record->code, record->orZero(0)};
    if (read.code == bitc::TYPE_CODE_POINTER) {
      read.count = record->orZero(1);
      read.parts = {&type((*record)[0])};
    } else {
      for (size_t i = 1; i < record->size(); ++i) read.parts.push_back(&type((*record)[i]));
    }
    if (read.code == bitc::TYPE_CODE_STRUCT_NAMED || read.code == bitc::TYPE_CODE_OPAQUE)
      read.name = std::exchange(name, {});
    measure(read);
    types.push_back(std::move(read));
  }
}

/// Unlike LLVM's, DXIL's vectors are aligned as their elements are.
void Module::measure(Type& type) const {
  for (const Type* part : type.parts) type.depth = std::max(type.depth, part->depth + 1);
  expectIntact(type.depth <= kMaxNesting);
  if (type.isArray() || type.isVector()) {
    type.size = static_cast<uint32_t>(type.count * type.element().size);
    type.alignment = type.element().alignment;
  } else if (type.isStruct()) {
    for (const Type* field : type.parts) {
      const uint32_t alignment = type.count != 0 ? 1 : field->alignment;
      type.size = type.offsets.emplace_back(aligned(type.size, alignment)) + field->size;
      type.alignment = std::max(type.alignment, alignment);
    }
    type.size = aligned(type.size, type.alignment);
  } else {
    const uint64_t bits = type.code == bitc::TYPE_CODE_INTEGER  ? type.count
                          : type.code == bitc::TYPE_CODE_HALF   ? 16
                          : type.code == bitc::TYPE_CODE_DOUBLE ? 64
                                                                : 32;
    type.size = type.alignment = bits == 64 ? 8 : bits == 16 && !widensHalves_ ? 2 : 4;
  }
}

const Type& Module::derive(unsigned code, uint64_t count, std::vector<const Type*> parts) {
  Type& made = derived_.emplace_back(Type{code, count, std::move(parts)});
  measure(made);
  return made;
}

void Module::readGlobals() {
  for (const Record& record : root.records) {
    if (record.code == bitc::MODULE_CODE_GLOBALVAR) {
      // Bit 1 says that the type is the value's, not the pointer's.
      const Type& given = type(record[0]);
      values.push_back(
          {Value::Kind::Variable, (record[1] & 2) != 0 ? &pointerTo(given, record[1] >> 2) : &given, &record});
    } else if (record.code == bitc::MODULE_CODE_FUNCTION) {
      const Type& given = type(record[0]);
      values.push_back(
          {Value::Kind::Function, given.code == bitc::TYPE_CODE_POINTER ? &given : &pointerTo(given, 0), &record});
    }
  }
}

void Module::addContents(const Block& block) {
  const Type* current = &derive(bitc::TYPE_CODE_INTEGER, 32, {});
  for (const Record* record : block.recordsOf(bitc::CONSTANTS_BLOCK_ID)) {
    if (record->code == bitc::CST_CODE_SETTYPE)
      current = &type((*record)[0]);
    else
      values.push_back({Value::Kind::Constant, current, record});
  }
  std::string name;
  for (const Record* record : block.recordsOf(bitc::METADATA_BLOCK_ID)) {
    if (record->code == bitc::METADATA_NAME)
      name = record->text();
    else if (record->code == bitc::METADATA_NAMED_NODE)
      namedMetadata.emplace_back(std::exchange(name, {}), record);
    else if (record->code == bitc::METADATA_KIND)
      metadataKinds[(*record)[0]] = record->text(1);
    else
      metadata.push_back({record, record->code == bitc::METADATA_STRING_OLD ? record->text() : ""});
  }
}

std::optional<int64_t> Module::integer(uint64_t valueId) const {
  const Value& value = itemAt(values, valueId);
  if (value.kind != Value::Kind::Constant || value.type->code != bitc::TYPE_CODE_INTEGER) return std::nullopt;
  if (value.record->code == bitc::CST_CODE_NULL) return 0;
  return value.record->code == bitc::CST_CODE_INTEGER ? std::optional(signedValue((*value.record)[0])) : std::nullopt;
}

std::vector<Node> Module::named(llvm::StringRef name) const {
  std::vector<Node> nodes;
  for (const auto& [given, record] : namedMetadata) {
    if (given != name) continue;
    for (const uint64_t id : record->operands) nodes.emplace_back(*this, itemAt(metadata, id));
  }
  return nodes;
}

Node Module::firstNamed(llvm::StringRef name) const {
  const std::vector<Node> nodes = named(name);
  return nodes.empty() ? Node() : nodes.front();
}

}  // namespace hlsl2x::dxcompiler
