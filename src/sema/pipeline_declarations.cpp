// What a ray-tracing shader declares for its pipeline: subobjects, and the access qualifiers of a payload.
#include "sema/annotations.h"
#include "sema/conversions.h"
#include "sema/expressions.h"

namespace hlsl2x::sema {
namespace {

using syntax::Builtin;

HLSL2X_ERROR(SubobjectForm, "subobject", "a '{0}' must be initialised with {1} in braces");
HLSL2X_ERROR(RepeatedAccess, "payload-access", "this field already has a '{0}' qualifier; list all its stages in one");
HLSL2X_ERROR(WriteNeverRead, "payload-access", "'{0}' writes '{1}', but no later stage reads it; add one with 'read'");
HLSL2X_ERROR(ReadNeverWritten, "payload-access",
             "'{0}' reads '{1}', but no earlier stage writes it; add one with 'write'");

struct Subobject {
  Builtin type;
  bool holdsStrings;
  size_t count;
  const char* contents;
};

constexpr Subobject kSubobjects[] = {
    {Builtin::StateObjectConfig, false, 1, "its flags"},
    {Builtin::GlobalRootSignature, true, 1, "one string"},
    {Builtin::LocalRootSignature, true, 1, "one string"},
    {Builtin::SubobjectToExportsAssociation, true, 2, "two strings"},
    {Builtin::RaytracingShaderConfig, false, 2, "two sizes"},
    {Builtin::RaytracingPipelineConfig, false, 1, "a depth of recursion"},
    {Builtin::RaytracingPipelineConfig1, false, 2, "a depth of recursion and flags"},
    {Builtin::TriangleHitGroup, true, 2, "two strings"},
    {Builtin::ProceduralPrimitiveHitGroup, true, 3, "three strings"},
};

/// The caller writes before the ray is traced and reads after it. Any-hit shaders run before the other two.
bool canPass(llvm::StringRef writer, llvm::StringRef reader) {
  return writer == "caller" || writer == "anyhit" || reader == "caller";
}

}  // namespace

void checkSubobject(Context& cx, const syntax::Type& written, const syntax::Declarator& declarator) {
  const Builtin type = written.name.identifier()->builtin.kind;
  const Subobject* form = llvm::find_if(kSubobjects, [&](const Subobject& each) { return each.type == type; });
  const syntax::Expr* list = declarator.initialiser;
  if (form == std::end(kSubobjects) || !list) return;
  bool fits = list->is(syntax::ExprKind::List) && list->operands.size() == form->count;
  for (const syntax::Expr* item : fits ? list->operands : syntax::List<syntax::Expr>()) {
    const ir::Expr* value = analyseExpr(cx, *item);
    fits &= isError(value) || (form->holdsStrings ? value->is(ir::ExprKind::String) : isArithmetic(value->type));
  }
  if (!fits) cx.report(declarator.location, SubobjectForm, written.name.text(), form->contents);
}

void checkPayloadAccesses(Context& cx, const syntax::Declarator& field) {
  const syntax::PayloadAccess *reads = nullptr, *writes = nullptr;
  for (const syntax::PayloadAccess& access : field.bindings->payloadAccesses) {
    if (!std::exchange(access.write ? writes : reads, &access)) continue;
    cx.report(access.range, RepeatedAccess, access.write ? "write" : "read");
    return;
  }
  const llvm::ArrayRef<llvm::StringRef> readers = reads ? reads->stages : llvm::ArrayRef<llvm::StringRef>();
  const llvm::ArrayRef<llvm::StringRef> writers = writes ? writes->stages : llvm::ArrayRef<llvm::StringRef>();
  // As in DXC, a qualifier with no stages counts as one that may name any.
  for (const llvm::StringRef writer : writers)
    if (!reads || (!canPass(writer, "") && !llvm::is_contained(readers, "caller")))
      cx.report(writes->range, WriteNeverRead, writer, field.name.text());
  for (const llvm::StringRef reader : readers)
    if (!writes || (reader != "caller" && llvm::none_of(writers, [&](auto writer) { return canPass(writer, reader); })))
      cx.report(reads->range, ReadNeverWritten, reader, field.name.text());
}

}  // namespace hlsl2x::sema
