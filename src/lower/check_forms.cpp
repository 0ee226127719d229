#include "lower/check_forms.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "ir/dump.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/analysis/handle_flow.h"
#include "support/internal_error.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

bool isMachineType(const Type* type) {
  type = type->withoutArrays();
  if (type->isEnum() || type->is(ObjectKind::InputPatch) || type->is(ObjectKind::OutputPatch)) return false;
  return !type->isNumeric() || (machineKind(type->scalar) == type->scalar && !(type->isVector() && type->columns == 1));
}

bool isNativeIfMatrix(const Type* type) {
  return !type->withoutArrays()->isMatrix() || isNativeMatrix(type->withoutArrays());
}

bool isIdentifier(llvm::StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name, [](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
}

bool isInlineSpirv(const Function& function) { return !function.defined; }

bool hasPlainOutArguments(const Expr& call) {
  if (!call.is(ExprKind::Call)) return true;
  return llvm::all_of(llvm::zip(call.operands, call.function->parameters), [](auto pair) {
    const auto [argument, parameter] = pair;
    return !isOneOf(parameter->direction, Direction::Out, Direction::InOut) ||
           (argument->type == parameter->type &&
            !isOneOf(argument->kind, ExprKind::Swizzle, ExprKind::MatrixSwizzle, ExprKind::Texel));
  });
}

bool isNoAggregateOperation(const Expr& expr) {
  if (expr.is(ExprKind::Assign) && expr.binary != BinaryOp::None) return expr.type == expr.operand(1)->type;
  return !isOneOf(expr.kind, ExprKind::Flatten, ExprKind::MatrixSwizzle, ExprKind::BitField);
}

bool hasTexelOnlyIfAtomic(const Expr& expr) {
  return llvm::none_of(expr.operands.drop_front(expr.is(Family::Atomic) ? 1 : 0),
                       [](const Expr* operand) { return operand->is(ExprKind::Texel); });
}

bool isExpanded(const Expr& expr) {
  using enum Intrinsic;
  if (expr.is(BinaryOp::Remainder)) return !isFloat(expr.type->scalar);
  return !expr.is(ExprKind::Intrinsic) ||
         !(expr.is(Family::Division | Family::TessFactor) ||
           isOneOf(expr.intrinsic, Clip, SinCos, Rcp, Log10, Ldexp, Modf, Frexp, Lit, Dst, ColorToUbyte4));
}

bool isBound(const Variable& variable) {
  const Binding* binding = variable.binding;
  return binding == nullptr || !binding->used || variable.generated ||
         isOneOf(binding->role, ResourceRole::PushConstant, ResourceRole::ShaderRecord) ||
         binding->registerClass != 0 || binding->hasSlot;
}

bool holdsNoBool(const Variable& variable) {
  const Type* buffer = variable.type->withoutArrays();
  if (!buffer->is(ObjectKind::ConstantBuffer) && !buffer->is(ObjectKind::TextureBuffer) &&
      !buffer->is(ObjectKind::StructuredBuffer))
    return true;
  return !contains(buffer->element,
                   [](const Type* part) { return part->isNumeric() && part->scalar == ScalarKind::Bool; });
}

bool wrapsEntries(const Module& module) {
  return llvm::all_of(module.entryPoints, [](const EntryPoint* entry) {
    return entry->function->parameters.empty() && entry->function->result->isVoid();
  });
}

bool isPruned(const Module& module) {
  llvm::DenseSet<const Function*> earlier;
  bool calleesComeFirst = true;
  for (const Function* function : module.functions) {
    forEachExpr(function->body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Call)) calleesComeFirst &= earlier.contains(expr->function);
    });
    earlier.insert(function);
  }
  return calleesComeFirst && earlier.size() == reachableFunctions(rootsOf(module)).size();
}

/// A form holds if each test that it has passes for everything of that kind.
struct FormCheck {
  Form form;
  const char* name;
  bool (*expr)(const Expr&) = nullptr;
  bool (*variable)(const Variable&) = nullptr;
  bool (*function)(const Function&) = nullptr;
  bool (*module)(const Module&) = nullptr;
};

constexpr FormCheck kChecks[] = {
    {.form = Form::MachineTypes,
     .name = "MachineTypes",
     .expr = [](const Expr& expr) { return isMachineType(expr.type); },
     .variable = [](const Variable& variable) { return isMachineType(variable.type); }},
    {.form = Form::WrappedEntry, .name = "WrappedEntry", .module = wrapsEntries},
    {.form = Form::NoReferences,
     .name = "NoReferences",
     .function =
         [](const Function& function) {
           return isInlineSpirv(function) || llvm::none_of(function.parameters, [](const Variable* parameter) {
                    return parameter->direction == Direction::Reference;
                  });
         }},
    {.form = Form::PlainOutArguments, .name = "PlainOutArguments", .expr = hasPlainOutArguments},
    {.form = Form::NoAggregateOperations, .name = "NoAggregateOperations", .expr = isNoAggregateOperation},
    {.form = Form::ResolvedHandles,
     .name = "ResolvedHandles",
     .expr = [](const Expr& expr) { return !expr.type->withoutArrays()->isHandle() || namesRoot(&expr); },
     .function =
         [](const Function& function) {
           return isInlineSpirv(function) || llvm::none_of(function.parameters, [](const Variable* parameter) {
                    return parameter->type->withoutArrays()->isHandle();
                  });
         }},
    {.form = Form::NoStageOperations,
     .name = "NoStageOperations",
     .expr = [](const Expr& expr) { return !expr.is(Intrinsic::StreamAppend) && !expr.is(Intrinsic::StreamRestart); }},
    {.form = Form::NoTexelSubscripts, .name = "NoTexelSubscripts", .expr = hasTexelOnlyIfAtomic},
    {.form = Form::Pruned, .name = "Pruned", .module = isPruned},
    {.form = Form::Bound, .name = "Bound", .variable = isBound},
    {.form = Form::LinearResourceArrays,
     .name = "LinearResourceArrays",
     .variable =
         [](const Variable& variable) {
           return variable.storage != Storage::Resource || !variable.type->isArray() ||
                  !variable.type->element->isArray();
         }},
    {.form = Form::PairedSamplers,
     .name = "PairedSamplers",
     .expr = [](const Expr& expr) { return !expr.is(kTextureFamilies) || expr.given(Tex::Sampler) == nullptr; }},
    {.form = Form::NoRawAccesses,
     .name = "NoRawAccesses",
     .expr = [](const Expr& expr) { return !expr.is(Family::BufferAccess) && !expr.is(Intrinsic::BufferStride); }},
    {.form = Form::StorageTypes, .name = "StorageTypes", .variable = holdsNoBool},
    {.form = Form::NativeMatrices,
     .name = "NativeMatrices",
     .expr = [](const Expr& expr) { return isNativeIfMatrix(expr.type); }},
    {.form = Form::ExpandedIntrinsics, .name = "ExpandedIntrinsics", .expr = isExpanded},
    {.form = Form::NoSequences,
     .name = "NoSequences",
     .expr = [](const Expr& expr) { return !expr.is(ExprKind::Sequence); }},
    {.form = Form::Named,
     .name = "Named",
     .variable = [](const Variable& variable) { return isIdentifier(variable.name); },
     .function = [](const Function& function) { return isIdentifier(function.name); }},
};

}  // namespace

void checkForms(Module& module, llvm::StringRef after) {
  llvm::SmallVector<const FormCheck*> checks;
  for (const FormCheck& check : kChecks)
    if (includes(module.forms, check.form)) checks.push_back(&check);
  if (checks.empty()) return;
  const auto apply = [&](auto test, const auto& subject, const auto& describeSubject) {
    for (const FormCheck* check : checks)
      if (check->*test != nullptr && !(check->*test)(subject))
        internalError("after " + after + ", " + describeSubject() + " breaks the form " + check->name);
  };
  apply(&FormCheck::module, module, [] { return "the module"; });
  forEachVariable(module, [&](Variable& each) { apply(&FormCheck::variable, each, [&] { return each.name; }); });
  for (const Function* function : module.functions) {
    apply(&FormCheck::function, *function, [&] { return function->name; });
    forEachExpr(function->body,
                [&](Expr*& expr) { apply(&FormCheck::expr, *expr, [&] { return dump(expr).substr(0, 400); }); });
  }
}

std::string namesOf(Form forms) {
  llvm::SmallVector<llvm::StringRef> names;
  for (const FormCheck& check : kChecks)
    if (includes(forms, check.form)) names.push_back(check.name);
  return llvm::join(names, ", ");
}

}  // namespace hlsl2x::lower
