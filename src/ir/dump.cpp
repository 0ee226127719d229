#include "ir/dump.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include "support/platform/stack.h"

namespace hlsl2x::ir {
namespace {

constexpr const char* kExprNames[] = {"error",   "absent",    "literal", "string", "zero",      "variable",
                                      "member",  "bits",      "index",   "texel",  "contents",  "swizzle",
                                      "swizzle", "unary",     "binary",  "assign", "?:",        "convert",
                                      "splat",   "construct", "flatten", "call",   "intrinsic", "sequence"};
constexpr const char* kUnaryNames[] = {"-", "!", "~", "pre++", "pre--", "post++", "post--"};
constexpr const char* kBinaryNames[] = {"",  "+", "-",  "*", "/",  "%",  "<<", ">>", "&",  "|",
                                        "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||", ","};
constexpr const char* kStmtNames[] = {"block",    "",       "",      "if",       "for",    "while",
                                      "do-while", "switch", "break", "continue", "return", "discard"};
constexpr const char* kStorageNames[] = {"",
                                         "",
                                         "static ",
                                         "groupshared ",
                                         "resource ",
                                         "constant-id ",
                                         "input ",
                                         "output ",
                                         "task-payload ",
                                         "ray-payload ",
                                         "incoming-ray-payload ",
                                         "callable-data ",
                                         "incoming-callable-data ",
                                         "hit-attribute ",
                                         "hit-object-attribute "};
constexpr const char* kDirectionNames[] = {"", "out ", "inout ", "reference "};
constexpr const char* kIntrinsicNames[] = {
#define INTRINSIC(id, ...) #id,
#define OPERATION(id, ...) #id,
#include "ir/intrinsics.def"
};

template <typename Enum, size_t Count>
const char* lookUp(const char* const (&names)[Count], Enum value) {
  return names[static_cast<size_t>(value)];
}

class Dumper {
 public:
  explicit Dumper(std::string& text) : out_(text) {}

  void write(const Module& module) {
    for (const Variable* global : module.globals) {
      write(*global);
      out_ << '\n';
    }
    const llvm::DenseSet<const Variable*> globals(module.globals.begin(), module.globals.end());
    for (const Variable* resource : module.resources)
      if (resource->binding->used && !globals.contains(resource)) out_ << "also used " << resource->name << '\n';
    for (const Function* function : module.functions) {
      out_ << '\n' << describe(function->result) << ' ' << function->name << '(';
      llvm::interleaveComma(function->parameters, out_, [&](const Variable* parameter) { write(*parameter); });
      out_ << ')';
      write(function->body);
      out_ << '\n';
    }
  }

  void write(const Expr* expr) {
    HLSL2X_ENSURE_STACK(write(expr));
    if (expr->is(ExprKind::Literal)) return write(expr->value, expr->type);
    if (expr->is(ExprKind::Variable)) return name(*expr->variable);
    if (expr->is(ExprKind::Absent)) {
      out_ << '_';
      return;
    }
    out_ << '(';
    head(expr);
    out_ << ':' << describe(expr->type);
    if (expr->is(ExprKind::Sequence)) write(*expr->statements);
    for (const Expr* operand : expr->operands) {
      out_ << ' ';
      write(operand);
    }
    out_ << ')';
  }

 private:
  void head(const Expr* expr) {
    switch (expr->kind) {
      case ExprKind::String: (out_ << '"').write_escaped(*expr->text) << '"'; break;
      case ExprKind::Member: {
        const Field& field = expr->operand(0)->type->record->fields[expr->field];
        out_ << '.' << field.name << (field.packed ? " packed" : "");
        break;
      }
      case ExprKind::BitField: out_ << "bits " << +expr->bits.offset << '+' << +expr->bits.width; break;
      case ExprKind::Swizzle:
      case ExprKind::MatrixSwizzle:
        out_ << '.';
        for (const uint8_t component : llvm::ArrayRef(expr->components).take_front(expr->type->components())) {
          if (expr->is(ExprKind::Swizzle))
            out_ << "xyzw"[component];
          else
            out_ << "_m" << component / 4 << component % 4;
        }
        break;
      case ExprKind::Unary: out_ << lookUp(kUnaryNames, expr->unary); break;
      case ExprKind::Binary: out_ << lookUp(kBinaryNames, expr->binary); break;
      case ExprKind::Assign: out_ << lookUp(kBinaryNames, expr->binary) << '='; break;
      case ExprKind::Call: out_ << "call " << expr->function->name; break;
      case ExprKind::Intrinsic: out_ << lookUp(kIntrinsicNames, expr->intrinsic); break;
      default: out_ << lookUp(kExprNames, expr->kind);
    }
  }

  void write(Scalar value, const Type* type) {
    if (isFloat(type->scalar))
      out_ << llvm::format("%.9g", value.asFloat());
    else if (isSigned(type->scalar))
      out_ << value.asInt();
    else
      out_ << value.bits;
    out_ << ':' << describe(type);
  }

  void name(const Variable& variable) {
    out_ << variable.name;
    if (variable.generated) out_ << '#' << variable.id;
  }

  void write(const Variable& variable) {
    out_ << lookUp(kStorageNames, variable.storage) << lookUp(kDirectionNames, variable.direction)
         << (variable.isConst ? "const " : "") << (variable.annotations->precise ? "precise " : "")
         << (variable.type->withoutArrays()->object.depth ? "depth " : "") << describe(variable.type) << ' ';
    name(variable);
    if (!variable.annotations->semantic.empty()) out_ << " : " << variable.annotations->semantic;
    if (variable.binding != nullptr) write(*variable.binding);
    optional(" = ", variable.initialiser);
  }

  void write(const Binding& binding) {
    if (binding.registerClass != 0) out_ << " : " << binding.registerClass << binding.registerNumber;
    if (binding.space != 0) out_ << " space" << binding.space;
    if (binding.hasSlot) out_ << " at " << binding.slot.set << '.' << binding.slot.binding;
  }

  void optional(llvm::StringRef before, const Expr* expr) {
    if (expr == nullptr) return;
    out_ << before;
    write(expr);
  }

  void newLine() { (out_ << '\n').indent(2 * std::min(depth_, kMaxIndentation)); }

  void write(const Block& block, llvm::StringRef label = "") {
    HLSL2X_ENSURE_STACK(write(block, label));
    if (block.empty()) return;
    if (!label.empty()) {
      newLine();
      out_ << label;
    }
    ++depth_;
    for (const Stmt* stmt : block) write(*stmt);
    --depth_;
  }

  void write(const Stmt& stmt) {
    newLine();
    out_ << lookUp(kStmtNames, stmt.kind);
    if (stmt.variable != nullptr) write(*stmt.variable);
    optional(stmt.is(StmtKind::Expr) ? "" : " ", stmt.expr);
    optional(" step ", stmt.step);
    write(stmt.setup, "setup");
    write(stmt.body, stmt.setup.empty() ? "" : "body");
    write(stmt.otherwise, "else");
    for (const SwitchCase& branch : stmt.cases) {
      newLine();
      out_ << (branch.isDefault ? "default" : "case");
      for (const Scalar label : branch.labels) out_ << ' ' << label.asInt();
      write(branch.body);
    }
  }

  static constexpr unsigned kMaxIndentation = 40;

  llvm::raw_string_ostream out_;
  unsigned depth_ = 0;
};

}  // namespace

std::string dump(const Module& module) {
  std::string text;
  Dumper(text).write(module);
  return text;
}

std::string dump(const Expr* expr) {
  std::string text;
  Dumper(text).write(expr);
  return text;
}

}  // namespace hlsl2x::ir
