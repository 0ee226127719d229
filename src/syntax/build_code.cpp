#include "syntax/literals.h"
#include "syntax/messages.h"
#include "syntax/operators.h"
#include "syntax/syntax_limits.h"
#include "syntax/tree_builder.h"

namespace hlsl2x::syntax {

Stmt* TreeBuilder::statement(StmtKind kind, const Expr* expr) {
  Stmt* stmt = arena_.make<Stmt>(kind, expr ? expr->range : SourceRange(last().location));
  stmt->expr = expr;
  return stmt;
}

void TreeBuilder::remains(const Expr* operand, DeclList* into) {
  if (!operand) return;
  Decl* decl = beginDeclaration();
  staticAssertion(decl, operand);
  into->push_back(decl);
}

Stmt* TreeBuilder::enterStatement(StmtKind kind) {
  enterScope();
  return statement(kind);
}

void TreeBuilder::endStatement(Stmt* stmt, AttributeSpan attributes, SourceRange range) {
  stmt->range = range;
  if (attributes.empty()) return;
  if (!stmt->is(StmtKind::Declaration)) {
    stmt->attributes = attributes;
    return;
  }
  Decl* decl = arena_.make<Decl>(*stmt->declaration);
  decl->attributes = attributes;
  stmt->declaration = decl;
}

Stmt* TreeBuilder::block(const StmtList& statements, SourceRange range) {
  Stmt* stmt = arena_.make<Stmt>(StmtKind::Block, range);
  stmt->statements = copy(statements);
  return stmt;
}

const Stmt* TreeBuilder::labelled(StmtList& labels, const Stmt* stmt, SourceRange range) {
  if (labels.empty()) return stmt;
  labels.push_back(stmt);
  return block(labels, range);
}

Stmt* TreeBuilder::localDeclaration(Decl* decl, SourceRange range) {
  if (decl->body) diagnostics_.report(decl->declarator.location, diag::NestedFunction);
  if (decl->body || (decl->is(DeclKind::Variables) && decl->declarators.empty())) return statement(StmtKind::Empty);
  Stmt* stmt = arena_.make<Stmt>(StmtKind::Declaration, range);
  decl->range = range;
  stmt->declaration = decl;
  return stmt;
}

void TreeBuilder::conditionVariable(Stmt* owner, const Type* type, Declarator declarator, const Expr* value,
                                    SourceRange range) {
  Decl* decl = beginDeclaration();
  declarator.initialiser = value;
  decl->type = type;
  decl->declarators = arena_.copy<Declarator>(declarator);
  decl->range = range;
  owner->declaration = decl;
}

Stmt* TreeBuilder::elseIf(Stmt* previous) {
  if (++elseIfCount_ > kMaxChain) diagnostics_.fatal(last().location, diag::ChainTooLong, "'else if' chain", kMaxChain);
  Stmt* next = statement(StmtKind::If);
  previous->otherwise = next;
  return next;
}

Expr* TreeBuilder::expression(ExprKind kind, SourceRange range, List<Expr> operands) {
  Expr* expr = arena_.make<Expr>(kind);
  expr->location = range.begin;
  expr->range = range;
  if (operands.empty()) return expr;
  expr->operands = arena_.copy(operands);
  for (const Expr* operand : operands) expr->height = std::max(expr->height, operand->height + 1);
  if (expr->height > kMaxChain) diagnostics_.fatal(range.end, diag::ChainTooLong, "chain of operators", kMaxChain);
  return expr;
}

const Expr* TreeBuilder::typed(ExprKind kind, SourceRange range, const Type* type, const Expr* operand) {
  Expr* expr = expression(kind, range, operand ? List<Expr>(operand) : List<Expr>());
  expr->type = type;
  return expr;
}

const Expr* TreeBuilder::comma(const Expr* left, SourceLocation location, const Expr* right) {
  Expr* expr = expression(ExprKind::Binary, {left->range.begin, right->range.end}, {left, right});
  expr->op = Operator::Comma;
  expr->location = location;
  return expr;
}

const Expr* TreeBuilder::complete(const PendingOperator& pending, const Expr* right) {
  const auto [op, precedence] = infixOperator(pending.token->kind);
  const SourceRange range(pending.left->range.begin, right->range.end);
  Expr* expr = pending.middle ? expression(ExprKind::Conditional, range, {pending.left, pending.middle, right})
                              : expression(precedence == kLoosestPrecedence ? ExprKind::Assign : ExprKind::Binary,
                                           range, {pending.left, right});
  expr->op = op;
  expr->location = pending.token->location;
  return expr;
}

void TreeBuilder::infix(OperatorChain& chain, const Expr* operand) {
  const uint8_t binds = std::max<uint8_t>(infixOperator(last().kind).precedence, kLoosestPrecedence + 1);
  while (!chain.empty() && infixOperator(chain.back().token->kind).precedence >= binds)
    operand = complete(chain.pop_back_val(), operand);
  chain.push_back({operand, &last(), nullptr});
}

const Expr* TreeBuilder::prefix(const Token& token, const Expr* operand) {
  const SourceRange range(token.location, operand->range.end);
  Expr* expr = expression(ExprKind::Unary, range, operand);
  switch (token.kind) {
    case TokenKind::Plus: expr->op = Operator::Plus; break;
    case TokenKind::Minus: expr->op = Operator::Negate; break;
    case TokenKind::Bang: expr->op = Operator::Not; break;
    case TokenKind::Tilde: expr->op = Operator::Complement; break;
    case TokenKind::PlusPlus: expr->op = Operator::PreIncrement; break;
    case TokenKind::MinusMinus: expr->op = Operator::PreDecrement; break;
    default:
      diagnostics_.report(token.location, diag::NotInHlsl, "pointers");
      return expression(ExprKind::Error, range);
  }
  return expr;
}

const Expr* TreeBuilder::postfix(const Expr* operand) {
  Expr* expr = expression(ExprKind::Unary, {operand->range.begin, last().location}, operand);
  expr->op = last().is(TokenKind::PlusPlus) ? Operator::PostIncrement : Operator::PostDecrement;
  expr->location = last().location;
  return expr;
}

const Expr* TreeBuilder::nameExpression(const Name& name, SourceRange range) {
  Expr* expr = expression(ExprKind::Name, range);
  expr->name = arena_.make<Name>(name);
  return expr;
}

const Expr* TreeBuilder::number() {
  Expr* expr = expression(ExprKind::Error, last().location);
  readNumber(last(), *expr, diagnostics_);
  return expr;
}

const Expr* TreeBuilder::truthValue() {
  Expr* expr = expression(ExprKind::Bool, last().location);
  expr->integer = last().is(TokenKind::True) ? 1 : 0;
  return expr;
}

const Expr* TreeBuilder::text(const WordList& literals) {
  std::string joined;
  for (const Token* literal : literals) joined += unquote(literal->spelling());
  Expr* expr = expression(ExprKind::String, {literals.front()->location, literals.back()->location});
  expr->text = arena_.make<llvm::StringRef>(arena_.save(joined));
  return expr;
}

const Expr* TreeBuilder::construction(const Name& type, const ExprList& arguments, SourceRange range) {
  Expr* expr = expression(ExprKind::Construct, range, arguments);
  expr->type = finishType(namedType(type), {}, type.range());
  return expr;
}

const Expr* TreeBuilder::member(const Expr* base, const Token& dot, const Name& name) {
  if (dot.is(TokenKind::Arrow)) diagnostics_.report(dot.location, diag::NotInHlsl, "pointers").suggest(".");
  Expr* expr = expression(ExprKind::Member, {base->range.begin, last().location}, base);
  expr->name = arena_.make<Name>(name);
  expr->location = name.last().location;
  return expr;
}

const Expr* TreeBuilder::index(const Expr* base, const Expr* index) {
  return expression(ExprKind::Index, {base->range.begin, last().location}, {base, index});
}

const Expr* TreeBuilder::call(const ExprList& operands) {
  Expr* expr = expression(ExprKind::Call, {operands[0]->range.begin, last().location}, operands);
  expr->location = operands[0]->location;
  return expr;
}

}  // namespace hlsl2x::syntax
