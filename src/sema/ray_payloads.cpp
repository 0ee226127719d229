#include "sema/ray_payloads.h"

#include "sema/dxc_rules.h"
#include "support/payload_qualifiers.h"

namespace hlsl2x::sema {
namespace {

constexpr DiagnosticKind UnmarkedPayload{
    Level::Warning, kPayloadQualifiers,
    "DXC needs 'struct [raypayload] {0}' here; mark it, or pass -disable-payload-qualifiers", true};
constexpr DiagnosticKind UnqualifiedField{Level::Warning, kPayloadQualifiers,
                                          "field '{0}' of a [raypayload] struct needs 'read' and 'write' qualifiers",
                                          true};

constexpr llvm::StringLiteral kMark = "raypayload";

bool hasQualifiers(Context& cx) {
  return cx.hasModel(kShaderModel6_7) || llvm::is_contained(cx.options.warnings.switches, kPayloadQualifiers);
}

bool wantsQualifiers(Context& cx) { return followsDxc(cx) && cx.options.stage == Stage::Library && hasQualifiers(cx); }

/// Its arguments are the fields that have no qualifiers.
const ir::Attribute* markOf(const ir::Type* type) {
  if (!type->isStruct() || !type->record->annotations) return nullptr;
  const llvm::ArrayRef<ir::Attribute> attributes = type->record->annotations->attributes;
  const auto* found = llvm::find_if(attributes, [](const ir::Attribute& each) { return each.name == kMark; });
  return found == attributes.end() ? nullptr : found;
}

bool isInStage(const Context& cx, std::initializer_list<llvm::StringRef> stages) {
  return cx.body && llvm::any_of(cx.body->callable.function->annotations->attributes, [&](const ir::Attribute& each) {
           return each.name == "shader" && !each.arguments.empty() &&
                  llvm::is_contained(stages, each.arguments[0].text);
         });
}

void checkPayload(Context& cx, const ir::Variable& payload) {
  if (!payload.type->isStruct() || !cx.recordOf(payload.type)) return;
  const ir::Attribute* mark = markOf(payload.type);
  if (!mark)
    cx.report(payload.range, UnmarkedPayload, payload.type);
  else if (cx.targetsDirect3D())
    for (const ir::AttributeArgument& field : mark->arguments) cx.report(field.range, UnqualifiedField, field.text);
}

}  // namespace

void markRayPayload(Context& cx, ir::Struct& definition, const syntax::Decl& decl) {
  const auto isMark = [](const syntax::Attribute& each) { return each.name.equals_insensitive(kMark); };
  if (llvm::none_of(decl.attributes, isMark) || !hasQualifiers(cx)) return;
  llvm::SmallVector<ir::AttributeArgument> unqualified;
  for (const syntax::Decl* member : decl.members) {
    if (!member->is(syntax::DeclKind::Variables)) continue;
    for (const syntax::Declarator& field : member->declarators) {
      const Symbol* symbol = cx.scope->find(field.name.identifier());
      if (symbol && symbol->is(SymbolKind::Field) && field.bindings->payloadAccesses.empty() &&
          !markOf(symbol->type.type))
        unqualified.push_back({.text = field.name.text(), .range = field.location});
    }
  }
  ir::Annotations* annotations = cx.module.arena.make<ir::Annotations>(decl.comment);
  annotations->attributes = *cx.module.arena.make<ir::Attribute>(
      kMark, cx.module.arena.copy<ir::AttributeArgument>(unqualified), decl.attributes.front().range);
  annotations->qualifiedPayload =
      unqualified.empty() && !llvm::is_contained(cx.options.warnings.switches, "no-" + std::string(kPayloadQualifiers));
  definition.annotations = annotations;
}

void checkIncomingPayload(Context& cx) {
  const Callable& shader = cx.body->callable;
  if (wantsQualifiers(cx) && isInStage(cx, {"miss", "closesthit", "anyhit"}) && !shader.function->parameters.empty() &&
      !shader.owner && shader.declaration->parameters.front().type->has(syntax::Modifier::InOut))
    checkPayload(cx, *shader.function->parameters.front());
}

void checkTracedPayload(Context& cx, const ir::Expr* payload) {
  // DXC looks only at a whole variable, in the shader's own body.
  if (wantsQualifiers(cx) && payload->is(ir::ExprKind::Variable) &&
      isInStage(cx, {"raygeneration", "miss", "closesthit"}))
    checkPayload(cx, *payload->variable);
}

}  // namespace hlsl2x::sema
