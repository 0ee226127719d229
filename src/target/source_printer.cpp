#include "target/source_printer.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"
#include "support/source_manager.h"

namespace hlsl2x::target {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::ExprKind;
using ir::Stmt;
using ir::StmtKind;

struct Operator {
  llvm::StringLiteral token;
  Precedence precedence;
};

/// In the order of BinaryOp, then the halves of `?:`, which only patterns name.
constexpr Operator kOperators[] = {
    {"=", Precedence::Assignment},     {"+", Precedence::Additive},       {"-", Precedence::Additive},
    {"*", Precedence::Multiplicative}, {"/", Precedence::Multiplicative}, {"%", Precedence::Multiplicative},
    {"<<", Precedence::Shift},         {">>", Precedence::Shift},         {"&", Precedence::BitAnd},
    {"|", Precedence::BitOr},          {"^", Precedence::BitXor},         {"<", Precedence::Relational},
    {"<=", Precedence::Relational},    {">", Precedence::Relational},     {">=", Precedence::Relational},
    {"==", Precedence::Equality},      {"!=", Precedence::Equality},      {"&&", Precedence::LogicalAnd},
    {"||", Precedence::LogicalOr},     {",", Precedence::Comma},          {"?", Precedence::Conditional},
    {":", Precedence::Conditional}};

const Operator& operatorOf(BinaryOp op) { return kOperators[static_cast<unsigned>(op)]; }

/// What may stand bare beside an operator: what the grammar allows, less the mixtures that readers misjudge and
/// compilers warn of, such as `a & b | c` and `a || b && c`.
Precedence placeBeside(Precedence op, bool onTheRight) {
  switch (op) {
    case Precedence::Comma:
    case Precedence::Assignment: return Precedence::Assignment;
    case Precedence::Conditional: return onTheRight ? Precedence::Conditional : Precedence::LogicalOr;
    case Precedence::LogicalOr:
    case Precedence::LogicalAnd: return Precedence::Equality;
    case Precedence::Equality:
    case Precedence::Relational: return Precedence::Additive;
    case Precedence::Additive: return onTheRight ? Precedence::Multiplicative : op;
    case Precedence::Multiplicative: return onTheRight ? Precedence::Prefix : op;
    default: return Precedence::Prefix;
  }
}

const Operator* findOperator(llvm::StringRef token) {
  const Operator* found = llvm::find_if(kOperators, [&](const Operator& op) { return op.token == token; });
  return found == std::end(kOperators) || token == "," ? nullptr : found;
}

/// The loosest operator that is outside all of a pattern's brackets.
Precedence precedenceOf(llvm::StringRef pattern) {
  Precedence loosest = llvm::StringRef("-!~&*").contains(pattern.front()) ? Precedence::Prefix : Precedence::Postfix;
  int depth = 0;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '(' || pattern[i] == '[' || pattern[i] == '{') ++depth;
    if (pattern[i] == ')' || pattern[i] == ']' || pattern[i] == '}') --depth;
    if (depth != 0 || pattern[i] != ' ') continue;
    if (const Operator* op = findOperator(pattern.drop_front(i + 1).split(' ').first))
      loosest = std::min(loosest, op->precedence);
  }
  return loosest;
}

/// The place of an operand that stands between two parts of a pattern.
Precedence placeBetween(llvm::StringRef before, llvm::StringRef after) {
  if (after.starts_with(".") || after.starts_with("[") || after.starts_with("->")) return Precedence::Postfix;
  if (!before.empty() && llvm::StringRef("-!~&*").contains(before.back())) return Precedence::Postfix;
  Precedence place = Precedence::Assignment;
  if (const Operator* op = before.consume_back(" ") ? findOperator(before.rsplit(' ').second) : nullptr)
    place = placeBeside(op->precedence, true);
  if (const Operator* op = after.consume_front(" ") ? findOperator(after.split(' ').first) : nullptr)
    place = std::max(place, placeBeside(op->precedence, false));
  return place;
}

bool declaresVariables(const ir::Block& block) {
  return llvm::any_of(block, [](const Stmt* stmt) { return stmt->is(StmtKind::Declare); });
}

bool onlyDeclares(const ir::Block& block) {
  HLSL2X_ENSURE_STACK(onlyDeclares(block));
  return llvm::all_of(block, [](const Stmt* stmt) {
    return stmt->is(StmtKind::Declare) || (stmt->is(StmtKind::Block) && onlyDeclares(stmt->body));
  });
}

bool isOneLine(const Stmt& stmt) {
  return !stmt.isLoop() && !stmt.is(StmtKind::Block) && !stmt.is(StmtKind::If) && !stmt.is(StmtKind::Switch);
}

/// From the start of a simple statement to the end of what it computes, which a declaration's own range leaves out.
SourceRange rangeOfValue(const Stmt& stmt) {
  const Expr* value = stmt.is(StmtKind::Declare) ? stmt.variable->initialiser : stmt.expr;
  return value && isOneLine(stmt) ? SourceRange(stmt.range.begin, value->range.end) : SourceRange();
}

/// A half is printed with the fewest digits that still round to it.
double shortestDecimalOfHalf(double value) {
  for (int digits = 1;; ++digits) {
    char text[32];
    const char* end = std::to_chars(text, std::end(text), value, std::chars_format::general, digits).ptr;
    double decimal = 0;
    llvm::StringRef(text, end - text).getAsDouble(decimal);
    if (ir::convertScalar(ir::Scalar::ofFloat(decimal), ir::ScalarKind::Double, ir::ScalarKind::Half).asFloat() ==
        value)
      return std::trunc(value) == value ? value : decimal;
  }
}

}  // namespace

std::string floatDigits(double value, ir::ScalarKind kind) {
  if (kind == ir::ScalarKind::Half) value = shortestDecimalOfHalf(value);
  const double magnitude = std::abs(value);
  const bool moderate = magnitude == 0 || (magnitude >= 0.9e-4 && magnitude < 1e10);
  const std::chars_format format = moderate ? std::chars_format::fixed : std::chars_format::scientific;
  char text[40];
  char* end = kind == ir::ScalarKind::Float ? std::to_chars(text, std::end(text), static_cast<float>(value), format).ptr
                                            : std::to_chars(text, std::end(text), value, format).ptr;
  std::string digits(text, end);
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  if (const size_t padded = digits.find("e-0"); padded != std::string::npos) digits.erase(padded + 2, 1);
  return digits;
}

std::string integerDigits(ir::Scalar value, ir::ScalarKind kind) {
  if (ir::isSigned(kind) && value.asInt() < 0) return std::to_string(value.asInt());
  const bool isMask = value.bits >= 0xFFF && llvm::isShiftedMask_64(value.bits) && std::popcount(value.bits) >= 8;
  const bool isLarge = value.bits >= 0x1000000 && value.bits % 1000 != 0;
  if (!isMask && !isLarge) return std::to_string(value.bits);
  const std::string digits = llvm::utohexstr(value.bits);
  return (digits.size() == 7 ? "0x0" : "0x") + digits;
}

const Expr& withoutSplat(const Expr& expr) { return expr.is(ExprKind::Splat) ? *expr.operand(0) : expr; }

void SourcePrinter::writeExpr(const Expr& expr, Precedence place) {
  HLSL2X_ENSURE_STACK(SourcePrinter::writeExpr(expr, place));
  switch (expr.kind) {
    case ExprKind::String: return out.quoted(*expr.text);
    case ExprKind::Variable: out << expr.variable->name; return;
    case ExprKind::Member:
      writeExpr(*expr.operand(0), Precedence::Postfix);
      out << '.' << expr.operand(0)->type->record->fields[expr.field].name;
      return;
    case ExprKind::Index: return writePattern("$0[$1]", expr, place);
    case ExprKind::Swizzle: writeExpr(*expr.operand(0), Precedence::Postfix); return writeComponents(expr);
    case ExprKind::Unary: return writeUnary(expr, place);
    case ExprKind::Binary: return writeBinary(expr.binary, *expr.operand(0), *expr.operand(1), place);
    case ExprKind::Assign: {
      const Group group(out, Precedence::Assignment, place);
      const bool compound = expr.binary != BinaryOp::None;
      writeExpr(*expr.operand(0), Precedence::Prefix);
      out << ' ' << operatorOf(expr.binary).token << (compound ? "= " : " ");
      return writeArgument(takesScalarOperand(expr.binary) ? withoutSplat(*expr.operand(1)) : *expr.operand(1));
    }
    case ExprKind::Conditional: return writePattern("$0 ? $1 : $2", expr, place);
    case ExprKind::Convert:
    case ExprKind::Splat:
    case ExprKind::Construct: writeType(expr.type); return writeCall("", expr.operands);
    case ExprKind::Call: return writeCall(expr.function->name, expr.operands);
    case ExprKind::Error:
    case ExprKind::Absent:
    case ExprKind::Literal:
    case ExprKind::Zero:
    case ExprKind::BitField:
    case ExprKind::Texel:
    case ExprKind::Contents:
    case ExprKind::MatrixSwizzle:
    case ExprKind::Flatten:
    case ExprKind::Intrinsic:
    case ExprKind::Sequence: break;
  }
  internalError("no spelling for an expression of kind " + llvm::Twine(static_cast<unsigned>(expr.kind)));
}

void SourcePrinter::writeComponents(const Expr& swizzle) {
  const char* letters = isColourSwizzle(swizzle, context.sources) ? "rgba" : "xyzw";
  char text[5] = ".";
  for (unsigned i = 0; i < swizzle.type->columns; ++i) text[i + 1] = letters[swizzle.components[i]];
  out << llvm::StringRef(text, swizzle.type->columns + 1);
}

std::string SourcePrinter::digitsOf(const Expr& literal) const {
  const llvm::StringRef written = hexadecimalDigits(literal, context.sources);
  return written.empty() ? integerDigits(literal.value, literal.type->scalar) : written.str();
}

void SourcePrinter::writeUnary(const Expr& expr, Precedence place) {
  static constexpr llvm::StringLiteral kTokens[] = {"-", "!", "~", "++", "--", "++", "--"};
  const llvm::StringRef token = kTokens[static_cast<unsigned>(expr.unary)];
  const bool postfix = ir::isPostfix(&expr);
  const Group group(out, postfix ? Precedence::Postfix : Precedence::Prefix, place);
  if (!postfix) out << token;
  // After a minus, another prefix could read as a decrement.
  writeExpr(*expr.operand(0), postfix || token.starts_with("-") ? Precedence::Postfix : Precedence::Prefix);
  if (postfix) out << token;
}

bool SourcePrinter::takesScalarOperand(BinaryOp op) const {
  return ir::isArithmetic(op) || ir::isShift(op) || ir::isBitwise(op);
}

void SourcePrinter::writeBinary(BinaryOp op, const Expr& left, const Expr& right, Precedence place) {
  const auto& [token, precedence] = operatorOf(op);
  const Group group(out, precedence, place);
  const bool isShift = precedence == Precedence::Shift;
  const bool scalarRight = takesScalarOperand(op) && right.is(ExprKind::Splat);
  const bool scalarLeft = takesScalarOperand(op) && !scalarRight && !isShift;
  const bool chains = left.is(op) && !ir::isComparison(op) && !isShift;
  writeExpr(scalarLeft ? withoutSplat(left) : left, chains ? precedence : placeBeside(precedence, false));
  out << (op == BinaryOp::Comma ? "" : " ") << token << ' ';
  writeOperand(scalarRight ? withoutSplat(right) : right, placeBeside(precedence, true));
}

void SourcePrinter::writeOperand(const Expr& expr, Precedence place) {
  if (lineBreaks_.remain() && lineBreaks_.advanceTo(expr)) out.continueLine();
  writeExpr(expr, place);
}

void SourcePrinter::writeArguments(llvm::ArrayRef<Expr*> arguments) {
  llvm::interleave(arguments, [&](const Expr* argument) { writeArgument(*argument); }, [&] { out << ", "; });
}

void SourcePrinter::writeElements(llvm::ArrayRef<Expr*> elements) {
  constexpr uint64_t kScalarsOnLine = 8;
  const uint64_t scalars = elements.empty() ? 0 : ir::leafCount(elements[0]->type);
  if (elements.size() * scalars <= kScalarsOnLine) return writeArguments(elements);
  const uint64_t onLine = scalars <= 2 ? kScalarsOnLine / scalars : 1;
  const llvm::SaveAndRestore ownLines(lineBreaks_, LineBreaks());
  out.indent();
  while (!elements.empty()) {
    out.endLine();
    writeArguments(elements.take_front(onLine));
    elements = elements.drop_front(std::min<size_t>(onLine, elements.size()));
    if (!elements.empty()) out << ',';
  }
  out.outdent();
}

void SourcePrinter::writeCall(llvm::StringRef name, llvm::ArrayRef<Expr*> arguments) {
  out << name << '(';
  writeArguments(arguments);
  out << ')';
}

void SourcePrinter::writeNumber(llvm::StringRef digits, llvm::StringRef suffix, Precedence place) {
  const Group group(out, digits.starts_with("-") ? Precedence::Prefix : Precedence::Postfix, place);
  out << digits << suffix;
}

void SourcePrinter::writePattern(llvm::StringRef pattern, llvm::ArrayRef<Expr*> operands, const ir::Type* result,
                                 Precedence place) {
  if (pattern == "$0") return writeExpr(*operands[0], place);
  const Group group(out, precedenceOf(pattern), place);
  llvm::StringRef rest = pattern;
  for (size_t dollar = rest.find('$'); dollar != llvm::StringRef::npos; dollar = rest.find('$')) {
    out << rest.take_front(dollar);
    const llvm::StringRef before = pattern.drop_back(rest.size() - dollar);
    rest = rest.drop_front(dollar + 1);
    const bool scalar = rest.consume_front("s");
    const char code = rest.front();
    rest = rest.drop_front();
    switch (code) {
      case '*': writeArguments(operands); break;
      case 'R': writeType(result); break;
      case 'T': writeType(operands[0]->type); break;
      case 'S': writeType(ir::scalarType(operands[0]->type->scalar)); break;
      default: {
        const Expr& operand = *operands[code - '0'];
        writeOperand(scalar ? withoutSplat(operand) : operand, placeBetween(before, rest));
      }
    }
  }
  out << rest;
}

void SourcePrinter::writeStatement(const Stmt& stmt) {
  markLine(stmt.range);
  if (stmt.hint != ir::ControlHint::None) writeHint(stmt);
  lineBreaks_ = LineBreaks(rangeOfValue(stmt), context.sources);
  switch (stmt.kind) {
    case StmtKind::Block: writeBlock(stmt.body); return out.endLine();
    case StmtKind::If: writeIf(stmt); return out.endLine();
    case StmtKind::For: writeFor(stmt); return out.endLine();
    case StmtKind::Switch: writeSwitch(stmt); return out.endLine();
    case StmtKind::While:
      writeCondition("while", *stmt.expr);
      writeBlock(stmt.body);
      return out.endLine();
    case StmtKind::DoWhile:
      out << "do";
      writeBlock(stmt.body);
      writeCondition(" while", *stmt.expr);
      break;
    case StmtKind::Expr: writeExpr(*stmt.expr, Precedence::Comma); break;
    case StmtKind::Declare: writeDeclaration(*stmt.variable); break;
    case StmtKind::Break: out << "break"; break;
    case StmtKind::Continue: out << "continue"; break;
    case StmtKind::Discard: out << "discard"; break;
    case StmtKind::Return:
      out << (stmt.expr ? "return " : "return");
      if (stmt.expr) writeExpr(*stmt.expr, Precedence::Comma);
      break;
  }
  endStatement();
}

void SourcePrinter::endStatement() {
  out << ';';
  if (commentBeside_.empty()) return out.endLine();
  out.comment(std::exchange(commentBeside_, {}));
}

void SourcePrinter::writeStatements(const ir::Block& block) {
  HLSL2X_ENSURE_STACK(writeStatements(block));
  for (size_t index = 0; index < block.size(); ++index) {
    const Stmt& stmt = *block[index];
    const Preamble preamble = comments_.advanceTo(stmt);
    if (preamble.blankLine) out.blankLine();
    if (!preamble.comment.empty()) out.comment(preamble.comment);
    const Stmt* next = index + 1 < block.size() ? block[index + 1] : nullptr;
    commentBeside_ = isOneLine(stmt) ? comments_.takeCommentAfter(stmt, next) : "";
    writeStatement(stmt);
  }
  commentBeside_ = {};
}

void SourcePrinter::writeParameters(size_t count, llvm::function_ref<void(size_t)> writeOne, bool oneEachLine) {
  out << '(';
  for (size_t i = 0; i < count; ++i) {
    if (i != 0) out << ", ";
    if (oneEachLine) out.continueLine();
    writeOne(i);
  }
  out << ')';
}

void SourcePrinter::writeBody(const ir::Function& function) {
  comments_.start(function);
  writeStatements(function.body);
}

void SourcePrinter::writeBlock(const ir::Block& block) {
  out.openBlock();
  writeStatements(block);
  out.closeBlock();
}

void SourcePrinter::writeDeclaration(const ir::Variable& variable) {
  writeLocal(variable);
  if (!variable.initialiser) return;
  out << " = ";
  writeArgument(*variable.initialiser);
}

void SourcePrinter::writeCondition(llvm::StringRef keyword, const Expr& condition) {
  lineBreaks_ = LineBreaks(condition.range, context.sources);
  out << keyword << " (";
  writeExpr(condition, Precedence::Conditional);
  out << ')';
}

void SourcePrinter::writeIf(const Stmt& stmt) {
  for (const Stmt* link = &stmt;; link = link->otherwise.front()) {
    writeCondition(link == &stmt ? "if" : " if", *link->expr);
    writeBlock(link->body);
    if (link->otherwise.empty()) return;
    out << " else";
    if (!ir::elseIf(*link)) return writeBlock(link->otherwise);
  }
}

void SourcePrinter::writeFor(const Stmt& stmt) {
  out << "for (";
  for (const Stmt* setup : stmt.setup) {
    if (setup->is(StmtKind::Expr)) {
      writeExpr(*setup->expr, Precedence::Comma);
    } else if (setup == stmt.setup.front()) {
      // The others would share its `const`.
      ir::Variable plain = *setup->variable;
      plain.isConst = false;
      writeDeclaration(stmt.setup.size() > 1 && setup->variable->isConst ? plain : *setup->variable);
    } else {
      out << ", " << setup->variable->name << (setup->variable->initialiser ? " = " : "");
      if (setup->variable->initialiser) writeArgument(*setup->variable->initialiser);
    }
  }
  out << (stmt.expr ? "; " : ";");
  if (stmt.expr) writeExpr(*stmt.expr, Precedence::Conditional);
  out << (stmt.step ? "; " : ";");
  if (stmt.step) writeExpr(*stmt.step, Precedence::Comma);
  out << ')';
  writeBlock(stmt.body);
}

void SourcePrinter::writeSwitch(const Stmt& stmt) {
  writeCondition("switch", *stmt.expr);
  out.openBlock();
  for (const ir::SwitchCase& branch : stmt.cases) {
    Expr label{.kind = ExprKind::Literal, .type = stmt.expr->type};
    for (const ir::Scalar& value : branch.labels) {
      if (&value != &branch.labels.front()) out.endLine();
      label.value = value;
      out << "case ";
      writeArgument(label);
      out << ':';
    }
    if (branch.isDefault && !branch.labels.empty()) out.endLine();
    if (branch.isDefault) out << "default:";

    const bool needsBraces = declaresVariables(branch.body);
    if (needsBraces) writeBlock(branch.body);
    out.endLine();
    out.indent();
    if (!needsBraces) writeStatements(branch.body);
    // The last label must be followed by a statement, and glslang counts neither braces nor all declarations.
    if (&branch == &stmt.cases.back() && onlyDeclares(branch.body)) {
      out << "break;";
      out.endLine();
    }
    out.outdent();
  }
  out.closeBlock();
}

void SourcePrinter::writeLineDirective(unsigned line, llvm::StringRef file) {
  TextBuffer directive;
  directive << "#line " << line << ' ';
  directive.quoted(file);
  out.directive(directive.take());
}

void SourcePrinter::markLine(SourceRange range) {
  if (!context.options.text.lineDirectives || context.options.text.minify || !range.begin) return;
  const Position place = context.sources.positionOf(range.begin);
  const auto offset = [&] { return int64_t{place.line} - out.lineCount(); };
  if (place.file == markedFile_ && offset() == markedLineOffset_) return;
  writeLineDirective(place.line, place.file);
  markedFile_ = place.file;
  markedLineOffset_ = offset();
}

// The declarators of `float a, b;` share one comment.
llvm::StringRef SourcePrinter::takeComment(const ir::Annotations& annotations) {
  const llvm::StringRef comment = annotations.comment;
  return std::exchange(lastComment_, comment.data()) == comment.data() ? "" : comment.trim();
}

void SourcePrinter::writeComment(const ir::Annotations& annotations) {
  if (const llvm::StringRef comment = takeComment(annotations); !comment.empty()) out.comment(comment);
}

void SourcePrinter::writeCommented(const ir::Annotations& annotations, llvm::function_ref<void()> writeLine) {
  constexpr size_t kLongestBeside = 60;
  const llvm::StringRef comment = takeComment(annotations);
  const bool beside = !comment.empty() && comment.size() <= kLongestBeside && !comment.contains('\n');
  if (!beside && !comment.empty()) out.comment(comment);
  writeLine();
  if (beside)
    out.comment(comment);
  else
    out.endLine();
}

std::string SourcePrinter::takeText() {
  return context.options.text.minify ? withoutWhiteSpace(out.take()) : out.take();
}

}  // namespace hlsl2x::target
