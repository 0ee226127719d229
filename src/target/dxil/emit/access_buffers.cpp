// Loads and stores of the bytes of buffers.
#include <llvm/ADT/Sequence.h>

#include "target/dxil/emit/place.h"

namespace hlsl2x::dxil {
namespace {

using llvm::Value;

unsigned bytesOf(const llvm::Type* type) { return type->getScalarSizeInBits() / 8; }

/// A structured buffer's members are aligned to their size, and a byte-address buffer's to no more than a word.
unsigned alignmentOf(const Place& place, const llvm::Type* type) {
  return place.outer ? bytesOf(type) : std::min(bytesOf(type), 4U);
}

/// Visits the scalars of a numeric place in runs that lie side by side. A run lists their indices in the value.
void forEachRun(const Place& place, unsigned maxLength,
                llvm::function_ref<void(uint32_t position, llvm::ArrayRef<unsigned> run)> visit) {
  const llvm::SmallVector<uint32_t, 4> positions = place.positions();
  auto order = llvm::to_vector<4>(llvm::seq<unsigned>(positions.size()));
  llvm::sort(order, [&](unsigned a, unsigned b) { return positions[a] < positions[b]; });
  const uint32_t size = ir::bitWidth(place.type->scalar) / 8;
  for (llvm::ArrayRef<unsigned> rest = order; !rest.empty();) {
    const uint32_t start = positions[rest.front()];
    unsigned length = 1;
    while (length < std::min<size_t>(rest.size(), maxLength) && positions[rest[length]] == start + length * size)
      ++length;
    visit(start, rest.take_front(length));
    rest = rest.drop_front(length);
  }
}

/// A scalar of a constant or texture buffer, which are read sixteen bytes at a time.
Value* loadRegister(CodeBuilder& code, const Place& place, uint32_t position) {
  llvm::Type* type = code.storedType(place.type->scalar);
  const bool isConstant = place.handle.resource->shape == ResourceShape::CBuffer;
  Value* number = code.materialise(place.offset.at(position), kRegisterBytes);
  const uint32_t start = position;
  position %= kRegisterBytes;

  // The components of a vector share one read.
  const Op op = isConstant ? Op::LoadConstants : Op::BufferLoad;
  llvm::Type* overload = isConstant ? type : code.getInt32Ty();
  auto* previous = code.GetInsertBlock()->empty() ? nullptr : &code.GetInsertBlock()->back();
  auto* extracted = llvm::dyn_cast_or_null<llvm::ExtractValueInst>(previous);
  auto* read = extracted ? llvm::dyn_cast<llvm::CallInst>(extracted->getAggregateOperand()) : nullptr;
  if (!read || operationOf(read) != op || operandOf(*read, 0) != place.handle.value || operandOf(*read, 1) != number ||
      extracted->getType() != overload) {
    Scalars operands = {place.handle.value, number};
    if (!isConstant) operands.push_back(code.absent(code.getInt32Ty()));
    read = llvm::cast<llvm::CallInst>(code.operation(op, operands, overload));
    read->setDoesNotAccessMemory();
  }
  if (place.offset.variable) code.program.indexedReads.emplace_back(read, start);
  if (isConstant) return code.CreateExtractValue(read, position / bytesOf(type));

  Value* word = code.CreateExtractValue(read, position / 4);
  if (bytesOf(type) == 8) return code.joinWords(word, code.CreateExtractValue(read, position / 4 + 1), type);
  if (bytesOf(type) == 2) word = code.CreateTrunc(code.CreateLShr(word, position % 4 * 8), code.getInt16Ty());
  return code.CreateBitCast(word, type);
}

Scalars loadRun(CodeBuilder& code, const Place& place, uint32_t position, llvm::Type* type, unsigned count) {
  const auto [first, second] = bufferAddress(code, place, position);
  Scalars operands = {place.handle.value, first, second};
  const bool isRawLoad = code.program.shaderModel >= kShaderModel6_2;
  if (isRawLoad) operands.append({code.i8((1U << count) - 1), code.i32(alignmentOf(place, type))});
  auto* read =
      llvm::cast<llvm::CallInst>(code.operation(isRawLoad ? Op::RawBufferLoad : Op::BufferLoad, operands, type));
  if (place.isImmutable) read->setDoesNotAccessMemory();
  if (place.status) *place.status = code.statusOf(read);
  return code.extract(read, count);
}

void storeRun(CodeBuilder& code, const Place& place, uint32_t position, ScalarList values) {
  llvm::Type* type = values.front()->getType();
  const auto [first, second] = bufferAddress(code, place, position);
  Scalars operands = {place.handle.value, first, second};
  code.appendPadded(operands, values, 4, type);
  operands.push_back(code.i8((1U << values.size()) - 1));
  const bool isRawStore = code.program.shaderModel >= kShaderModel6_2;
  if (isRawStore) operands.push_back(code.i32(alignmentOf(place, type)));
  code.operation(isRawStore ? Op::RawBufferStore : Op::BufferStore, operands, type);
}

}  // namespace

std::array<Value*, 2> bufferAddress(CodeBuilder& code, const Place& place, uint32_t position) {
  Value* bytes = code.materialise(place.offset.at(position));
  if (place.outer) return {place.outer, bytes};
  return {bytes, code.absent(code.getInt32Ty())};
}

Scalars loadBuffer(CodeBuilder& code, const Place& place) {
  llvm::Type* type = code.typeOf(place.type->scalar);
  llvm::Type* stored = code.storedType(place.type->scalar);
  Scalars values(place.type->components());
  if (!place.handle.resource->isRawOrStructured()) {
    for (const auto [position, loaded] : llvm::zip(place.positions(), values))
      loaded = code.represent(loadRegister(code, place, position), type);
    return values;
  }
  const bool inWords = bytesOf(stored) == 8 && code.program.shaderModel < kShaderModel6_3;
  forEachRun(place, inWords ? 2 : 4, [&](uint32_t position, llvm::ArrayRef<unsigned> run) {
    const Scalars read =
        loadRun(code, place, position, inWords ? code.getInt32Ty() : stored, run.size() * (inWords ? 2 : 1));
    for (unsigned i = 0; i < run.size(); ++i)
      values[run[i]] = inWords ? code.joinWords(read[2 * i], read[2 * i + 1], type) : code.represent(read[i], type);
  });
  return values;
}

void storeBuffer(CodeBuilder& code, const Place& place, ScalarList values) {
  llvm::Type* stored = code.storedType(place.type->scalar);
  const bool inWords = bytesOf(stored) == 8 && code.program.shaderModel < kShaderModel6_3;
  forEachRun(place, inWords ? 2 : 4, [&](uint32_t position, llvm::ArrayRef<unsigned> run) {
    Scalars written;
    for (unsigned i : run)
      written.append(inWords ? code.splitWords(values[i]) : Scalars{code.represent(values[i], stored)});
    storeRun(code, place, position, written);
  });
}

}  // namespace hlsl2x::dxil
