#include "ir/queries.h"
#include "ir/walk.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;
using ir::ScalarKind;

HLSL2X_ERROR(kSeveralEntryPoints, "metal-entry-points",
             "a Metal file holds one entry point, and this library has {0}; choose one with -E");

bool isWide(ScalarKind kind) { return kind == ScalarKind::Int64 || kind == ScalarKind::UInt64; }

bool isDouble(const ir::Type* type) { return type->isNumeric() && type->scalar == ScalarKind::Double; }

bool computesWithDoubles(const Expr& expr) {
  const bool computes = expr.is(ExprKind::Unary) || expr.is(ExprKind::Convert) || expr.is(ExprKind::Intrinsic) ||
                        (expr.is(ExprKind::Binary) && expr.binary != ir::BinaryOp::Comma) ||
                        (expr.is(ExprKind::Assign) && expr.binary != ir::BinaryOp::None);
  if (!computes || narrowsDouble(expr) || expr.is(Intrinsic::MakeDouble)) return false;
  return isDouble(expr.type) ||
         llvm::any_of(expr.operands, [](const Expr* operand) { return isDouble(operand->type); });
}

void checkType(Program& program, const ir::Type* type, SourceRange range) {
  type = type->withoutArrays();
  if (isDouble(type) && type->isMatrix()) program.refuse(range, "matrices of 'double'");
  if (type->isNumeric() && ir::bitWidth(type->scalar) == 64) program.needVersion(22, range, "64-bit values");
  if (type->is(ir::ObjectKind::SpirvType)) program.refuse(range, "inline SPIR-V");
  if (type->is(ir::ObjectKind::BufferPointer)) program.needVersion(30, range, "buffer pointers");
  if (type->is(ir::ObjectKind::RayQuery) || type->is(ir::ObjectKind::AccelerationStructure))
    program.needVersion(24, range, "ray queries");
}

void checkTexture(Program& program, const ir::Variable& texture) {
  const ir::Type* type = texture.type->withoutArrays();
  const ir::Object& object = type->object;
  if (object.access == ir::Access::Feedback) return program.refuse(texture.range, "sampler feedback");
  if (object.multisampled && object.writable()) program.refuse(texture.range, "writable multisampled textures");
  if (ir::texelKind(type) == ScalarKind::Int64) program.refuse(texture.range, "textures of signed 64-bit integers");
  if (ir::texelKind(type) == ScalarKind::UInt64) program.needVersion(31, texture.range, "64-bit textures");
  if (object.dimension != ir::Dimension::Subpass) return;
  if (object.multisampled || texture.type->isArray())
    program.refuse(texture.range, "multisampled subpass inputs, or arrays of subpass inputs");
  program.needVersion(program.isIos() ? 21 : 23, texture.range, "subpass inputs");
}

void checkTable(Program& program, const ir::Variable& table) {
  program.needVersion(30, table.range, "descriptor heaps, arrays of buffers and large arrays of resources");
  if (table.type->withoutArrays()->object.access == ir::Access::RasterizerOrdered)
    program.refuse(table.range, "such array of rasterizer-ordered views");
}

void checkGlobal(Program& program, const ir::Variable& global) {
  const auto holds = [&](auto test) { return ir::contains(global.type, test); };
  if (global.storage == ir::Storage::Groupshared && holds([](const ir::Type* type) { return type->isMatrix(); }))
    program.needVersion(30, global.range, "matrices in groupshared memory");
  if (global.storage == ir::Storage::SpecConstant && isDouble(global.type))
    program.refuse(global.range, "function constants of 'double'");
  if (global.storage != ir::Storage::Resource) return;
  const ir::Type* type = global.type->withoutArrays();
  if (type->is(ir::ObjectKind::Texture)) checkTexture(program, global);
  if (global.type->isArray() && isDescriptorTable(linearType(program.context.module, global.type)))
    checkTable(program, global);
  if (global.annotations->globallyCoherent) program.needVersion(32, global.range, "'globallycoherent'");
  if (global.binding->role == ir::ResourceRole::ShaderRecord) program.refuse(global.range, "shader records");
  const auto isWideNumber = [](const ir::Type* part) { return part->isNumeric() && ir::bitWidth(part->scalar) == 64; };
  if (type->element != nullptr && ir::contains(type->element, isWideNumber))
    program.needVersion(23, global.range, "64-bit values in buffers");
}

void checkTextureOperation(Program& program, const Expr& use) {
  const bool compares = use.given(ir::Tex::Compare) != nullptr;
  const bool calculatesLod = use.is(Intrinsic::CalculateLod) || use.is(Intrinsic::CalculateLodUnclamped);
  if (compares && ir::texelKind(use.operand(ir::Tex::Texture)->type) != ScalarKind::Float)
    program.refuse(use.range, "comparison with a texture of integers");
  if (use.given(ir::Tex::MinLod)) program.needVersion(22, use.range, "a clamp on the level of detail");
  if (use.given(ir::Tex::Status)) program.needVersion(23, use.range, "sparse textures");
  if (calculatesLod) program.needVersion(program.isIos() ? 23 : 22, use.range, "'CalculateLevelOfDetail'");
  if (calculatesLod && program.entry.stage != Stage::Pixel)
    program.refuse(use.range, "'CalculateLevelOfDetail' outside pixel shaders");
  if (use.is(Intrinsic::TexelStore) && !program.hasThreadgroups() && program.entry.stage != Stage::Pixel)
    program.needVersion(22, use.range, "writing a texture in a vertex function");
  const Expr* level = use.given(ir::Tex::Level);
  const bool choosesLevel = use.given(ir::Tex::Bias) || use.given(ir::Tex::GradientX) ||
                            (level != nullptr && ir::literalValue(level) != ir::Scalar::ofFloat(0));
  if (compares && choosesLevel && !program.isIos())
    program.needVersion(23, use.range, "a comparison with a level, bias or gradients");
}

void checkWaveOperation(Program& program, const Expr& use) {
  const Stage stage = program.entry.stage;
  if (stage == Stage::Vertex || stage == Stage::Domain)
    return program.refuse(use.range, "wave operations in " + describe(stage) + " shaders");
  const bool votesInQuad = use.is(Intrinsic::QuadAny) || use.is(Intrinsic::QuadAll);
  if (use.is(ir::Family::Quad) && !votesInQuad) return;
  const unsigned onMacOs = program.entry.stage == Stage::Pixel ? 22 : 21;
  program.needVersion(program.isIos() || votesInQuad ? 23 : onMacOs, use.range, "wave operations");
}

void checkIntrinsic(Program& program, const Expr& use) {
  switch (use.intrinsic) {
    case Intrinsic::GatherRaw:
    case Intrinsic::AttributeAtVertex:
    case Intrinsic::QueryHitGroupOffset:
    case Intrinsic::ReadClock:
    case Intrinsic::ExecutionMode:
    case Intrinsic::ExecutionModeId:
      return program.refuse(use.range, llvm::Twine("'") + ir::infoOf(use.intrinsic).name + "'");
    case Intrinsic::QueryTrace:
      if (use.operand(0)->type->object.allowsMicromaps) program.refuse(use.range, "opacity micromaps");
      break;
    case Intrinsic::Printf: return program.needVersion(32, use.range, "'printf'");
    case Intrinsic::IsHelperLane: return program.needVersion(program.isIos() ? 23 : 21, use.range, "'IsHelperLane'");
    default: break;
  }
  if (ir::takesTexOperands(use.intrinsic)) checkTextureOperation(program, use);
  if (use.is(ir::kLaneFamilies)) checkWaveOperation(program, use);
}

void checkAtomic(Program& program, const Expr& atomic, bool isResultUsed) {
  const ir::AddressSpace space = ir::addressSpaceOf(atomic.operand(0));
  const bool onTexture = space == ir::AddressSpace::Texture;
  if (onTexture) program.needVersion(31, atomic.range, "atomics on textures and typed buffers");
  if (ir::isFloat(atomic.type->scalar)) {
    const bool movesBits = atomic.is(Intrinsic::AtomicExchange) || atomic.is(Intrinsic::AtomicCompareExchange);
    if (onTexture || !movesBits) program.refuse(atomic.range, "such atomic on floats");
  } else if (isWide(atomic.type->scalar)) {
    const bool isLimit = atomic.is(Intrinsic::AtomicMin) || atomic.is(Intrinsic::AtomicMax);
    const bool inDevice = onTexture || space == ir::AddressSpace::Device;
    if (!isLimit || !inDevice || isResultUsed || ir::isSigned(atomic.type->scalar))
      program.refuse(atomic.range, "64-bit atomics but the unsigned minimum and maximum on a resource, with no result");
    program.needVersion(24, atomic.range, "64-bit atomics");
  }
}

}  // namespace

void checkStage(lower::Context& context, Program& program) {
  const ir::EntryPoint& entry = program.entry;
  const SourceRange range = entry.function->range;
  if (const size_t count = context.module.entryPoints.size(); count > 1)
    context.diagnostics.fatal(range, kSeveralEntryPoints, count);
  switch (entry.stage) {
    case Stage::Vertex:
    case Stage::Pixel:
    case Stage::Compute: return;
    case Stage::Mesh:
    case Stage::Amplification:
      if (entry.maxVertices > 256 || entry.maxPrimitives > 512)
        program.refuse(range, "meshes of more than 256 vertices or 512 primitives");
      return program.needVersion(30, range, describe(entry.stage) + " shaders");
    case Stage::Hull:
    case Stage::Domain:
      if (entry.inputPrimitive == ir::Primitive::Isoline) program.refuse(range, "tessellation of isolines");
      if (entry.outputPrimitive == ir::Primitive::Point) program.refuse(range, "tessellation into points");
      return;
    default: return program.refuse(range, describe(entry.stage) + " shaders");
  }
}

void checkSupport(lower::Context& context, Program& program) {
  // A resource that is declared only because unused ones are kept must not stop the compile.
  std::erase_if(context.module.globals, [&](const ir::Variable* global) {
    if (global->binding == nullptr || global->binding->used) return false;
    return !program.passes([&] {
      checkType(program, global->type, global->range);
      checkGlobal(program, *global);
    });
  });
  const ir::Type* checked = nullptr;
  bool hasDoubles = false;
  ir::forEachExpr(context.module, [&](Expr*& expr) {
    if (expr->type != std::exchange(checked, expr->type)) checkType(program, expr->type, expr->range);
    hasDoubles |= isDouble(expr->type);
    program.hasWordDivision |= dividesWords(*expr);
    if (hasDoubles && computesWithDoubles(*expr))
      program.refuse(expr->range, "'double': one can only be copied, or converted to 'float'");
    if (expr->is(ExprKind::Intrinsic)) checkIntrinsic(program, *expr);
    if (expr->is(ExprKind::Call) && !expr->function->defined) program.refuse(expr->range, "inline SPIR-V");
  });
  ir::forEachVariable(context.module, [&](ir::Variable& variable) {
    checkType(program, variable.type, variable.range);
    if (variable.isGlobal()) checkGlobal(program, variable);
  });
}

void checkAtomics(lower::Context& context, Program& program) {
  if (!context.module.hasIntrinsic(ir::Family::Atomic)) return;
  for (const ir::Function* function : context.module.functions) {
    ir::forEachExprWithUse(function->body, [&](Expr*& expr, bool used) {
      if (expr->is(ExprKind::Intrinsic) && ir::isAtomic(expr->intrinsic)) checkAtomic(program, *expr, used);
    });
  }
}

}  // namespace hlsl2x::msl
