#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"
#include "target/msl/printer.h"
#include "target/msl/spellings.h"

namespace hlsl2x::msl {
namespace {

using ir::Dimension;
using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;
using ir::ScalarKind;
using ir::Tex;

uint64_t valueOf(const Expr* literal) { return ir::literalValue(literal).value_or(ir::Scalar{0}).bits; }

/// The part of the name that the functions on buffers and on textures share.
std::string atomicName(const Expr& atomic) {
  const std::string fetch = ir::bitWidth(atomic.type->scalar) == 64 ? "atomic_" : "atomic_fetch_";
  switch (atomic.intrinsic) {
    case Intrinsic::AtomicAdd: return fetch + "add";
    case Intrinsic::AtomicAnd: return fetch + "and";
    case Intrinsic::AtomicOr: return fetch + "or";
    case Intrinsic::AtomicXor: return fetch + "xor";
    case Intrinsic::AtomicMin: return fetch + "min";
    case Intrinsic::AtomicMax: return fetch + "max";
    default: return "atomic_exchange";
  }
}

llvm::StringRef methodName(const Expr& use) {
  switch (use.intrinsic) {
    case Intrinsic::Gather: return use.given(Tex::Compare) ? "gather_compare" : "gather";
    case Intrinsic::TexelLoad: return "read";
    case Intrinsic::TexelStore: return "write";
    case Intrinsic::CalculateLod: return "calculate_clamped_lod";
    case Intrinsic::CalculateLodUnclamped: return "calculate_unclamped_lod";
    default: return use.given(Tex::Compare) ? "sample_compare" : "sample";
  }
}

}  // namespace

void Printer::writeIntrinsic(const Expr& use, Precedence place) {
  HLSL2X_ENSURE_STACK(writeIntrinsic(use, place));
  if (ir::takesTexOperands(use.intrinsic)) return writeTextureOperation(use);
  if (ir::isAtomic(use.intrinsic))
    return use.operand(0)->is(ExprKind::Texel) ? writeTexelAtomic(use) : writeAtomic(use);
  if (use.is(Intrinsic::Barrier)) return writeBarrier(use);
  if (use.is(Intrinsic::TextureSize)) return writeTextureSize(use);
  if (use.is(Intrinsic::QueryTrace)) helpers_.add("toRayParams");

  const llvm::StringRef pattern = patternOf(use);
  if (pattern.empty()) internalError(llvm::Twine("no Metal spelling for ") + ir::infoOf(use.intrinsic).name);
  const auto [before, after] = pattern.split('#');
  if (after.empty()) return writeSpelling(withPreciseFunctions(pattern, use, program_), use.operands, use.type, place);
  writePattern((before + (valueOf(use.operand(1)) != 0 ? "committed" : "candidate") + after).str(), use, place);
}

void Printer::writeSpelling(llvm::StringRef pattern, llvm::ArrayRef<Expr*> operands, const ir::Type* result,
                            Precedence place) {
  helpers_.add(pattern.substr(0, pattern.find_first_of("(<")));
  if (hiddenNames_.empty()) return writePattern(pattern, operands, result, place);
  const auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == ':'; };
  std::string qualified;
  while (!pattern.empty()) {
    const llvm::StringRef name = pattern.take_while(isInName);
    qualified += hiddenNames_.contains(name) ? "metal::" : "";
    qualified += pattern.take_front(name.size() + 1);
    pattern = pattern.substr(name.size() + 1);
  }
  writePattern(qualified, operands, result, place);
}

void Printer::writeLibraryName(llvm::StringRef name) {
  helpers_.add(name);
  out << (hiddenNames_.contains(name) ? "metal::" : "") << name;
}

void Printer::writeBarrier(const Expr& barrier) {
  const uint64_t memory = valueOf(barrier.operand(0)), scope = valueOf(barrier.operand(1));
  const bool syncs = (scope & ir::kGroupSync) != 0 && program_.hasThreadgroups();
  llvm::SmallVector<llvm::StringRef, 4> flags;
  if (memory & ir::kUavMemory) flags = {"mem_flags::mem_device", "mem_flags::mem_texture"};
  if ((memory & ir::kGroupSharedMemory) && program_.hasThreadgroups()) flags.push_back("mem_flags::mem_threadgroup");
  if ((memory & ir::kGroupSharedMemory) && program_.entry.stage == Stage::Amplification)
    flags.push_back("mem_flags::mem_object_data");
  const std::string flagList = flags.empty() ? "mem_flags::mem_none" : llvm::join(flags, " | ");

  const auto writeFence = [&] {
    if (!program_.hasThreadgroups()) program_.needVersion(32, barrier.range, "a memory barrier outside a thread group");
    writeLibraryName("memoryFence");
    out << '(' << flagList << ", thread_scope_" << (scope & ir::kDeviceScope ? "device)" : "threadgroup)");
  };
  if (!syncs) return writeFence();
  // A barrier orders memory only for its own threadgroup.
  if ((scope & ir::kDeviceScope) && hasCoherentResources_) {
    writeFence();
    out << ", ";
  }
  writeLibraryName("threadgroup_barrier");
  out << '(' << flagList << ')';
}

void Printer::writeAtomicAddress(const Expr& destination, ScalarKind kind) {
  const ir::AddressSpace space = ir::addressSpaceOf(&destination);
  out << (space == ir::AddressSpace::Device        ? "(device atomic_"
          : space == ir::AddressSpace::TaskPayload ? "(object_data atomic_"
                                                   : "(threadgroup atomic_");
  writeType(ir::scalarType(kind));
  out << "*)&";
  if (!ir::isAccess(&destination) || !destination.operand(0)->type->isVector()) return writePlace(destination);
  // A vector's component has no address.
  writePlace(*destination.operand(0));
  out << " + ";
  if (destination.is(ExprKind::Index))
    writeExpr(*destination.operand(1), Precedence::Multiplicative);
  else
    out << unsigned{destination.components[0]};
}

void Printer::writeAtomic(const Expr& atomic) {
  // Floats are only exchanged, and Direct3D compares their bits.
  const bool isFloat = ir::isFloat(atomic.type->scalar);
  const bool compares = atomic.is(Intrinsic::AtomicCompareExchange);
  if (isFloat) out << "as_type<float>(";
  writeLibraryName(compares ? "compareExchange" : atomicName(atomic) + "_explicit");
  out << '(';
  writeAtomicAddress(*atomic.operand(0), isFloat ? ScalarKind::UInt : atomic.type->scalar);
  for (Expr* operand : atomic.operands.drop_front()) {
    out << ", ";
    writePattern(isFloat ? "as_type<uint>($0)" : "$0", operand, operand->type, Precedence::Assignment);
  }
  out << (compares ? ")" : ", memory_order_relaxed)") << (isFloat ? ")" : "");
}

void Printer::writeTexelAtomic(const Expr& atomic) {
  const Expr& texel = *atomic.operand(0);
  const llvm::ArrayRef<Expr*> position = texel.operands.slice(1, texel.given(2U) ? 2 : 1);
  if (atomic.is(Intrinsic::AtomicCompareExchange)) {
    writeLibraryName("compareExchangeTexel");
    ir::ExprList arguments = {texel.operand(0), atomic.operand(1), atomic.operand(2)};
    llvm::append_range(arguments, position);
    return writeCall("", arguments);
  }
  writePlace(*texel.operand(0));
  out << '.' << atomicName(atomic) << '(';
  writeArguments(position);
  out << ", ";
  writePattern("$R($0)", atomic.operand(1), ir::vectorType(atomic.type->scalar, 4), Precedence::Assignment);
  out << (ir::bitWidth(atomic.type->scalar) == 64 ? ")" : ").x");
}

void Printer::writeTextureOperation(const Expr& use) {
  Expr* texture = use.operand(Tex::Texture);
  const Expr* status = use.given(Tex::Status);
  if (status != nullptr) {
    writeLibraryName("withResidency");
    out << '(';
  }
  if (const TextureUse access = program_.textureUses.lookup(ir::rootVariable(texture)); access.read && access.written)
    writeSpelling("fenced($0)", texture, texture->type);
  else
    writePlace(*texture);
  out << (status != nullptr ? ".sparse_" : ".") << methodName(use) << '(';
  writeTextureArguments(use);
  out << ')';
  if (status == nullptr) return;
  out << ", ";
  writePlace(*status);
  out << ')';
}

void Printer::writeTextureArguments(const Expr& use) {
  const ir::Object& texture = use.operand(Tex::Texture)->type->object;
  llvm::StringRef separator;
  // `$1` is the second gradient.
  const auto writeGiven = [&](Tex which, llvm::StringRef pattern = "$0") {
    if (!use.given(which)) return;
    out << std::exchange(separator, ", ");
    writeSpelling(pattern, {use.operand(which), use.operand(Tex::GradientY)}, use.type, Precedence::Assignment);
  };
  for (const Tex which : {Tex::Value, Tex::Sampler, Tex::Coordinate, kLayer, Tex::SampleIndex, Tex::Compare})
    writeGiven(which);
  writeGiven(Tex::Bias, "bias($0)");
  writeGiven(Tex::Level, use.is(Intrinsic::TexelLoad) ? "$0" : "level($0)");
  if (texture.dimension == Dimension::Cube && use.given(Tex::GradientX)) {
    helpers_.add("cubeLevel");
    out << ", ";
    writeSpelling(use.given(Tex::MinLod) ? "level(max(cubeLevel($0.get_width(), $1, $2, $3), $4))"
                                         : "level(cubeLevel($0.get_width(), $1, $2, $3))",
                  {use.operand(Tex::Texture), use.operand(Tex::Coordinate), use.operand(Tex::GradientX),
                   use.operand(Tex::GradientY), use.operand(Tex::MinLod)},
                  use.type);
  } else {
    writeGiven(Tex::GradientX, texture.dimension == Dimension::Texture3D ? "gradient3d($0, $1)" : "gradient2d($0, $1)");
    writeGiven(Tex::MinLod, "min_lod_clamp($0)");
  }
  writeGiven(Tex::Offset);
  if (const uint64_t component = use.is(Intrinsic::Gather) ? valueOf(use.operand(Tex::Component)) : 0) {
    if (!use.given(Tex::Offset) && texture.dimension != Dimension::Cube) out << ", int2(0)";
    out << ", component::" << "xyzw"[component];
  }
}

void Printer::writeTextureSize(const Expr& use) {
  const ir::Object& texture = use.operand(0)->type->object;
  const Expr* level = texture.axes() > 1 || texture.depth ? use.given(1U) : nullptr;
  if (level != nullptr && ir::literalValue(level) == ir::Scalar{0}) level = nullptr;
  const unsigned count = use.type->columns;
  if (count > 1) out << "uint" << count << '(';
  for (unsigned axis = 0; axis < count; ++axis) {
    static constexpr llvm::StringLiteral kAxes[] = {".get_width(", ".get_height(", ".get_depth("};
    const bool isLayers = texture.arrayed && axis + 1 == count;
    out << (axis == 0 ? "" : ", ");
    writePlace(*use.operand(0));
    out << (isLayers ? ".get_array_size(" : kAxes[axis]);
    if (level != nullptr && !isLayers) writeArgument(*level);
    out << ')';
  }
  if (count > 1) out << ')';
}

}  // namespace hlsl2x::msl
