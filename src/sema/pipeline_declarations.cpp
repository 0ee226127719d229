// What a ray-tracing shader declares for its pipeline: subobjects, and the access qualifiers of a payload.
#include "ir/fold.h"
#include "sema/annotations.h"
#include "sema/conversions.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"

namespace hlsl2x::sema {
namespace {

using syntax::Builtin;

HLSL2X_ERROR(SubobjectForm, "subobject", "a '{0}' must be initialised with {1} in braces");
HLSL2X_ERROR(SubobjectValue, "subobject", "a subobject needs {0} here");
HLSL2X_ERROR(RepeatedAccess, "payload-access", "this field already has a '{0}' qualifier; list all its stages in one");
HLSL2X_ERROR(WriteNeverRead, "payload-access", "'{0}' writes '{1}', but no later stage reads it; add one with 'read'");
HLSL2X_ERROR(ReadNeverWritten, "payload-access",
             "'{0}' reads '{1}', but no earlier stage writes it; add one with 'write'");

using Kind = ir::Subobject::Kind;

struct Subobject {
  Builtin type;
  Kind kind;
  llvm::StringRef values;  ///< A letter for each: n is a number, s a string, and S a string that may not be empty.
  const char* contents;
};

constexpr Subobject kSubobjects[] = {
    {Builtin::StateObjectConfig, Kind::StateObjectConfig, "n", "its flags"},
    {Builtin::GlobalRootSignature, Kind::GlobalRootSignature, "S", "one string"},
    {Builtin::LocalRootSignature, Kind::LocalRootSignature, "S", "one string"},
    {Builtin::SubobjectToExportsAssociation, Kind::Association, "Ss", "two strings"},
    {Builtin::RaytracingShaderConfig, Kind::ShaderConfig, "nn", "two sizes"},
    {Builtin::RaytracingPipelineConfig, Kind::PipelineConfig, "n", "a depth of recursion"},
    {Builtin::RaytracingPipelineConfig1, Kind::PipelineConfig1, "nn", "a depth of recursion and flags"},
    {Builtin::TriangleHitGroup, Kind::TriangleHitGroup, "ss", "two strings"},
    {Builtin::ProceduralPrimitiveHitGroup, Kind::ProceduralHitGroup, "ssS", "three strings"},
};

ir::AttributeArgument valueOf(Context& cx, const ir::Expr* value, SourceRange range, char letter) {
  if (value->is(ir::ExprKind::String)) {
    if (letter == 'S' && value->text->empty()) cx.report(range, SubobjectValue, "a string that is not empty");
    return {.text = *value->text, .range = range};
  }
  const std::optional<ir::Constant> known = isError(value) ? std::nullopt : ir::evaluate(value);
  if (!known && !isError(value)) cx.report(range, SubobjectValue, "a constant");
  const uint64_t number = known ? ir::convertScalar(known->front(), value->type->scalar, ir::ScalarKind::UInt).bits : 0;
  return {.number = static_cast<double>(number), .range = range};
}

uint8_t usersOf(llvm::ArrayRef<llvm::StringRef> stages) {
  unsigned users = 0;
  for (const llvm::StringRef stage : stages) {
    const ir::PayloadUser user = stage == "caller"   ? ir::PayloadUser::Caller
                                 : stage == "miss"   ? ir::PayloadUser::Miss
                                 : stage == "anyhit" ? ir::PayloadUser::AnyHit
                                                     : ir::PayloadUser::ClosestHit;
    users |= 1U << static_cast<unsigned>(user);
  }
  return users;
}

/// The caller writes before the ray is traced and reads after it. Any-hit shaders run before the other two.
bool canPass(llvm::StringRef writer, llvm::StringRef reader) {
  return writer == "caller" || writer == "anyhit" || reader == "caller";
}

}  // namespace

void declareSubobject(Context& cx, const syntax::Type& written, const syntax::Declarator& declarator) {
  const bool isKept = cx.targetsDirect3D() && cx.options.stage == Stage::Library;
  const Builtin type = written.name.identifier()->builtin.kind;
  const Subobject* form = llvm::find_if(kSubobjects, [&](const Subobject& each) { return each.type == type; });
  const syntax::Expr* list = declarator.initialiser;
  if (form == std::end(kSubobjects) || (!isKept && (!list || !followsDxc(cx)))) return;
  bool fits = list && list->is(syntax::ExprKind::List) && list->operands.size() == form->values.size();
  llvm::SmallVector<ir::AttributeArgument, 3> values;
  for (const auto [item, letter] : llvm::zip(fits ? list->operands : syntax::List<syntax::Expr>(), form->values)) {
    const ir::Expr* value = analyseExpr(cx, *item);
    fits &= isError(value) || (letter == 'n' ? isArithmetic(value->type) : value->is(ir::ExprKind::String));
    if (fits && isKept) values.push_back(valueOf(cx, value, item->range, letter));
  }
  if (!fits)
    cx.report(declarator.location, SubobjectForm, written.name.text(), form->contents);
  else if (isKept)
    cx.module.subobjects.push_back(
        {form->kind, declarator.name.text(), cx.module.arena.copy<ir::AttributeArgument>(values)});
}

void applyPayloadAccesses(Context& cx, const syntax::Declarator& field, ir::Annotations& annotations) {
  const syntax::PayloadAccess *reads = nullptr, *writes = nullptr;
  for (const syntax::PayloadAccess& access : field.bindings->payloadAccesses) {
    if (!std::exchange(access.write ? writes : reads, &access)) continue;
    cx.report(access.range, RepeatedAccess, access.write ? "write" : "read");
    return;
  }
  const llvm::ArrayRef<llvm::StringRef> readers = reads ? reads->stages : llvm::ArrayRef<llvm::StringRef>();
  const llvm::ArrayRef<llvm::StringRef> writers = writes ? writes->stages : llvm::ArrayRef<llvm::StringRef>();
  annotations.payloadReaders = usersOf(readers);
  annotations.payloadWriters = usersOf(writers);
  // As in DXC, a qualifier with no stages counts as one that may name any.
  for (const llvm::StringRef writer : writers)
    if (!reads || (!canPass(writer, "") && !llvm::is_contained(readers, "caller")))
      cx.report(writes->range, WriteNeverRead, writer, field.name.text());
  for (const llvm::StringRef reader : readers)
    if (!writes || (reader != "caller" && llvm::none_of(writers, [&](auto writer) { return canPass(writer, reader); })))
      cx.report(reads->range, ReadNeverWritten, reader, field.name.text());
}

}  // namespace hlsl2x::sema
