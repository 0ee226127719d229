#pragma once

#include <algorithm>
#include <climits>
#include <utility>
#include <vector>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Support/SaveAndRestore.h>

#include "hlsl2x/options.h"
#include "ir/builder.h"
#include "sema/symbols.h"
#include "support/diagnostics.h"

namespace hlsl2x::syntax {
struct Unit;
}

namespace hlsl2x::sema {

class Observer;
class SwitchBuilder;

inline llvm::StringRef entryNameOf(const Options& options) {
  return options.entryPoint.empty() ? llvm::StringRef("main") : options.entryPoint;
}

/// The function whose statements are being analysed.
struct Body {
  Callable& callable;
  ir::Variable* self = nullptr;
  unsigned loopDepth = 0;
  SwitchBuilder* innermostSwitch = nullptr;
  std::vector<Report> faultsIfReached;  ///< Each is at a literal, which constant conditions may rule out.
  llvm::SmallPtrSet<const ir::Stmt*, 2> outlivedLoops;  ///< Those whose variables are used after them.
  llvm::SmallPtrSet<const ir::Variable*, 4> writtenParameters;
};

/// What an analysis has learnt so far, apart from the nodes in its arenas. A copy of it lets another go on from there.
struct Progress {
  Scope* globalScope = nullptr;
  Scope* vkScope = nullptr;  ///< Null if the target is Direct3D.
  Scope* dxScope = nullptr;
  Scope* scope = nullptr;
  std::vector<bool> everDeclared;  ///< By identifier. It spares built-in names the search of every scope.
  Body* body = nullptr;
  bool isUnevaluated = false;      ///< Inside `decltype` or `sizeof`.
  ir::Variable* buffer = nullptr;  ///< The cbuffer or tbuffer whose members are being declared.
  ir::Variable* looseUniforms = nullptr;
  bool hasUnsizedMembers = false;  ///< Some static member gets its length only where it is defined.

  /// The last `A<...>::` that was resolved. Callers look a name up twice, which would double with each level of
  /// arguments.
  struct {
    const syntax::NamePart* last = nullptr;
    const Scope* readIn = nullptr;
    Scope* result = nullptr;
  } lastQualifier;

  llvm::DenseMap<const ir::Type*, Record*> records;
  llvm::DenseSet<const ir::Variable*> assignedConstants;             ///< Const in the source, but not in the tree.
  llvm::DenseMap<const ir::Variable*, ir::ScalarKind> writtenKinds;  ///< See QualType::writtenKind.

  /// The ConstantBuffer<T> types whose T holds resources. Only a global can have one, which is split at once.
  llvm::SmallPtrSet<const ir::Type*, 2> buffersOfResources;

  std::vector<Callable*> pendingMethods;   ///< Analysed when the outermost struct is complete.
  std::vector<Callable*> wantedInstances;  ///< Analysed at the end of the unit.
  std::vector<Report> errorsInInstances;   ///< An instance outlives the Trial that made it, so its errors must too.
  unsigned recordDepth = 0;
  unsigned templateDepth = 0;
  unsigned instanceCount = 0;
  uint32_t position = 0;                   ///< Counts the declarations of the unit and its namespaces, so far.
  std::vector<Pattern> outermostPatterns;  ///< Those that no template holds.
  llvm::DenseSet<const syntax::Stmt*> instantiatedBodies;

  // Built-ins, each made or found when the source first needs it.
  std::vector<uint16_t> builtinFunctions;  ///< By identifier: one more than a row of the table of names.
  llvm::StringMap<const ir::Type*> builtinTypes;
  llvm::DenseMap<const ir::Type*, ir::SpirvTypeDefinition::Operand> spirvOperands;
  /// For deduction, the template and arguments behind a vk::SpirvType or a constant among its operands.
  llvm::DenseMap<const ir::Type*, std::pair<syntax::Builtin, llvm::ArrayRef<TemplateValue>>> spirvTemplates;
  llvm::DenseMap<uint64_t, ir::SpirvTypeDefinition*> numberedSpirvTypes;
  const ir::Type* heapResource = nullptr;  ///< The type of `ResourceDescriptorHeap[i]` until it is converted.
  const ir::Type* heapSampler = nullptr;

  size_t declarationsRead = 0;  ///< Of the unit itself.
  /// The functions whose analysis would have differed if they had been the entry point, or had not.
  std::vector<llvm::StringRef> possibleEntries;
  /// The analysis would have been the same with any shader model from the first to just before the second.
  unsigned modelReached = 0, modelMissed = UINT_MAX;
};

/// The state of one analysis.
struct Context : Progress {
  Context(const syntax::Unit& source, const Options& settings, Diagnostics& reports, ir::Module& result)
      : unit(source), options(settings), diagnostics(reports), module(result) {}

  const syntax::Unit& unit;
  const Options& options;  ///< Whatever sema reads of them is listed in `analysesAlike`.
  Diagnostics& diagnostics;
  ir::Module& module;
  Arena locals;  ///< The scopes of blocks and their symbols, which never change once their function is finished.
  Arena arena;   ///< All other scopes and symbols.
  Observer* observer = nullptr;

  unsigned version() const { return options.language.version; }
  bool targetsDirect3D() const { return isDirect3D(options.target); }
  bool isEntryName(llvm::StringRef name) {
    possibleEntries.push_back(name);
    return name == entryNameOf(options);
  }
  /// Sema reads the shader model only through these two, which note the question in `modelReached` or `modelMissed`.
  bool hasModel(unsigned model) {
    const bool has = options.shaderModel >= model;
    if (has)
      modelReached = std::max(modelReached, model);
    else
      modelMissed = std::min(modelMissed, model);
    return has;
  }
  bool allowsModel(unsigned model) {
    hasModel(model);
    return ir::allowsShaderModel(options, model);
  }
  /// Makes room in the side tables for every identifier so far.
  void growNameTables();
  ir::ScalarKind halfKind() const {
    return options.language.enable16BitTypes ? ir::ScalarKind::Half : ir::ScalarKind::WideHalf;
  }
  bool isRowMajor(const QualType& type) const {
    if (!type->withoutArrays()->isMatrix()) return false;
    if (type.order == syntax::MatrixOrder::Unspecified) return options.language.rowMajorMatrices;
    return type.order == syntax::MatrixOrder::RowMajor;
  }
  bool checksPattern() const { return body && body->callable.isPattern; }
  Record* recordOf(const ir::Type* type) const { return records.lookup(type); }

  ir::Builder at(SourceRange range) const { return ir::Builder(module, range); }
  Arena& arenaFor(ScopeKind kind) { return kind == ScopeKind::Block ? locals : arena; }
  Scope* newScope(ScopeKind kind, Scope* parent) {
    Scope* made = arenaFor(kind).make<Scope>(kind, parent);
    if (parent && kind != ScopeKind::Block) made->prefix = parent->prefix;
    if (parent) made->horizon = parent->horizon;
    return made;
  }
  /// A name declared in the current scope, as messages and the tree spell it.
  llvm::StringRef qualify(llvm::StringRef name) const {
    return scope->prefix.empty() ? name : module.arena.save(scope->prefix + name);
  }

  template <typename... Arguments>
  Report& report(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) {
    return diagnostics.report(range, kind, arguments...);
  }
  /// Reports what has been held or taken back.
  void report(const Report& held) { diagnostics.add(held); }
  /// Reports an error, and gives the expression that stands for it.
  template <typename... Arguments>
  ir::Expr* fail(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) {
    diagnostics.report(range, kind, arguments...);
    return at(range).error();
  }
};

/// Makes a scope the current one until the end of the C++ block.
class InScope {
 public:
  InScope(Context& cx, Scope* scope) : cx_(cx), outer_(std::exchange(cx.scope, scope)) {}
  /// A new block inside the current scope.
  explicit InScope(Context& cx) : InScope(cx, cx.newScope(ScopeKind::Block, cx.scope)) {}
  InScope(const InScope&) = delete;
  InScope& operator=(const InScope&) = delete;
  ~InScope() { cx_.scope = outer_; }

 private:
  Context& cx_;
  Scope* outer_;
};

/// Leaves the current function, buffer and expression too, to analyse something that was written elsewhere.
class Elsewhere {
 public:
  Elsewhere(Context& cx, Scope* scope, Body* body = nullptr)
      : scope_(cx, scope), body_(cx.body, body), buffer_(cx.buffer, nullptr), isUnevaluated_(cx.isUnevaluated, false) {}

 private:
  InScope scope_;
  llvm::SaveAndRestore<Body*> body_;
  llvm::SaveAndRestore<ir::Variable*> buffer_;
  llvm::SaveAndRestore<bool> isUnevaluated_;
};

/// Takes back whatever is reported during its life.
class Trial {
 public:
  explicit Trial(Context& cx)
      : diagnostics_(cx.diagnostics), reports_(diagnostics_.reports().size()), errors_(diagnostics_.errorCount()) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    // A fatal error must survive the unwinding that it causes.
    if (std::uncaught_exceptions() == exceptions_) diagnostics_.rewind(reports_);
  }

  bool failed() const { return diagnostics_.errorCount() != errors_; }

 private:
  Diagnostics& diagnostics_;
  size_t reports_;
  unsigned errors_;
  int exceptions_ = std::uncaught_exceptions();
};

inline bool isError(const ir::Expr* expr) { return expr->type->isError(); }

}  // namespace hlsl2x::sema
