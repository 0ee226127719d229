// Locals, statics and groupshared variables. What the application supplies goes on to uniforms.cpp.
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "sema/annotations.h"
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/types.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using ir::Storage;
using syntax::Modifier;

HLSL2X_ERROR(VoidVariable, "void-variable", "variable '{0}' cannot be void");
HLSL2X_ERROR(StaticBitField, "bit-field", "only a field that is not static can be a bit-field");
HLSL2X_ERROR(SizeMissing, "array-size", "array '{0}' needs a size or an initialiser");
HLSL2X_ERROR(StaticSubpassInput, "subpass-input", "a subpass input cannot be static");
HLSL2X_ERROR(OwnInitialiser, "own-initialiser", "'{0}' is used in its own initialiser");
HLSL2X_ERROR(AutoWithoutType, "auto", "'auto' cannot take a type from a list in braces");
HLSL2X_ERROR(LocalGroupshared, "groupshared",
             "a local variable cannot be groupshared; declare it outside the function");
HLSL2X_ERROR(GroupsharedObject, "groupshared", "groupshared memory cannot hold a '{0}'");
HLSL2X_ERROR(BadString, "string", "a string must be a global variable, and not extern");
HLSL2X_ERROR(BadSpecConstant, "constant-id", "a specialisation constant must {0}");
HLSL2X_ERROR(NoSuchStaticMember, "unknown-member", "'{0}' has no static variable '{1}' of type '{2}'");
HLSL2X_WARNING(GroupsharedInitialiser, "ignored-initializer",
               "group memory starts undefined, so the initialiser of '{0}' is ignored; write it in the shader, before "
               "a barrier");
HLSL2X_WARNING(EffectObject, "effects-syntax", "effect object '{0}' is ignored");

/// Whether the value is the same wherever and whenever an invocation computes it.
bool isInvariant(const ir::Expr* value) {
  HLSL2X_ENSURE_STACK(isInvariant(value));
  switch (value->kind) {
    case ir::ExprKind::Variable: {
      const ir::Variable* variable = value->variable;
      if (variable->storage == Storage::Resource) return !variable->type->withoutArrays()->object.writable();
      return variable->isGlobal() && variable->isConst;
    }
    case ir::ExprKind::Call:
    case ir::ExprKind::Sequence: return false;
    case ir::ExprKind::Intrinsic:
      if (ir::infoOf(value->intrinsic).effects != ir::Effects::Pure) return false;
      [[fallthrough]];
    default: return llvm::all_of(value->operands, isInvariant);
  }
}

/// One declarator.
class VariableDeclaration {
 public:
  VariableDeclaration(Context& cx, Declared declared, ir::Block* block)
      : cx_(cx),
        declared_(declared),
        declarator_(declared_.declarator),
        name_(declarator_.name.text()),
        build_(cx.at(declarator_.location)),
        block_(block) {}

  void run() {
    if (declared_.written->kind == syntax::TypeKind::Auto && declarator_.initialiser) deduceType();
    if (declarator_.name.isQualified()) return defineMember();
    declared_.type = applyDimensions(cx_, declared_.type, declarator_.dimensions, declarator_.location);
    if (isUnsized() && declarator_.initialiser) {
      value_ = analyseInitialiser(cx_, *declarator_.initialiser, declared_.type.type);
      declared_.type.type = value_->type;
    }
    annotate(cx_, declared_);
    if (declarator_.bitWidth) cx_.report(declarator_.bitWidth->range, StaticBitField);
    // Only a bit-field can lack a name.
    if (declarator_.name.empty()) return;

    const bool valid = checkType();
    symbol_ = declareName(cx_, SymbolKind::Invalid, declarator_.name.identifier(), declarator_.location);
    if (const Symbol* earlier = symbol_->hidden; earlier && earlier->endedLoop && followsDxc(cx_))
      reportRedefinition(cx_, name_, declarator_.location, earlier->location);
    symbol_->type = declared_.type;
    symbol_->hasInitialiser = declarator_.initialiser != nullptr;
    if (!valid) {
      // It may hold mistakes of its own.
      if (declarator_.initialiser && !value_) analyseInitialiser(cx_, *declarator_.initialiser, ir::errorType());
      return;
    }
    if (declared_.type->kind == ir::TypeKind::String) return declareString();
    if (declared_.annotations->constantId) return declareSpecConstant();
    if (declared_.type.groupshared) return declareGroupshared();
    if (isPlainLocal()) return declareLocal();
    const ir::InlineSpirv* spirv = declared_.annotations->spirv;
    if (declared_.has(Modifier::Static) || declared_.has(Modifier::Constexpr) || (spirv && spirv->storageClass))
      return declareStatic();
    bindUniform(cx_, *symbol_, declared_, initialValue());
  }

 private:
  bool isUnsized() const { return declared_.type->isArray() && declared_.type->length == 0; }
  bool isPlainLocal() const { return declared_.site == Site::Local && !declared_.has(Modifier::Static); }

  void deduceType() {
    if (declarator_.initialiser->is(syntax::ExprKind::List)) {
      cx_.report(declarator_.location, AutoWithoutType);
      return;
    }
    value_ = settle(cx_, analyseExpr(cx_, *declarator_.initialiser));
    declared_.type = applyModifiers(cx_, {value_->type}, *declared_.written);
  }

  bool checkType() {
    const bool isUniform =
        declared_.site == Site::Global && !declared_.has(Modifier::Static) && !declared_.type.groupshared;
    const bool mayBeIncomplete = declared_.site == Site::StaticMember && !declarator_.initialiser;
    if (!mayBeIncomplete && !requireComplete(cx_, declared_.type.type, declarator_.location)) return false;
    if (declared_.type->isVoid())
      cx_.report(declarator_.location, VoidVariable, name_);
    else if (isUnsized() && !mayBeIncomplete && !(isUniform && isDescriptor(declared_.type.type)))
      cx_.report(declarator_.location, SizeMissing, name_);
    else
      return !declared_.type->isError();
    return false;
  }

  /// Null if there is no initialiser.
  ir::Expr* initialValue() {
    if (!declarator_.initialiser) return nullptr;
    if (!value_) value_ = analyseInitialiser(cx_, *declarator_.initialiser, declared_.type.type);
    passCoherence(cx_, value_, declared_.type.globallyCoherent);
    value_ = convert(cx_, value_, declared_.type.type);
    // Its uses would otherwise be reported as not constant.
    if (isError(value_) && declared_.type.isConst) symbol_->kind = SymbolKind::Invalid;
    return value_;
  }

  ir::Variable* addVariable(Storage storage) {
    ir::Variable* variable =
        cx_.module.addVariable(cx_.qualify(name_), declared_.type.type, storage, declarator_.location);
    variable->annotations = declared_.annotations;
    cx_.hasUnsizedMembers |= isUnsized();
    symbol_->kind = SymbolKind::Variable;
    return symbol_->variable = variable;
  }

  void initialise(ir::Variable* variable, ir::Expr* value) {
    variable->initialiser = value;
    ir::rememberValue(cx_.module.arena, *variable);
  }

  /// An initialiser may instantiate templates whose static members it then reads, so those must come first.
  void initialiseLast(ir::Variable* variable) {
    const auto position = std::find(cx_.module.globals.rbegin(), cx_.module.globals.rend(), variable);
    std::rotate(cx_.module.globals.rbegin(), position, position + 1);
  }

  void declareString() {
    const ir::Expr* value = initialValue();
    if (value && isError(value)) return;
    if (declared_.site != Site::Global || declared_.has(Modifier::Extern)) {
      cx_.report(declarator_.location, BadString);
      return;
    }
    symbol_->kind = SymbolKind::Constant;
    symbol_->constant = value ? value : build_.string("");
  }

  void declareSpecConstant() {
    ir::Expr* value = initialValue();
    if (!declared_.type->isScalar() && !declared_.type->isEnum())
      cx_.report(declarator_.location, BadSpecConstant, "be a scalar");
    else if (declared_.has(Modifier::Static))
      cx_.report(declarator_.location, BadSpecConstant, "not be static");
    else if (!value || (!isError(value) && !ir::evaluate(value)))
      cx_.report(declarator_.location, BadSpecConstant, "have a constant as its default value");
    ir::Variable* variable = addVariable(Storage::SpecConstant);
    variable->isConst = true;
    variable->initialiser = value;
  }

  /// Group memory starts undefined, so an initialiser is only checked.
  void declareGroupshared() {
    if (isPlainLocal()) cx_.report(declarator_.location, LocalGroupshared);
    if (!isPlainData(declared_.type.type)) cx_.report(declarator_.location, GroupsharedObject, declared_.type.type);
    addVariable(Storage::Groupshared)->isConst = false;
    if (declared_.type.isConst) cx_.assignedConstants.insert(symbol_->variable);
    // DXC is silent about some of these for DXIL, and a build that swaps us in may treat warnings as errors.
    const bool isSilent =
        cx_.options.convention == Convention::Dxc && (cx_.targetsDirect3D() || declared_.has(Modifier::Static));
    if (const ir::Expr* value = initialValue(); value && !isError(value) && !isSilent)
      cx_.report(declarator_.location, GroupsharedInitialiser, name_);
  }

  /// In the tree a const variable must have an initialiser.
  void allowAssignment(ir::Variable* variable) {
    if (std::exchange(variable->isConst, false)) cx_.assignedConstants.insert(variable);
  }

  ir::Stmt* assignInstead(ir::Variable* variable, ir::Expr* value) {
    allowAssignment(variable);
    return build_.store(build_.use(variable), value);
  }

  void declareLocal() {
    ir::Variable* variable = addVariable(Storage::Local);
    variable->isConst = declared_.type.isConst;
    ir::Expr* value = initialValue();
    block_->push_back(build_.declare(variable));
    if (!value || (value->is(ir::ExprKind::Zero) && value->type->isHandle())) {
      allowAssignment(variable);
    } else if (symbol_->used && !isError(value)) {
      block_->push_back(assignInstead(variable, value));
    } else {
      initialise(variable, value);
    }
  }

  void declareStatic() {
    if (declared_.type->is(ir::ObjectKind::Texture) && declared_.type->object.dimension == ir::Dimension::Subpass)
      cx_.report(declarator_.location, StaticSubpassInput);
    ir::Variable* variable = addVariable(Storage::Static);
    variable->isConst = declared_.type.isConst;
    ir::Expr* value = initialValue();
    if (value && symbol_->used) {
      cx_.report(declarator_.location, OwnInitialiser, name_);
      return;
    }
    initialiseLast(variable);
    if (value && declared_.site == Site::Local && !isError(value) && !isInvariant(value)) {
      if (const std::optional<ir::Constant> constant = ir::evaluate(value))
        value = build_.constant(value->type, *constant);
      else
        return initialiseOnFirstPass(variable, value);
    }
    const bool comesFromOutside = declared_.annotations->spirv != nullptr;
    // A const member may be defined later, so its uses must not take it for zero.
    const bool awaitsValue = declared_.site == Site::StaticMember && variable->isConst;
    const bool startsAtZero = !comesFromOutside && !awaitsValue && !isUnsized() && isPlainData(variable->type) &&
                              tryComplete(cx_, variable->type, declarator_.location);
    if (value)
      initialise(variable, value);
    else if (startsAtZero)
      variable->initialiser = build_.zero(variable->type);
  }

  void initialiseOnFirstPass(ir::Variable* variable, ir::Expr* value) {
    ir::Variable* guard = cx_.module.addVariable(cx_.module.arena.save(name_ + "_initialised"), ir::boolType(),
                                                 Storage::Static, declarator_.location);
    guard->generated = true;
    guard->initialiser = build_.boolean(false);
    block_->push_back(
        build_.branch(build_.unary(ir::UnaryOp::Not, build_.use(guard)),
                      {assignInstead(variable, value), build_.store(build_.use(guard), build_.boolean(true))}));
  }

  /// `const float Owner::member = value;`
  void defineMember() {
    const Found found = lookup(cx_, declarator_.name);
    if (found.failed) return;
    const Elsewhere inside(cx_, outOfLineScope(cx_, found.qualifier));
    declared_.type = applyDimensions(cx_, declared_.type, declarator_.dimensions, declarator_.location);
    if (!requireComplete(cx_, declared_.type.type, declarator_.location)) return;
    ir::Variable* variable = found.symbol ? found.symbol->variable : nullptr;
    const auto fits = [&](const ir::Type* type) {
      return type == declared_.type.type || differOnlyInMissingSize(type, declared_.type.type);
    };
    if (!variable || variable->storage == Storage::Resource || !fits(variable->type)) {
      cx_.report(declarator_.location, NoSuchStaticMember, found.qualifier->prefix.rtrim(':'), name_,
                 declared_.type.type);
      return;
    }
    if (!declarator_.initialiser || variable->storage != Storage::Static) return;
    if (std::exchange(found.symbol->hasInitialiser, true))
      return reportRedefinition(cx_, name_, declarator_.location, variable->range);

    found.symbol->used = false;
    ir::Expr* value =
        analyseInitialiser(cx_, *declarator_.initialiser, isUnsized() ? variable->type : declared_.type.type);
    if (found.symbol->used) cx_.report(declarator_.location, OwnInitialiser, name_);
    if (found.symbol->used || isError(value)) return;

    variable->type = value->type;
    initialise(variable, value);
    initialiseLast(variable);
  }

  Context& cx_;
  Declared declared_;
  const syntax::Declarator& declarator_;
  llvm::StringRef name_;
  ir::Builder build_;
  ir::Block* block_;
  Symbol* symbol_ = nullptr;
  ir::Expr* value_ = nullptr;
};

void declareIgnored(Context& cx, const syntax::Decl& decl) {
  for (const syntax::Declarator& declarator : decl.declarators) {
    if (decl.type->name.identifier()->builtin.isEffectObject())
      cx.report(declarator.location, EffectObject, declarator.name.text());
    else
      declareSubobject(cx, *decl.type, declarator);
    declareName(cx, SymbolKind::Ignored, declarator.name.identifier(), declarator.location);
  }
}

}  // namespace

void declareVariables(Context& cx, const syntax::Decl& decl, ir::Block* block) {
  const Site site = block ? Site::Local : cx.scope->kind == ScopeKind::Record ? Site::StaticMember : Site::Global;
  if (isIgnoredType(cx, *decl.type) && (site == Site::Global || decl.type->name.identifier()->builtin.isEffectObject()))
    return declareIgnored(cx, decl);
  checkModifiers(cx, *decl.type, site);
  const bool deduced = decl.type->kind == syntax::TypeKind::Auto &&
                       llvm::all_of(decl.declarators, [](const syntax::Declarator& each) { return each.initialiser; });
  const QualType base = deduced ? QualType{} : resolveType(cx, *decl.type);
  for (const syntax::Declarator& declarator : decl.declarators)
    VariableDeclaration(cx, {site, declarator, decl.type, decl.attributes, base, decl.comment}, block).run();
}

void settleUnsizedMembers(Context& cx) {
  ir::forEachExpr(cx.module, [&](ir::Expr*& use) {
    if (!use->is(ir::ExprKind::Variable) || use->variable->storage == Storage::Resource || !use->variable->isGlobal() ||
        !use->type->isArray())
      return;
    use->type = use->variable->type;
    if (use->type->length == 0 && !isDescriptor(use->type)) cx.report(use->range, SizeMissing, use->variable->name);
  });
}

}  // namespace hlsl2x::sema
