#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "link/bindings.h"
#include "support/platform/stack.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

HLSL2X_WARNING(NotPrecise, "wgsl-precise",
               "WGSL has no 'precise', so a driver may reorder and fuse what computes '{0}'");

/// Tint takes 255, of which matrices and storage types need a few.
constexpr unsigned kDeepestType = 248;

/// What WGSL lacks of a type that is no array or struct, or nothing.
llvm::StringRef lackOfLeaf(const Type* type) {
  if (type->is(ObjectKind::SpirvType)) return "inline SPIR-V";
  if (type->is(ObjectKind::BufferPointer)) return "buffer pointers";
  if (type->isRayState() || type->is(ObjectKind::AccelerationStructure)) return "ray tracing";
  if (!type->isNumeric()) return "";
  if (type->scalar == ScalarKind::Double) return "'double'";
  if (!isInteger(type->scalar) || bitWidth(type->scalar) == 32) return "";
  return bitWidth(type->scalar) == 64 ? "64-bit integers" : "16-bit integers";
}

/// Whether no type of WGSL's has the same bytes, to keep the place of a member that nothing touches.
bool lacksStandIn(const Type* type) {
  if (type->isObject()) return !lackOfLeaf(type).empty();
  return !lackOfLeaf(type).empty() && (type->isMatrix() || bitWidth(type->scalar) * type->columns > 128);
}

std::string lackOfTexture(const Type* type) {
  const Object& texture = type->object;
  if (texture.access == Access::Feedback) return "sampler feedback";
  if (texture.dimension == Dimension::Subpass) return "subpass inputs";
  if (texture.multisampled && texture.writable()) return "writable multisampled textures";
  if (texture.multisampled && texture.arrayed) return "multisampled array textures";
  return type->element->isNumeric() ? lackOfLeaf(type->element).str() : "";
}

std::string lackOfGlobal(const Variable& global) {
  const Type* type = global.type->withoutArrays();
  if (global.annotations->spirv) return "inline SPIR-V";
  if (const Binding* binding = global.binding) {
    if (binding->role == ResourceRole::Heap) return "descriptor heaps";
    if (binding->role == ResourceRole::ShaderRecord) return "shader records";
    if (link::descriptorCount(global.type) == 0) return "unbounded arrays of resources";
    if (global.type->isArray())
      return "arrays of resources, and this one has more than the " + std::to_string(kLongestResourceArray) +
             " elements that can each have a binding";
    if (type->object.access == Access::RasterizerOrdered) return "rasterizer-ordered views";
    if (type->is(ObjectKind::Texture)) return lackOfTexture(type);
  }
  llvm::StringRef lack;
  contains(type->isResource() && type->element ? type->element : type, [&](const Type* part) {
    if (lacksStandIn(part)) lack = lackOfLeaf(part);
    return !lack.empty();
  });
  return lack.str();
}

class Checker {
 public:
  explicit Checker(Program& program) : program_(program) {}

  void check(const Function& function) {
    forEachRootExpr(function.body, [&](Expr*& root, bool) { check(*root, true); });
    forEachOuterStmt(function.body, [&](Stmt& stmt) {
      if (stmt.variable) check(*stmt.variable);
    });
    for (const Variable* parameter : function.parameters) check(*parameter);
    if (function.annotations->precise) warnOfPrecise(function.name, *function.annotations, function.range);
  }

  void check(const Variable& variable) {
    checkWhole(variable.type, variable.range);
    if (const std::optional<uint32_t> id = variable.annotations->constantId) {
      if (*id > UINT16_MAX) program_.refuse(variable.range, "constant ids above 65535");
      if (!constantIds_.insert(*id).second) program_.refuse(variable.range, "constants that share an id");
    }
    if (variable.annotations->precise) warnOfPrecise(variable.name, *variable.annotations, variable.range);
  }

 private:
  /// A position is marked invariant. A build that stands in for DXC's may make warnings errors.
  void warnOfPrecise(llvm::StringRef name, const Annotations& annotations, SourceRange range) {
    if (annotations.semantic.starts_with_insensitive("SV_Position") ||
        program_.context.options.convention == Convention::Dxc)
      return;
    if (!std::exchange(hasWarned_, true)) program_.context.diagnostics.report(range, NotPrecise, name);
  }

  void checkWhole(const Type* type, SourceRange range) {
    if (type->isNumeric() ? lackOfLeaf(type).empty() : !checked_.insert(type).second) return;
    if (depthOf(type) > kDeepestType) program_.refuse(range, "types that are nested this deeply");
    if (type->isResource()) return;
    contains(type, [&](const Type* part) {
      if (const llvm::StringRef lack = lackOfLeaf(part); !lack.empty()) program_.refuse(range, lack);
      if (part->isArray() && part->length > UINT16_MAX)
        program_.refuse(range, "arrays of more than 65535 elements outside buffers");
      return false;
    });
  }

  unsigned depthOf(const Type* type) {
    if (type->element) return depthOf(type->element) + 1;
    if (!type->isStruct()) return 0;
    if (const unsigned known = depths_.lookup(type)) return known;
    unsigned deepest = 0;
    for (const Field& field : type->record->fields) deepest = std::max(deepest, depthOf(field.type));
    return depths_[type] = deepest + 1;
  }

  /// The innermost comes first, since that is where a type starts.
  void check(const Expr& expr, bool isWhole) {
    HLSL2X_ENSURE_STACK(check(expr, isWhole));
    if (expr.is(ExprKind::Sequence)) check(Function{.body = *expr.statements});
    for (const Expr* operand : expr.operands) check(*operand, !isAccess(&expr) || operand != expr.operand(0));
    if (isWhole || expr.type->isNumeric()) checkWhole(expr.type, expr.range);
    if (expr.is(ExprKind::Call) && !expr.function->defined) program_.refuse(expr.range, "inline SPIR-V");
    if (expr.is(ExprKind::Member)) {
      const Field& field = expr.operand(0)->type->record->fields[expr.field];
      if (field.annotations->precise) warnOfPrecise(field.name, *field.annotations, field.range);
    }
    if (expr.is(ExprKind::Variable) && expr.variable->varying && expr.variable->varying->rate == Rate::PerVertex)
      program_.refuse(expr.range, "'GetAttributeAtVertex'");
    if (expr.is(Intrinsic::Printf)) program_.refuse(expr.range, "'printf'");
    if (expr.is(kLaneFamilies) && program_.entry.stage == Stage::Vertex)
      program_.refuse(expr.range, "wave operations in vertex shaders");
    if (expr.is(Family::Derivative) && program_.entry.stage != Stage::Pixel)
      program_.refuse(expr.range, "derivatives outside pixel shaders");
  }

  Program& program_;
  llvm::DenseSet<const Type*> checked_;
  llvm::DenseSet<uint32_t> constantIds_;
  llvm::DenseMap<const Type*, unsigned> depths_;
  bool hasWarned_ = false;
};

}  // namespace

void checkExpressible(lower::Context& context, Program& program) {
  Checker checker(program);
  std::erase_if(context.module.globals, [&](const Variable* global) {
    const std::string lack = lackOfGlobal(*global);
    if (lack.empty()) return false;
    if (global->binding == nullptr || global->binding->used) program.refuse(global->range, lack);
    return true;
  });
  for (const Variable* global : context.module.globals) checker.check(*global);
  for (const Function* function : context.module.functions) checker.check(*function);
}

}  // namespace hlsl2x::wgsl
