// From types as they are written to those of the tree.
#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

/// Applies the modifiers that belong to a type, and leaves the others to the declaration. `auto` is an error here.
/// An instance of a struct template is only named: see `requireComplete`.
QualType resolveType(Context& cx, const syntax::Type& written);
QualType resolveTypeName(Context& cx, const syntax::Name& name);
/// The type that a symbol gives with the template arguments of `part`.
QualType typeOfSymbol(Context& cx, Symbol& symbol, const syntax::NamePart& part);
QualType applyModifiers(Context& cx, QualType type, const syntax::Type& written);
QualType applyDimensions(Context& cx, QualType element, syntax::List<syntax::Expr> dimensions, SourceRange where);
/// Reports a size past the limit.
const ir::Type* checkedArrayType(Context& cx, const ir::Type* element, uint64_t length, SourceRange where);
/// The levels of structs and arrays in one that holds `inner`, itself included. Stops the compile past the limit.
unsigned levelsAround(Context& cx, const ir::Type* inner, SourceRange where);

/// Instantiates the type if need be, and gives whether it is defined.
bool tryComplete(Context& cx, const ir::Type* type, SourceRange where);
/// The same with an error if it is not. Void and unbounded arrays pass.
bool requireComplete(Context& cx, const ir::Type* type, SourceRange where);
QualType resolveCompleteType(Context& cx, const syntax::Type& written);

/// Null if the type is no struct, or has no base.
const ir::Type* baseOf(const ir::Type* type);
bool derivesFrom(const ir::Type* derived, const ir::Type* base);
/// Whether the type is made of numbers and nothing else.
bool isPlainData(const ir::Type* type);
bool containsResource(const ir::Type* type);
/// A resource, an opaque SPIR-V type, or an array of either.
bool isDescriptor(const ir::Type* type);
/// The value of `sizeof`.
uint64_t sizeOf(const ir::Type* type);

// In decltype.cpp.

QualType declaredTypeOf(Context& cx, const syntax::Expr& operand);
/// In `decltype(x)::type` and `decltype(x)(1)`, the parser gives `x` as a template argument. Null for any other name.
const syntax::Expr* operandOfDecltype(const syntax::NamePart& part);

// In builtin_types.cpp.

QualType resolveBuiltinType(Context& cx, const syntax::NamePart& part);
/// The template arguments with which the built-in template gives this type, if it can.
std::optional<TemplateValues> builtinArgumentsOf(const Context& cx, syntax::Builtin builtin, const ir::Type* type);
/// Whether a declaration of this type is one that shaders never see: an effect object or a ray-tracing subobject.
bool isIgnoredType(Context& cx, const syntax::Type& written);
bool isWorkGraphType(Context& cx, const syntax::Type& written);
const ir::Type* rayDescType(Context& cx);
const ir::Type* bufferPointerType(Context& cx, const ir::Type* pointee, uint32_t alignment);
/// The definition behind `vk::ext_type<id>`, which a call of a vk::ext_type_def function fills in.
ir::SpirvTypeDefinition& numberedSpirvType(Context& cx, uint64_t id);

}  // namespace hlsl2x::sema
