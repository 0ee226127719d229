#include "target/spirv/assembler.h"

#include <llvm/ADT/SmallString.h>

#include "target/spirv/messages.h"
#include "target/spirv/words.h"

namespace hlsl2x::spirv {
namespace {

constexpr size_t kLongestInstruction = 0xFFFF;

WordList textWords(llvm::StringRef text) {
  WordList words;
  appendText(words, text.take_front(kLongestText));
  return words;
}

}  // namespace

void appendText(WordList& words, llvm::StringRef text) {
  const size_t start = words.size();
  words.resize(start + text.size() / 4 + 1, 0);
  for (size_t i = 0; i < text.size(); ++i) words[start + i / 4] |= uint32_t{text.bytes_begin()[i]} << (i % 4 * 8);
}

Assembler::Assembler(const Options& options, Diagnostics& diagnostics)
    : features(options, diagnostics), diagnostics_(diagnostics), interned_(128) {}

void Assembler::add(Section& section, uint32_t opcode, Words first, Words rest) {
  const size_t length = 1 + first.size() + rest.size();
  if (length > kLongestInstruction)
    diagnostics_.fatal(features.where, PastLimit, kLongestInstruction - 3, "elements in one value");
  section.resize_for_overwrite(section.size() + length);
  uint32_t* next = section.end() - length;
  *next++ = static_cast<uint32_t>(length) << SpvWordCountShift | opcode;
  for (const uint32_t word : first) *next++ = word;
  for (const uint32_t word : rest) *next++ = word;
}

void Assembler::name(Id target, const llvm::Twine& text) {
  llvm::SmallString<64> buffer;
  const llvm::StringRef whole = text.toStringRef(buffer);
  if (!whole.empty()) add(names_, SpvOpName, {target}, textWords(whole));
}

void Assembler::nameMember(Id record, uint32_t member, llvm::StringRef text) {
  add(names_, SpvOpMemberName, {record, member}, textWords(text));
}

void Assembler::noteProcess(llvm::StringRef text) { add(processes_, SpvOpModuleProcessed, textWords(text)); }

void Assembler::decorate(Id target, uint32_t decoration, Words literals) {
  add(annotations_, SpvOpDecorate, {target, decoration}, literals);
}

void Assembler::decorateMember(Id record, uint32_t member, uint32_t decoration, Words literals) {
  add(annotations_, SpvOpMemberDecorate, {record, member, decoration}, literals);
}

Id& Assembler::interned(uint32_t opcode, Words first, Words rest) {
  llvm::SmallVector<uint32_t, 16> key{opcode};
  key.append(first.begin(), first.end());
  key.append(rest.begin(), rest.end());
  return interned_[bytesOf(key)];
}

Id Assembler::type(uint32_t opcode, Words operands) {
  Id& id = interned(opcode, operands, {});
  if (id == 0) id = distinctType(opcode, operands);
  return id;
}

Id Assembler::distinctType(uint32_t opcode, Words operands) {
  const Id id = newId();
  add(declarations, opcode, {id}, operands);
  return id;
}

Id Assembler::pointerType(uint32_t storage, Id pointee) {
  Id& id = pointers_[uint64_t{pointee} << 32 | storage];
  if (id == 0) id = type(SpvOpTypePointer, {storage, pointee});
  return id;
}

Id Assembler::constant(uint32_t opcode, Id type, Words operands) {
  Id& id = interned(opcode, {type}, operands);
  if (id != 0) return id;
  id = newId();
  add(declarations, opcode, {type, id}, operands);
  constants_.resize(id + 1);
  constants_.set(id);
  return id;
}

Id Assembler::variable(uint32_t storage, Id pointee, Id initialiser) {
  const Id pointer = pointerType(storage, pointee);
  const Id id = newId();
  add(declarations, SpvOpVariable, {pointer, id, storage}, initialiser ? Words(initialiser) : Words());
  return id;
}

Id Assembler::string(llvm::StringRef text) {
  const WordList words = textWords(text);
  Id& id = interned(SpvOpString, words, {});
  if (id == 0) add(strings_, SpvOpString, {id = newId()}, words);
  return id;
}

Id Assembler::instructionSet(llvm::StringRef setName) {
  const WordList words = textWords(setName);
  Id& id = interned(SpvOpExtInstImport, words, {});
  if (id != 0) return id;
  if (setName.starts_with("NonSemantic.")) features.requireExtension("SPV_KHR_non_semantic_info", 16);
  if (setName.starts_with("SPV_")) features.declareExtension(setName);
  add(imports_, SpvOpExtInstImport, {id = newId()}, words);
  return id;
}

std::string Assembler::finish() {
  constexpr uint32_t kUnregisteredGenerator = 0, kHighestBound = 0x3FFFFF;
  if (bound_ > kHighestBound) diagnostics_.fatal(features.where, PastLimit, kHighestBound, "values in a module");
  Section head{SpvMagicNumber, 1U << 16 | (features.version % 10) << 8, kUnregisteredGenerator, bound_, 0};
  for (const uint32_t capability : features.capabilities()) add(head, SpvOpCapability, {capability});
  for (const llvm::StringRef extension : features.extensions()) add(head, SpvOpExtension, textWords(extension));
  llvm::append_range(head, imports_);
  const SpvAddressingModel addressing = features.has(SpvCapabilityPhysicalStorageBufferAddresses)
                                            ? SpvAddressingModelPhysicalStorageBuffer64
                                            : SpvAddressingModelLogical;
  const SpvMemoryModel model =
      features.has(SpvCapabilityVulkanMemoryModel) ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450;
  add(head, SpvOpMemoryModel, {addressing, model});

  const Section* const sections[] = {&head,   &entryPoints, &modes,        &strings_,     &sources,
                                     &names_, &processes_,  &annotations_, &declarations, &functions};
  size_t words = 0;
  for (const Section* section : sections) words += section->size();
  std::string bytes;
  bytes.reserve(words * 4);
  for (const Section* section : sections) bytes += bytesOf(*section);
  return bytes;
}

}  // namespace hlsl2x::spirv
