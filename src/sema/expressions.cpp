#include "sema/expressions.h"

#include "ir/fold.h"
#include "sema/builtins.h"
#include "sema/calls.h"
#include "sema/conversions.h"
#include "sema/dxc_rules.h"
#include "sema/lookup.h"
#include "sema/templates.h"
#include "sema/types.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using syntax::ExprKind;

HLSL2X_ERROR(NotAValue, "not-a-value", "'{0}' is {1}, not a value");
HLSL2X_ERROR(NoObject, "no-object", "'{0}' can be used only in a method that is not static");
HLSL2X_ERROR(ForeignLocal, "foreign-local", "'{0}' is local to another function");
HLSL2X_ERROR(MisplacedList, "misplaced-list", "a list in braces can only initialise a variable");
HLSL2X_ERROR(NotConstant, "not-constant", "{0} must be an integer constant");
HLSL2X_ERROR(OutOfRange, "out-of-range", "{0} must be from 0 to 4294967295, not {1}");
HLSL2X_ERROR(BitFieldSize, "bit-field", "a bit-field has no size in bytes; take the size of its type");
HLSL2X_ERROR(NoSize, "sizeof", "'{0}' has no size");
HLSL2X_ERROR(LiteralSize, "sizeof", "a number without a suffix has no size; add one, or a cast");

ir::Expr* useThis(Context& cx, llvm::StringRef what, SourceRange where) {
  if (cx.body && cx.body->self) return cx.at(where).use(cx.body->self);
  return cx.checksPattern() ? cx.at(where).error() : cx.fail(where, NoObject, what);
}

ir::Expr* useOwnField(Context& cx, const Symbol& field, SourceRange where) {
  ir::Expr* self = useThis(cx, field.name->text, where);
  if (isError(self)) return self;
  const Record* record = field.scope->record;
  while (record->holder && record->type != self->type) record = record->holder->scope->record;
  const ir::Type* owner = record->type;
  if (self->type != owner && !derivesFrom(self->type, owner)) return cx.fail(where, NoObject, field.name->text);
  return selectField(cx, self, field, where);
}

/// Whether a method of a local struct uses a variable of the function around it.
bool crossesRecord(const Context& cx, const Symbol& symbol) {
  for (const Scope* scope = cx.scope; scope && scope != symbol.scope; scope = scope->parent)
    if (scope->kind == ScopeKind::Record) return true;
  return false;
}

ir::Expr* useVariable(Context& cx, Symbol& symbol, SourceRange where) {
  if (!symbol.used && !symbol.hasInitialiser) instantiateStaticMember(cx, symbol, where);
  ir::Builder build = cx.at(where);
  ir::Expr* use = build.use(symbol.variable);
  // A local is settled by the time that a template in its function is instantiated.
  if (!symbol.used && (symbol.scope->kind != ScopeKind::Block || !crossesRecord(cx, symbol))) symbol.used = true;
  if (symbol.type.writtenKind) cx.writtenKinds[symbol.variable] = *symbol.type.writtenKind;
  if (symbol.endedLoop && cx.body) cx.body->outlivedLoops.insert(symbol.endedLoop);
  if (symbol.variable->isGlobal() || (cx.body && cx.body->callable.scope->kind != ScopeKind::Record) ||
      !crossesRecord(cx, symbol))
    return use;
  const std::optional<ir::Constant> value = ir::evaluate(use);
  return value ? build.constant(use->type, *value) : cx.fail(where, ForeignLocal, symbol.name->text);
}

ir::Expr* analyseSizeOf(Context& cx, const syntax::Expr& expr) {
  const llvm::SaveAndRestore unevaluated(cx.isUnevaluated, true);
  const ir::Type* type = nullptr;
  const syntax::Expr* operand = expr.operands.empty() ? nullptr : &withoutParentheses(*expr.operands[0]);
  if (!operand) {
    // The parser cannot know whether a member of a template's parameter is a type.
    const bool mayBeValue = expr.type->kind == syntax::TypeKind::Named && expr.type->dimensions.empty();
    const Symbol* symbol = mayBeValue ? lookup(cx, expr.type->name).symbol : nullptr;
    type = symbol && !symbol->namesType() ? analyseName(cx, expr.type->name)->type : resolveType(cx, *expr.type).type;
  } else if (const Symbol* symbol = operand->is(ExprKind::Name) ? lookup(cx, *operand->name).symbol : nullptr;
             symbol && (symbol->namesType() || symbol->is(SymbolKind::Field))) {
    type = symbol->namesType() ? resolveTypeName(cx, *operand->name).type : symbol->type.type;
  } else {
    const ir::Expr* value = analyseExpr(cx, *operand);
    if (value->is(ir::ExprKind::BitField) && followsDxc(cx)) cx.report(expr.range, BitFieldSize);
    type = value->type;
  }
  if (operand && operand->is(ExprKind::String))
    return cx.at(expr.range).u32(static_cast<int64_t>(operand->text->size() + 1));
  if (!requireComplete(cx, type, expr.range)) return cx.at(expr.range).error();
  if (isLiteral(type)) return cx.fail(expr.range, LiteralSize);
  if (!isPlainData(type) || (type->isArray() && type->length == 0)) return cx.fail(expr.range, NoSize, type);
  return cx.at(expr.range).u32(static_cast<int64_t>(sizeOf(type)));
}

/// `std::is_same<A, B>::value`, which is all that DXC has of `std`. Null for any other name.
ir::Expr* analyseIsSame(Context& cx, const syntax::Name& name) {
  if (name.parts.size() != 3 || name.text() != "value" || name.parts[0].identifier->text != "std" ||
      name.parts[1].identifier->text != "is_same" || name.parts[1].arguments.size() != 2 ||
      cx.everDeclared[name.parts[1].identifier->id])
    return nullptr;
  const std::optional<TemplateValues> types = resolveTemplateArguments(cx, name.parts[1].arguments);
  ir::Builder build = cx.at(name.range());
  return types ? build.boolean(identityOf(types->front()) == identityOf(types->back())) : build.error();
}

ir::Expr* analyseConstruct(Context& cx, const syntax::Expr& expr) {
  const ir::Type* type = resolveCompleteType(cx, *expr.type).type;
  ir::ExprList arguments;
  for (const syntax::Expr* argument : expr.operands) arguments.push_back(analyseExpr(cx, *argument));
  return construct(cx, type, arguments, expr.range);
}

ir::Expr* analyseCast(Context& cx, const syntax::Expr& expr) {
  const QualType type = resolveCompleteType(cx, *expr.type);
  ir::Expr* result = cast(cx, analyseExpr(cx, *expr.operands[0]), type.type, expr.range);
  passCoherence(cx, result, type.globallyCoherent);
  return result;
}

}  // namespace

ir::Expr* useSymbol(Context& cx, Symbol& symbol, SourceRange where) {
  ir::Builder build = cx.at(where);
  switch (symbol.kind) {
    case SymbolKind::Invalid:
    case SymbolKind::Dependent: return build.error();
    case SymbolKind::Variable: return useVariable(cx, symbol, where);
    case SymbolKind::Contents: return build.contents(build.use(symbol.variable));
    case SymbolKind::BufferMember: return build.member(build.contents(build.use(symbol.variable)), symbol.field);
    case SymbolKind::Field: return useOwnField(cx, symbol, where);
    case SymbolKind::Constant: {
      ir::Expr* value = build.clone(symbol.constant);
      value->range = where;
      return value;
    }
    case SymbolKind::Ignored: return cx.fail(where, NotAValue, symbol.name->text, "an effect object or a subobject");
    case SymbolKind::Functions: return cx.fail(where, NotAValue, symbol.name->text, "a function");
    case SymbolKind::VariableTemplate:
    case SymbolKind::TypeTemplate: return cx.fail(where, NotAValue, symbol.name->text, "a template");
    case SymbolKind::Type: return cx.fail(where, NotAValue, symbol.name->text, "a type");
    case SymbolKind::Namespace: return cx.fail(where, NotAValue, symbol.name->text, "a namespace");
  }
  return build.error();
}

ir::Expr* analyseName(Context& cx, const syntax::Name& name) {
  if (ir::Expr* isSame = analyseIsSame(cx, name)) return isSame;
  const SourceRange where = name.range();
  const Found found = lookup(cx, name);
  if (Symbol* symbol = found.symbol) {
    if (symbol->is(SymbolKind::VariableTemplate) && name.last().hasArguments)
      symbol = instantiate(cx, *symbol->pattern, name.last());
    return symbol ? useSymbol(cx, *symbol, where) : cx.at(where).error();
  }
  if (reachesBuiltins(cx, found)) {
    if (ir::Expr* constant = builtinConstant(cx, name.text(), where)) return constant;
    if (name.identifier()->builtin) return cx.fail(where, NotAValue, name.text(), "a type");
    if (findBuiltinFunction(cx, name.identifier())) return cx.fail(where, NotAValue, name.text(), "a function");
  }
  if (reachesVk(cx, found))
    if (ir::Expr* constant = vkConstant(cx, name.text(), where)) return constant;
  reportUnknown(cx, name, found, Want::Anything);
  return cx.at(where).error();
}

ir::Expr* analyseExpr(Context& cx, const syntax::Expr& expr) {
  HLSL2X_ENSURE_STACK(analyseExpr(cx, expr));
  switch (expr.kind) {
    case ExprKind::Error: break;
    case ExprKind::Integer:
    case ExprKind::Float: return analyseNumber(cx, expr);
    case ExprKind::Bool: return cx.at(expr.range).boolean(expr.integer != 0);
    case ExprKind::String: return cx.at(expr.range).string(*expr.text);
    case ExprKind::Name: return analyseName(cx, *expr.name);
    case ExprKind::This: return useThis(cx, "this", expr.range);
    case ExprKind::Parentheses: return analyseExpr(cx, *expr.operands[0]);
    case ExprKind::Member: return analyseMember(cx, expr);
    case ExprKind::Index: return analyseIndex(cx, expr);
    case ExprKind::Call: return analyseCall(cx, expr);
    case ExprKind::Construct: return analyseConstruct(cx, expr);
    case ExprKind::Cast: checkCastAsDxc(cx, expr); return analyseCast(cx, expr);
    case ExprKind::Unary: return analyseUnary(cx, expr);
    case ExprKind::Binary: return analyseBinary(cx, expr);
    case ExprKind::Assign: return analyseAssignment(cx, expr);
    case ExprKind::Conditional: return analyseConditional(cx, expr);
    case ExprKind::List: return cx.fail(expr.range, MisplacedList);
    case ExprKind::SizeOf: return analyseSizeOf(cx, expr);
  }
  return cx.at(expr.range).error();
}

ir::Expr* discardValue(Context& cx, ir::Expr* value) {
  if (isHeapElement(cx, value->type)) return value->operand(0);
  return value->is(ir::ExprKind::String) ? nothing(cx, value->range) : settle(cx, value);
}

ir::Expr* charactersOf(Context& cx, ir::Expr* value) {
  if (!value->is(ir::ExprKind::String)) return value;
  ir::Builder build = cx.at(value->range);
  const llvm::StringRef text = *value->text;
  const ir::Type* type = checkedArrayType(cx, ir::intType(), text.size() + 1, value->range);
  if (type->isError()) return build.error();
  return build.constructEach(
      type, [&](unsigned index) { return build.i32(index < text.size() ? text.bytes_begin()[index] : 0); });
}

ir::Expr* nothing(Context& cx, SourceRange where) {
  ir::Expr* empty = cx.at(where).make(ir::ExprKind::Sequence, ir::voidType());
  empty->statements = cx.module.arena.make<ir::Block>();
  return empty;
}

const syntax::Expr& withoutParentheses(const syntax::Expr& expr) {
  return expr.is(ExprKind::Parentheses) ? withoutParentheses(*expr.operands[0]) : expr;
}

std::optional<int64_t> knownInteger(const ir::Expr* value) {
  if (!isArithmetic(value->type) || value->type->components() != 1 || ir::isFloat(value->type->scalar))
    return std::nullopt;
  const std::optional<ir::Constant> constant = ir::evaluate(value);
  return constant ? std::optional(constant->front().asInt()) : std::nullopt;
}

std::optional<int64_t> constantInteger(Context& cx, ir::Expr* value, llvm::StringRef what) {
  if (isError(value)) return std::nullopt;
  const std::optional<int64_t> result = knownInteger(value);
  if (!result) cx.report(value->range, NotConstant, what);
  return result;
}

std::optional<int64_t> constantInteger(Context& cx, const syntax::Expr& expr, llvm::StringRef what) {
  return constantInteger(cx, analyseExpr(cx, expr), what);
}

std::optional<uint32_t> constantUnsigned(Context& cx, const syntax::Expr& expr, llvm::StringRef what) {
  const std::optional<int64_t> value = constantInteger(cx, expr, what);
  if (!value) return std::nullopt;
  if (llvm::isUInt<32>(*value)) return static_cast<uint32_t>(*value);
  cx.report(expr.range, OutOfRange, what, *value);
  return std::nullopt;
}

}  // namespace hlsl2x::sema
