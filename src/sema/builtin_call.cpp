// What the calls of all built-in functions and methods share.
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/templates.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

HLSL2X_ERROR(WrongArgumentCount, "argument-count", "'{0}' takes {1}, not {2}");
HLSL2X_ERROR(WrongArgument, "argument-type", "argument {0} of '{1}' must be {2}, not '{3}'");
HLSL2X_ERROR(TakesNoTemplateArguments, "template-arguments", "'{0}' takes no template arguments");
HLSL2X_ERROR(NeedsOneType, "template-arguments", "'{0}' takes one type between its angle brackets");

/// Whether DXC declares this parameter as a scalar, which takes no vector. A coordinate that is a vector of one does,
/// and so does a value of a buffer's element type.
bool hasFixedScalar(const Call& call, size_t index) {
  if (!call.object) return !call.name.starts_with("RawBuffer");
  return call.object->type->is(ir::ObjectKind::ByteAddressBuffer) && (index == 0 || !call.name.starts_with("Store"));
}

}  // namespace

bool requireArgumentCount(Context& cx, const Call& call, size_t least, size_t most) {
  const size_t count = call.arguments.size();
  if (count >= least && count <= most) return true;
  std::string wanted = std::to_string(least);
  if (most != least) wanted += most == SIZE_MAX ? " or more" : " to " + std::to_string(most);
  cx.report(call.location, WrongArgumentCount, call.name, wanted + (most == 1 ? " argument" : " arguments"), count);
  return false;
}

ir::Expr* wrongArgument(Context& cx, const Call& call, size_t index, llvm::StringRef expected) {
  return cx.fail(call.location, WrongArgument, index + 1, call.name, expected, settledType(call.arguments[index]));
}

ir::Expr* refuseTemplateArguments(Context& cx, const Call& call) {
  return cx.fail(call.location, TakesNoTemplateArguments, call.name);
}

ir::Expr* unknownMethod(Context& cx, const Call& call, llvm::ArrayRef<llvm::StringRef> known) {
  reportUnknownMember(cx, *call.part, call.object->type, known);
  return cx.at(call.range).error();
}

QualType templateTypeOf(Context& cx, const Call& call, const ir::Type* fallback) {
  if (!call.hasTemplateArguments() && fallback) return {fallback};
  const std::optional<TemplateValues> arguments = resolveTemplateArguments(cx, call.part->arguments);
  if (!arguments) return {};
  if (arguments->size() != 1 || arguments->front().value) {
    cx.report(call.location, NeedsOneType, call.name);
    return {};
  }
  const QualType type = arguments->front().type;
  return requireComplete(cx, type.type, call.location) ? type : QualType{};
}

ir::Expr* BuiltinCall::checked(ir::Expr* value) {
  failed_ |= isError(value);
  return value;
}

void BuiltinCall::want(size_t index, const ir::Type* type, bool isOutput) {
  if (call_.wanted.empty()) return;
  call_.wanted[index].type = type;
  call_.wanted[index].isOutput = isOutput;
}

ir::Expr* BuiltinCall::input(size_t index, const ir::Type* type) {
  want(index, type, false);
  ir::Expr* argument = call_.arguments[index];
  const bool losesVector = followsDxc(cx_) && type->isScalar() && argument->type->isNumeric() &&
                           argument->type->components() > 1 && hasFixedScalar(call_, index);
  if (!losesVector && canConvert(cx_, argument->type, type)) return convert(cx_, argument, type);
  return checked(failed_ ? build.error() : wrongArgument(cx_, call_, index, "'" + describe(type) + "'"));
}

ir::Expr* BuiltinCall::integers(size_t index, unsigned count) {
  const ir::Type* given = call_.arguments[index]->type;
  const bool isUnsigned = given->isNumeric() && given->scalar == ir::ScalarKind::UInt;
  return input(index, ir::scalarOrVectorType(isUnsigned ? ir::ScalarKind::UInt : ir::ScalarKind::Int, count));
}

ir::Expr* BuiltinCall::assignTo(size_t index, ir::Expr* value) {
  want(index, value->type, true);
  ir::Expr* place = call_.arguments[index];
  if (!canConvert(cx_, value->type, place->type))
    return checked(wrongArgument(cx_, call_, index, "able to hold a '" + describe(value->type) + "'"));
  if (place->is(ir::ExprKind::BitField) && followsDxc(cx_))
    return checked(wrongArgument(cx_, call_, index, "a variable that is no bit-field"));
  if (!requireWritable(cx_, place, place->range)) return checked(build.error());
  return build.assign(place, coerce(cx_, value, place->type));
}

ir::Expr* BuiltinCall::output(size_t index, const ir::Type* type) {
  want(index, type, true);
  ir::Expr* place = call_.arguments[index];
  const bool isWholeLocal = place->is(ir::ExprKind::Variable) && !place->variable->isGlobal() &&
                            place->variable->direction != ir::Direction::Reference;
  if (isWholeLocal && place->type == type)
    return checked(requireWritable(cx_, place, place->range) ? place : build.error());
  ir::Variable* local = build.local(before_, ir::suggestName(place), type);
  after_.push_back(build.run(assignTo(index, build.use(local))));
  return build.use(local);
}

ir::Expr* BuiltinCall::status(size_t index) {
  if (index >= call_.arguments.size()) return build.absent();
  const ir::Type* given = call_.arguments[index]->type;
  if (given->isNumeric() && given->scalar == ir::ScalarKind::UInt) return output(index, ir::uintType());
  return checked(wrongArgument(cx_, call_, index, "a 'uint' variable"));
}

ir::Expr* BuiltinCall::finish(ir::Expr* operation) {
  if (failed_ || (operation && isError(operation))) return build.error();
  if (operation && !after_.empty()) {
    if (operation->type->isVoid()) {
      run(operation);
      operation = nullptr;
    } else {
      operation = build.save(before_, operation);
    }
  }
  llvm::append_range(before_, after_);
  if (!operation && before_.size() == 1 && before_[0]->is(ir::StmtKind::Expr) && before_[0]->expr->type->isVoid())
    return before_[0]->expr;
  return operation || !before_.empty() ? build.sequence(std::move(before_), operation) : nothing(cx_, call_.range);
}

}  // namespace hlsl2x::sema
