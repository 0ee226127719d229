#include "lower/finish/assign_names.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;
using llvm::StringRef;
using NamePredicate = llvm::function_ref<bool(StringRef)>;

constexpr size_t kMaxNameLength = 240;

constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> kOperatorWords[] = {
    {"[]", "Index"},    {"()", "Call"},      {"<<", "ShiftLeft"},    {">>", "ShiftRight"}, {"==", "Equal"},
    {"!=", "NotEqual"}, {"<=", "LessEqual"}, {">=", "GreaterEqual"}, {"&&", "And"},        {"||", "Or"},
    {"+", "Plus"},      {"-", "Minus"},      {"*", "Times"},         {"/", "Divide"},      {"%", "Remainder"},
    {"&", "BitAnd"},    {"|", "BitOr"},      {"^", "BitXor"},        {"~", "BitNot"},      {"!", "Not"},
    {"<", "Less"},      {">", "Greater"},    {",", "Comma"},         {"=", "Assign"}};

bool isIdentifier(StringRef name) {
  return !name.empty() && name.size() <= kMaxNameLength && !llvm::isDigit(name[0]) && !name.contains("__") &&
         llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

/// `Pair<int>::operator+` gives `Pair_int_operatorPlus`. GLSL and C++ both reserve two underscores in a row.
std::string toIdentifier(StringRef name) {
  std::string result;
  for (name = name.take_front(kMaxNameLength); !name.empty();) {
    const auto* word = StringRef(result).ends_with("operator")
                           ? llvm::find_if(kOperatorWords, [&](const auto& row) { return name.starts_with(row.first); })
                           : std::end(kOperatorWords);
    if (word != std::end(kOperatorWords))
      result += word->second;
    else if (llvm::isAlnum(name[0]))
      result += name[0];
    else if (!result.empty() && result.back() != '_')
      result += '_';
    name = name.drop_front(word != std::end(kOperatorWords) ? word->first.size() : 1);
  }
  result = StringRef(result).rtrim('_').str();
  return result.empty() || llvm::isDigit(result[0]) ? "unnamed" + result : result;
}

class Namer {
 public:
  Namer(Module& module, NamePredicate isReserved, bool hasOverloads)
      : module_(module), isReserved_(isReserved), hasOverloads_(hasOverloads) {}

  void run(bool blockMembersAreGlobal) {
    const std::vector<Struct*> structs = usedStructs(module_);
    nameGlobals(structs, blockMembersAreGlobal);
    for (Struct* record : structs)
      if (!blocks_.contains(record)) nameFields(*record);
    for (Function* function : module_.functions) nameLocals(*function);
  }

 private:
  /// The name itself, or the nearest to it that is free.
  StringRef choose(StringRef wanted, NamePredicate isTaken) {
    if (isIdentifier(wanted) && !isTaken(wanted) && !isReserved_(wanted)) return wanted;
    std::string base = wanted == "this" ? "self" : isIdentifier(wanted) ? wanted.str() : toIdentifier(wanted);
    // A suffix does not help where the prefix is reserved, as `gl_` is.
    if (isReserved_(StringRef(base).rtrim('_').str() + "_2")) base = "user_" + toIdentifier(base);
    std::string candidate = isReserved_(base) && !base.ends_with('_') ? base + "_" : base;
    if (isTaken(candidate) || isReserved_(candidate)) {
      unsigned& suffix = suffixes_[base];
      do {
        suffix = std::max(suffix + 1, 2U);
        candidate = StringRef(base).rtrim('_').str() + "_" + std::to_string(suffix);
      } while (isTaken(candidate) || isReserved_(candidate));
    }
    return module_.arena.save(candidate);
  }

  void claimGlobal(StringRef& name) {
    name = choose(name, [&](StringRef candidate) { return globals_.contains(candidate); });
    globals_.insert(name);
  }

  static Struct* blockOf(const Variable& global) {
    const bool isBlock = global.binding != nullptr &&
                         (global.binding->role == ResourceRole::Block || global.binding->role == ResourceRole::Globals);
    return isBlock ? global.type->withoutArrays()->element->record : nullptr;
  }

  void nameGlobals(llvm::ArrayRef<Struct*> structs, bool blockMembersAreGlobal) {
    llvm::DenseSet<const Function*> wrappers;
    for (const EntryPoint* entry : module_.entryPoints) {
      wrappers.insert(entry->function);
      globals_.insert(entry->function->name);
    }
    const auto isDeclared = [](const Variable* global) { return !global->generated && !isInterface(global->storage); };
    for (Variable* global : module_.globals) {
      Struct* block = blockMembersAreGlobal ? blockOf(*global) : nullptr;
      if (block != nullptr && blocks_.insert(block).second)
        for (Field& field : block->fields) claimGlobal(field.name);
    }
    for (Variable* global : module_.globals)
      if (isDeclared(global)) claimGlobal(global->name);
    for (Struct* record : structs) {
      if (globals_.contains(record->name) || globals_.contains(toIdentifier(record->name)))
        record->name = module_.arena.save(record->name + "_t");
      claimGlobal(record->name);
      types_.insert(record->name);
    }
    for (Function* function : module_.functions)
      if (!wrappers.contains(function)) nameFunction(*function);
    for (Variable* global : module_.globals)
      if (!isDeclared(global)) claimGlobal(global->name);
  }

  /// Overloads keep one name as long as their parameters tell them apart.
  void nameFunction(Function& function) {
    std::string signature = function.name.str();
    for (const Variable* parameter : function.parameters) signature += "," + describe(parameter->type);
    const bool distinct = signatures_.insert(signature).second;
    const auto [family, isFirst] = overloads_.try_emplace(function.name);
    if (hasOverloads_ && distinct && !isFirst) {
      function.name = family->second;
      return;
    }
    // The target's entry point takes the name of the user's `main`.
    if (function.name == "main") function.name = "hlsl_main";
    claimGlobal(function.name);
    if (isFirst) family->second = function.name;
  }

  void nameFields(Struct& record) {
    llvm::DenseSet<StringRef> taken;
    suffixes_.clear();
    // In C++, a field would hide the type from the fields after it.
    for (const Field& field : record.fields)
      if (const Struct* inner = field.type->withoutArrays()->record) taken.insert(inner->name);
    for (Field& field : record.fields) {
      field.name = choose(field.name, [&](StringRef candidate) { return taken.contains(candidate); });
      taken.insert(field.name);
    }
  }

  void nameLocals(Function& function) {
    suffixes_.clear();
    visible_.clear();
    sourceLocals_.clear();
    forEachExpr(function.body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Call)) visible_.insert(expr->function->name);
      if (expr->is(ExprKind::Variable) && expr->variable->isGlobal()) visible_.insert(expr->variable->name);
      const Struct* record = expr->is(ExprKind::Member) ? expr->operand(0)->type->record : nullptr;
      if (blocks_.contains(record)) visible_.insert(record->fields[expr->field].name);
    });
    forEachOuterStmt(function.body, [&](Stmt& stmt) {
      if (stmt.variable != nullptr && !stmt.variable->generated) sourceLocals_.insert(stmt.variable->name);
    });
    for (const Variable* parameter : function.parameters)
      if (!parameter->generated) sourceLocals_.insert(parameter->name);
    for (Variable* parameter : function.parameters) claimLocal(*parameter);
    nameLocals(function.body);
    scope_.clear();
  }

  void claimLocal(Variable& local) {
    const StringRef wanted = local.name;
    local.name = choose(wanted, [&](StringRef candidate) {
      const bool yields = local.generated || candidate != wanted;
      return visible_.contains(candidate) || types_.contains(candidate) ||
             (yields && sourceLocals_.contains(candidate));
    });
    visible_.insert(local.name);
    scope_.push_back(local.name);
  }

  void leaveScope(size_t outer) {
    for (; scope_.size() > outer; scope_.pop_back()) visible_.erase(scope_.back());
  }

  void nameLocals(const Block& block) {
    HLSL2X_ENSURE_STACK(nameLocals(block));
    for (Stmt* stmt : block) {
      if (stmt->variable != nullptr) claimLocal(*stmt->variable);
      const size_t outer = scope_.size();
      forEachChildBlock(*stmt, [&](Block& inner) {
        const size_t before = scope_.size();
        nameLocals(inner);
        if (&inner != &stmt->setup) leaveScope(before);
      });
      leaveScope(outer);
    }
  }

  Module& module_;
  NamePredicate isReserved_;
  const bool hasOverloads_;
  llvm::DenseSet<StringRef> globals_, types_;
  llvm::DenseSet<const Struct*> blocks_;
  llvm::StringMap<StringRef> overloads_;
  llvm::StringSet<> signatures_;
  llvm::StringMap<unsigned> suffixes_;
  // In the current function: the globals that it uses and the locals in scope, and the source's names for its locals.
  llvm::DenseSet<StringRef> visible_, sourceLocals_;
  std::vector<StringRef> scope_;
};

}  // namespace

void assignNames(Context& context, llvm::function_ref<bool(llvm::StringRef)> isReserved, bool blockMembersAreGlobal,
                 bool hasOverloads) {
  Namer(context.module, isReserved, hasOverloads).run(blockMembersAreGlobal);
}

}  // namespace hlsl2x::lower
