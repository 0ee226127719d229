// Handles, and the bytes of buffers.
#include <llvm/ADT/Sequence.h>

#include "ir/queries.h"
#include "link/bindings.h"
#include "support/internal_error.h"
#include "target/dxil/emitter.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::ExprKind;
using ir::Intrinsic;
using llvm::Value;

constexpr unsigned kStatusField = 4;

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

}  // namespace

Handle Emitter::handle(const ir::Expr* expr) {
  if (expr->is(ExprKind::Sequence)) {
    for (const ir::Stmt* stmt : *expr->statements) statement(*stmt);
    return handle(expr->operand(0));
  }
  if (!expr->type->isResource()) refuse(diag::Unsupported, "'" + describe(expr->type) + "'");
  llvm::SmallVector<const ir::Expr*, 2> subscripts;
  for (; expr->is(ExprKind::Index); expr = expr->operand(0)) subscripts.push_back(expr);
  require(expr->is(ExprKind::Variable), "a handle is not a global");
  const uint32_t id = resourceIndices_.at(expr->variable);
  Resource& resource = program_.resources[id];
  if (resource.shape == ResourceShape::Invalid) refuse(diag::Unsupported, "'" + describe(expr->type) + "'");

  if (subscripts.empty()) {
    Value*& known = handles_[expr->variable];
    if (!known) {
      const llvm::IRBuilderBase::InsertPointGuard guard(builder_);
      builder_.SetInsertPoint(prologueEnd_);
      known = operation(Op::PendingHandle, {i32(id), i32(0), builder_.getFalse()});
    }
    return {known, &resource};
  }
  Offset offset;
  bool isNonUniform = false;
  for (const ir::Expr* subscript : llvm::reverse(subscripts)) {
    isNonUniform |= subscript->operand(1)->is(Intrinsic::NonUniformIndex);
    offset = advance(offset, index(subscript->operand(1)), link::descriptorCount(subscript->type));
  }
  return {operation(Op::PendingHandle, {i32(id), materialise(offset), builder_.getInt1(isNonUniform)}), &resource};
}

/// `position` is a structured buffer's element, or a byte-address buffer's offset.
Place Emitter::bufferPlace(const ir::Expr* buffer, const ir::Type* type, const ir::Expr* position, bool rowMajor) {
  Place result;
  result.kind = Place::Kind::Buffer;
  result.handle = handle(buffer);
  result.isImmutable = !result.handle.resource->isUav();
  const bool isRaw = buffer->type->is(ir::ObjectKind::ByteAddressBuffer);
  result.layout = &layouts_.of(type, layoutRuleOf(buffer->type), isRaw ? rowMajor : buffer->type->object.rowMajor);
  if (position && isRaw) result.offset = advance({}, index(position), 1);
  if (position && !isRaw) result.outer = index(position);
  enter(result, type);
  return result;
}

Value* Emitter::joinWords(Value* low, Value* high, llvm::Type* type) {
  if (type->isDoubleTy()) return operation(Op::MakeDouble, {low, high}, type);
  Value* shifted = builder_.CreateShl(builder_.CreateZExt(high, type), 32);
  return builder_.CreateOr(builder_.CreateZExt(low, type), shifted);
}

Scalars Emitter::splitWords(Value* value) {
  if (value->getType()->isDoubleTy()) return extract(operation(Op::SplitDouble, {value}), 2);
  Value* low = builder_.CreateTrunc(value, builder_.getInt32Ty());
  return {low, builder_.CreateTrunc(builder_.CreateLShr(value, 32), builder_.getInt32Ty())};
}

/// DXIL can only test a status where it is read, so a variable holds the answer.
Value* Emitter::statusOf(Value* read) {
  Value* isMapped = operation(Op::FullyMapped, {builder_.CreateExtractValue(read, kStatusField)});
  return represent(isMapped, builder_.getInt32Ty());
}

Scalars Emitter::loadBuffer(const Place& place) {
  llvm::Type* type = typeOf(place.type->scalar);
  llvm::Type* stored = recordType(ir::scalarType(place.type->scalar));
  Scalars values(place.type->components());
  if (!place.handle.resource->isRawOrStructured()) {
    for (const auto [position, loaded] : llvm::zip(place.positions(), values))
      loaded = represent(loadRegister(place, position), type);
    return values;
  }
  const bool inWords = bytesOf(stored) == 8 && program_.shaderModel() < 63;
  forEachRun(place, inWords ? 2 : 4, [&](uint32_t position, llvm::ArrayRef<unsigned> run) {
    const Scalars read =
        loadRun(place, position, inWords ? builder_.getInt32Ty() : stored, run.size() * (inWords ? 2 : 1));
    for (unsigned i = 0; i < run.size(); ++i)
      values[run[i]] = inWords ? joinWords(read[2 * i], read[2 * i + 1], type) : represent(read[i], type);
  });
  return values;
}

/// A scalar of a constant or texture buffer, which are read sixteen bytes at a time.
Value* Emitter::loadRegister(const Place& place, uint32_t position) {
  llvm::Type* type = recordType(ir::scalarType(place.type->scalar));
  const bool isConstant = place.handle.resource->shape == ResourceShape::CBuffer;
  Value* number = materialise(place.offset.at(position), kRegisterBytes);
  position %= kRegisterBytes;

  // The components of a vector share one read.
  const Op op = isConstant ? Op::LoadConstants : Op::BufferLoad;
  llvm::Type* overload = isConstant ? type : builder_.getInt32Ty();
  auto* previous = builder_.GetInsertBlock()->empty() ? nullptr : &builder_.GetInsertBlock()->back();
  auto* extracted = llvm::dyn_cast_or_null<llvm::ExtractValueInst>(previous);
  auto* read = extracted ? llvm::dyn_cast<llvm::CallInst>(extracted->getAggregateOperand()) : nullptr;
  if (!read || operationOf(read) != op || operandOf(*read, 0) != place.handle.value || operandOf(*read, 1) != number ||
      extracted->getType() != overload) {
    Scalars operands = {place.handle.value, number};
    if (!isConstant) operands.push_back(absent(builder_.getInt32Ty()));
    read = llvm::cast<llvm::CallInst>(operation(op, operands, overload));
    read->setDoesNotAccessMemory();
  }
  if (isConstant) return builder_.CreateExtractValue(read, position / bytesOf(type));

  Value* word = builder_.CreateExtractValue(read, position / 4);
  if (bytesOf(type) == 8) return joinWords(word, builder_.CreateExtractValue(read, position / 4 + 1), type);
  if (bytesOf(type) == 2)
    word = builder_.CreateTrunc(builder_.CreateLShr(word, position % 4 * 8), builder_.getInt16Ty());
  return builder_.CreateBitCast(word, type);
}

std::array<Value*, 2> Emitter::bufferAddress(const Place& place, uint32_t position) {
  Value* bytes = materialise(place.offset.at(position));
  if (place.outer) return {place.outer, bytes};
  return {bytes, absent(builder_.getInt32Ty())};
}

Scalars Emitter::loadRun(const Place& place, uint32_t position, llvm::Type* type, unsigned count) {
  const auto [first, second] = bufferAddress(place, position);
  Scalars operands = {place.handle.value, first, second};
  const bool isRawLoad = program_.shaderModel() >= 62;
  if (isRawLoad) operands.append({i8((1U << count) - 1), i32(alignmentOf(place, type))});
  auto* read = llvm::cast<llvm::CallInst>(operation(isRawLoad ? Op::RawBufferLoad : Op::BufferLoad, operands, type));
  if (place.isImmutable) read->setDoesNotAccessMemory();
  if (place.status) *place.status = statusOf(read);
  return extract(read, count);
}

void Emitter::storeBuffer(const Place& place, ScalarList values) {
  llvm::Type* stored = recordType(ir::scalarType(place.type->scalar));
  const bool inWords = bytesOf(stored) == 8 && program_.shaderModel() < 63;
  forEachRun(place, inWords ? 2 : 4, [&](uint32_t position, llvm::ArrayRef<unsigned> run) {
    Scalars written;
    for (unsigned i : run) written.append(inWords ? splitWords(values[i]) : Scalars{represent(values[i], stored)});
    storeRun(place, position, written);
  });
}

void Emitter::storeRun(const Place& place, uint32_t position, ScalarList values) {
  llvm::Type* type = values.front()->getType();
  const auto [first, second] = bufferAddress(place, position);
  Scalars operands = {place.handle.value, first, second};
  appendPadded(operands, values, 4, type);
  operands.push_back(i8((1U << values.size()) - 1));
  const bool isRawStore = program_.shaderModel() >= 62;
  if (isRawStore) operands.push_back(i32(alignmentOf(place, type)));
  operation(isRawStore ? Op::RawBufferStore : Op::BufferStore, operands, type);
}

Scalars Emitter::bufferIntrinsic(const ir::Expr& use) {
  const ir::Expr* buffer = use.operand(0);
  switch (use.intrinsic) {
    case Intrinsic::BufferLength:
      return extract(operation(Op::GetDimensions, {handle(buffer).value, absent(builder_.getInt32Ty())}), 1);
    case Intrinsic::BufferStride: return {i32(handle(buffer).resource->size)};
    case Intrinsic::IncrementCounter:
    case Intrinsic::DecrementCounter:
      return {operation(Op::UpdateCounter, {handle(buffer).value, i8(use.is(Intrinsic::IncrementCounter) ? 1 : 0xFF)})};
    case Intrinsic::RawStore: {
      const Place destination = bufferPlace(buffer, use.operand(2)->type, use.operand(1), use.rowMajor);
      store(destination, value(use.operand(2)));
      return {};
    }
    default: {
      Place source = bufferPlace(buffer, use.type, use.operand(1), use.rowMajor);
      Value* status = i32(0);
      const ir::Expr* statusVariable = use.given(2U);
      source.status = statusVariable ? &status : nullptr;
      Scalars values = load(source);
      if (statusVariable) store(place(statusVariable), status);
      return values;
    }
  }
}

}  // namespace hlsl2x::dxil
