// Writes an expression out again, for the replacement that a message suggests.
#include <charconv>

#include "sema/expressions.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using syntax::ExprKind;

class Writer {
 public:
  void write(const syntax::Expr& expr) {
    HLSL2X_ENSURE_STACK(write(expr));
    const syntax::List<syntax::Expr> operands = expr.operands;
    switch (expr.kind) {
      case ExprKind::Integer:
      case ExprKind::Float: return writeNumber(expr);
      case ExprKind::Bool: text += expr.integer != 0 ? "true" : "false"; return;
      case ExprKind::This: text += "this"; return;
      case ExprKind::Name: return write(*expr.name);
      case ExprKind::Parentheses: return writeList("(", operands, ")");
      case ExprKind::Member: writeList("", operands, "."); return write(*expr.name);
      case ExprKind::Index: write(*operands[0]); return writeList("[", operands[1], "]");
      case ExprKind::Call: write(*operands[0]); return writeList("(", operands.drop_front(), ")");
      case ExprKind::Construct: write(*expr.type); return writeList("(", operands, ")");
      case ExprKind::Cast:
        text += '(';
        write(*expr.type);
        return writeList(")", operands, "");
      case ExprKind::Unary:
        return expr.op >= syntax::Operator::PostIncrement ? writeList("", operands, syntax::spellingOf(expr.op))
                                                          : writeList(syntax::spellingOf(expr.op), operands, "");
      case ExprKind::Binary:
        writeList("", operands[0], " ");
        text += syntax::spellingOf(expr.op);
        return writeList(" ", operands[1], "");
      case ExprKind::Conditional:
        writeList("", operands[0], " ? ");
        writeList("", operands[1], " : ");
        return write(*operands[2]);
      case ExprKind::Error:
      case ExprKind::String:
      case ExprKind::Assign:
      case ExprKind::List:
      case ExprKind::SizeOf: failed = true; return;
    }
  }

  void writeList(llvm::StringRef open, syntax::List<syntax::Expr> items, llvm::StringRef close) {
    text += open;
    llvm::ListSeparator separator;
    for (const syntax::Expr* item : items) {
      text += separator;
      write(*item);
    }
    text += close;
  }

  std::string text;
  bool failed = false;

 private:
  void write(const syntax::Name& name) {
    for (const syntax::NamePart& part : name.parts) {
      if (name.global || &part != name.parts.begin()) text += "::";
      text += part.identifier->text;
      failed |= part.hasArguments;
    }
  }

  void write(const syntax::Type& type) {
    failed |= type.kind != syntax::TypeKind::Named || !type.modifiers.empty() || !type.dimensions.empty();
    write(type.name);
  }

  void writeNumber(const syntax::Expr& number) {
    constexpr const char* kSuffixes[] = {"", "u", "l", "ul", "ll", "ull", "h", "f"};
    std::array<char, 32> digits;
    char* end = nullptr;
    if (number.is(ExprKind::Integer))
      end = std::to_chars(digits.data(), digits.data() + digits.size(), number.integer, number.decimal ? 10 : 16).ptr;
    else if (number.suffix == syntax::Suffix::Float)
      end = std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<float>(number.real)).ptr;
    else
      end = std::to_chars(digits.data(), digits.data() + digits.size(), number.real).ptr;
    const llvm::StringRef written(digits.data(), end - digits.data());
    if (number.is(ExprKind::Integer) && !number.decimal) text += "0x";
    text += written;
    if (number.is(ExprKind::Float) && written.find_first_of(".e") == llvm::StringRef::npos) text += ".0";
    text += kSuffixes[static_cast<size_t>(number.suffix)];
    failed |= number.is(ExprKind::Float) && !std::isfinite(number.real);
  }
};

}  // namespace

std::string spellAsCall(llvm::StringRef function, syntax::List<syntax::Expr> arguments) {
  llvm::SmallVector<const syntax::Expr*, 3> bare;
  for (const syntax::Expr* argument : arguments) {
    const syntax::Expr& inner = withoutParentheses(*argument);
    if (inner.is(ExprKind::Binary) && inner.op == syntax::Operator::Comma) return "";
    bare.push_back(&inner);
  }
  Writer writer;
  writer.text = function;
  writer.writeList("(", bare, ")");
  return writer.failed ? "" : writer.text;
}

}  // namespace hlsl2x::sema
