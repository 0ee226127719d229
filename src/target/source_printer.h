// What the printers of C-like languages share: statements, operators, parentheses, numbers and comments.
#pragma once

#include <string>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "lower/context.h"
#include "target/source_style.h"
#include "target/text_buffer.h"

namespace hlsl2x::target {

/// How tightly an expression binds. As a `place`, the loosest that may stand there without parentheses.
enum class Precedence : uint8_t {
  Comma,
  Assignment,  ///< Also the place of an argument or an initialiser.
  Conditional,
  LogicalOr,
  LogicalAnd,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Relational,
  Shift,
  Additive,
  Multiplicative,
  Prefix,
  Postfix,
};

/// The shortest digits that read back as the same finite value of the kind, always with a point or an exponent.
std::string floatDigits(double value, ir::ScalarKind kind);
/// Decimal, or hexadecimal for what looks like a mask. No suffix.
std::string integerDigits(ir::Scalar value, ir::ScalarKind kind);
/// The scalar of a Splat, or else the expression itself.
const ir::Expr& withoutSplat(const ir::Expr& expr);

/// A target overrides `writeExpr` for the nodes that it spells in its own way, and leaves the rest to this class.
class SourcePrinter {
 public:
  explicit SourcePrinter(lower::Context& lowered) : context(lowered), comments_(lowered.sources) {}
  virtual ~SourcePrinter() = default;

 protected:
  /// Holds parentheses open while it lives, if an expression that binds as `own` needs them at `place`.
  class Group {
   public:
    Group(TextBuffer& buffer, Precedence own, Precedence place) : buffer_(buffer), needed_(own < place) {
      if (needed_) buffer_ << '(';
    }
    Group(const Group&) = delete;
    ~Group() {
      if (needed_) buffer_ << ')';
    }

   private:
    TextBuffer& buffer_;
    bool needed_;
  };

  virtual void writeType(const ir::Type* type) = 0;
  /// A local with its qualifiers and type, but without its initialiser.
  virtual void writeLocal(const ir::Variable& variable) = 0;
  /// What stands before a loop, `if` or `switch` that has a ControlHint.
  virtual void writeHint(const ir::Stmt& stmt) = 0;

  /// Knows String, Variable, Member, Index, Swizzle, Unary, Binary, Assign, Conditional and Call as C has them, and
  /// Convert, Splat and Construct as `type(operands)`. Other kinds are an internal error.
  virtual void writeExpr(const ir::Expr& expr, Precedence place);
  /// Writes whole lines, and knows every kind; Discard is `discard;`.
  virtual void writeStatement(const ir::Stmt& stmt);
  /// Whether the operator takes a vector on one side and a scalar on the other.
  virtual bool takesScalarOperand(ir::BinaryOp op) const;
  /// `#line N "file"`
  virtual void writeLineDirective(unsigned line, llvm::StringRef file);

  /// On a new line, if the source has it on one.
  void writeOperand(const ir::Expr& expr, Precedence place);
  void writeArgument(const ir::Expr& expr) { writeOperand(expr, Precedence::Assignment); }
  /// With commas between them, and no parentheses around.
  void writeArguments(llvm::ArrayRef<ir::Expr*> arguments);
  /// The same for the elements of an array, on several lines if they are many.
  void writeElements(llvm::ArrayRef<ir::Expr*> elements);
  void writeCall(llvm::StringRef name, llvm::ArrayRef<ir::Expr*> arguments);
  /// Arithmetic with a Splat is written with its scalar, as `v * 2.0`.
  void writeBinary(ir::BinaryOp op, const ir::Expr& left, const ir::Expr& right, Precedence place);
  /// An integer Literal without its suffix, in hexadecimal if the source has it so.
  std::string digitsOf(const ir::Expr& literal) const;
  /// Digits that may start with a minus sign.
  void writeNumber(llvm::StringRef digits, llvm::StringRef suffix, Precedence place);

  /// Writes a spelling such as "clamp($0, 0.0, 1.0)" or "$0 * $1 + $2", in which
  ///
  ///     $0 to $9   an operand           $*   all operands, with commas
  ///     $s0...     withoutSplat of one  $R   the result's type
  ///     $T         operand 0's type     $S   its scalar type
  ///
  /// Parentheses follow from the operators in the pattern, so binary ones must have a space on each side.
  /// An operand that is named twice is evaluated twice.
  void writePattern(llvm::StringRef pattern, llvm::ArrayRef<ir::Expr*> operands, const ir::Type* result,
                    Precedence place);
  void writePattern(llvm::StringRef pattern, const ir::Expr& expr, Precedence place) {
    writePattern(pattern, expr.operands, expr.type, place);
  }

  /// In parentheses, with commas between them.
  void writeParameters(size_t count, llvm::function_ref<void(size_t)> writeOne, bool oneEachLine);
  /// A function's statements, with the empty lines and the comments that the source has between them.
  void writeBody(const ir::Function& function);
  void writeStatements(const ir::Block& block);
  /// `keyword (condition)`
  void writeCondition(llvm::StringRef keyword, const ir::Expr& condition);
  /// Ends a line with a semicolon, and with the comment that the source has beside the current statement.
  void endStatement();
  /// In braces. The line is left open.
  void writeBlock(const ir::Block& block);
  /// Before a line: a #line directive, if the options ask for them and counting lines would not give this place.
  void markLine(SourceRange range);
  /// The declaration's comment, on lines of its own.
  void writeComment(const ir::Annotations& annotations);
  /// A declaration of one line, which `writeLine` leaves open, with its comment beside it if short, or else above.
  void writeCommented(const ir::Annotations& annotations, llvm::function_ref<void()> writeLine);
  /// Takes the text out of `out`, minified if the options ask for that.
  std::string takeText();

  lower::Context& context;
  TextBuffer out;

 private:
  llvm::StringRef takeComment(const ir::Annotations& annotations);
  void writeComponents(const ir::Expr& swizzle);
  void writeUnary(const ir::Expr& expr, Precedence place);
  void writeDeclaration(const ir::Variable& variable);
  void writeIf(const ir::Stmt& stmt);
  void writeFor(const ir::Stmt& stmt);
  void writeSwitch(const ir::Stmt& stmt);

  CommentReader comments_;
  LineBreaks lineBreaks_;
  llvm::StringRef commentBeside_;  ///< Of the statement that is being written.
  const char* lastComment_ = nullptr;
  llvm::StringRef markedFile_;
  int64_t markedLineOffset_ = 0;  ///< A source line less the output line that stands for it.
};

}  // namespace hlsl2x::target
