#include "sema/types.h"

#include "ir/queries.h"
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/dxc_constants.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/templates.h"
#include "support/platform/stack.h"

namespace hlsl2x::sema {
namespace {

using ir::ScalarKind;
using syntax::Modifier;

HLSL2X_ERROR(NotAType, "not-a-type", "'{0}' is not a type");
HLSL2X_ERROR(NotATemplate, "not-a-template", "'{0}' is not a template");
HLSL2X_ERROR(MissingTemplateArguments, "template-arguments", "template '{0}' needs its arguments");
HLSL2X_ERROR(MisplacedAuto, "auto", "'auto' needs an initialiser or a function body to take its type from");
HLSL2X_ERROR(IncompleteType, "incomplete-type", "'{0}' is not defined yet");
HLSL2X_ERROR(UntypedHeapElement, "heap-element", "an element of '{0}' has no type of its own; cast it to a resource");
HLSL2X_ERROR(OrderOnNonMatrix, "modifier-type", "'{0}' applies only to matrices, not to '{1}'");
HLSL2X_ERROR(NormOnNonFloat, "modifier-type", "'{0}' applies only to floating-point types, not to '{1}'");
HLSL2X_ERROR(SignOnNonInteger, "modifier-type", "'{0}' applies only to integer types, not to '{1}'");
HLSL2X_ERROR(CoherentNonUav, "modifier-type", "'{0}' applies only to writable resources, not to '{1}'");
HLSL2X_ERROR(ArraySizeNotPositive, "array-size", "the size of an array must be at least 1, not {0}");
HLSL2X_ERROR(ArrayTooLarge, "limit-array-size", "array is too large: the limit is {0} scalars or resources");
HLSL2X_ERROR(TypeTooDeep, "limit-type-depth",
             "this type nests too deeply: the limit is {0} levels of structs and arrays");
HLSL2X_ERROR(InnerSizeMissing, "array-size", "only the first dimension of an array may be left out");
HLSL2X_ERROR(BadArrayElement, "array-element", "there are no arrays of '{0}'");

HLSL2X_ERROR(ArrayOfReferences, "array-element",
             "there are no arrays of references, and 'decltype' of a place gives one");

/// Walks over types recurse with no check of the stack.
constexpr unsigned kMostTypeLevels = 1024;
constexpr uint64_t kMostArrayLeaves = uint64_t{1} << 24;

std::optional<ScalarKind> unsignedKind(ScalarKind kind) {
  if (kind == ScalarKind::Min12Int || kind == ScalarKind::Min16Int) return ScalarKind::Min16UInt;
  if (!ir::isInteger(kind)) return std::nullopt;
  return ir::isSigned(kind) ? ir::integerKind(ir::bitWidth(kind), false) : kind;
}

void applyModifier(Context& cx, QualType& type, const syntax::WrittenModifier& written) {
  const ir::Type* element = type->withoutArrays();
  const auto require = [&](bool holds, const DiagnosticKind& kind) {
    if (!holds) cx.report(written.location, kind, syntax::spellingOf(written.modifier), type.type);
    return holds;
  };
  switch (written.modifier) {
    case Modifier::Const:
    case Modifier::Constexpr: type.isConst |= !type.isReference; break;
    case Modifier::Volatile: type.isVolatile |= !type.isReference; break;
    case Modifier::Groupshared: type.groupshared = true; break;
    case Modifier::Precise: type.precise = true; break;
    case Modifier::GloballyCoherent:
    case Modifier::ReorderCoherent:
      type.reorderCoherent =
          written.modifier == Modifier::ReorderCoherent && (type.reorderCoherent || !type.globallyCoherent);
      type.globallyCoherent = require(element->isResource() && element->object.writable(), CoherentNonUav);
      break;
    case Modifier::RowMajor:
    case Modifier::ColumnMajor:
      require(element->isMatrix(), OrderOnNonMatrix);
      type.order =
          written.modifier == Modifier::RowMajor ? syntax::MatrixOrder::RowMajor : syntax::MatrixOrder::ColumnMajor;
      break;
    case Modifier::Snorm:
    case Modifier::Unorm:
      require(element->isNumeric() && ir::isFloat(element->scalar), NormOnNonFloat);
      type.normalisation = written.modifier == Modifier::Snorm ? ir::Normalisation::Snorm : ir::Normalisation::Unorm;
      break;
    case Modifier::Signed:
    case Modifier::Unsigned:
      if (require(type->isNumeric() && unsignedKind(type->scalar), SignOnNonInteger) &&
          written.modifier == Modifier::Unsigned)
        type.type = ir::withScalar(type.type, *unsignedKind(type->scalar));
      break;
    default: break;
  }
}

/// `#pragma pack_matrix` reaches only what is a matrix before any template has its arguments: not an alias of an array.
syntax::MatrixOrder packedOrder(Context& cx, const ir::Type* type, const syntax::Type& written) {
  if (!type->isMatrix() || written.kind != syntax::TypeKind::Named) return syntax::MatrixOrder::Unspecified;
  if (!mentionsTemplateParameter(cx, written.name)) return written.packMatrix;
  // An alias carries this along, so that the pragma does not reach its uses either.
  return cx.options.language.rowMajorMatrices ? syntax::MatrixOrder::RowMajor : syntax::MatrixOrder::ColumnMajor;
}

/// `struct Light` declares the struct if nothing has yet.
void declareIfUnknown(Context& cx, const syntax::Name& name) {
  if (name.isQualified() || name.last().hasArguments || name.identifier()->builtin ||
      lookup(cx, name, Want::Type).symbol)
    return;
  Scope* home = cx.scope;
  while (home->kind == ScopeKind::Record || home->kind == ScopeKind::TemplateParameters) home = home->parent;
  const InScope around(cx, home);
  declareRecord(cx, {.kind = syntax::DeclKind::Struct, .declarator = {name, name.last().location}});
}

QualType resolveUnmodified(Context& cx, const syntax::Type& written) {
  switch (written.kind) {
    case syntax::TypeKind::Error: return {};
    case syntax::TypeKind::Named:
      if (written.keyword == syntax::TypeKeyword::Struct) declareIfUnknown(cx, written.name);
      return resolveTypeName(cx, written.name);
    case syntax::TypeKind::Defined: return declareRecord(cx, *written.definition);
    case syntax::TypeKind::Decltype: return declaredTypeOf(cx, *written.operand);
    case syntax::TypeKind::Auto: cx.report(written.range, MisplacedAuto); return {};
  }
  return {};
}

/// HLSL lets `<>` be left out.
bool needsNoArguments(const Symbol& symbol) {
  return symbol.is(SymbolKind::TypeTemplate) && llvm::all_of(symbol.pattern->first.header->parameters, hasDefault);
}

struct Footprint {
  uint64_t size = 0;
  uint64_t alignment = 1;
};

Footprint footprintOf(const ir::Type* type) {
  if (type->isArray()) {
    const Footprint element = footprintOf(type->element);
    return {element.size * type->length, element.alignment};
  }
  if (type->isStruct()) {
    Footprint whole;
    for (const ir::Field& field : type->record->fields) {
      const Footprint part = footprintOf(field.type);
      whole = {llvm::alignTo(whole.size, part.alignment) + part.size, std::max(whole.alignment, part.alignment)};
    }
    return {llvm::alignTo(whole.size, whole.alignment), whole.alignment};
  }
  if (type->is(ir::ObjectKind::SpirvType))
    return {type->object.spirv->size, std::max(type->object.spirv->alignment, 1U)};
  const uint64_t bytes = type->isObject() ? sizeof(uint64_t) : ir::bitWidth(type->scalar) / 8;
  return {bytes * type->components(), bytes};
}

}  // namespace

QualType typeOfSymbol(Context& cx, Symbol& symbol, const syntax::NamePart& part) {
  if (symbol.pattern && (part.hasArguments || needsNoArguments(symbol))) {
    const Symbol* instance = instantiate(cx, *symbol.pattern, part);
    return instance ? instance->type : QualType{};
  }
  if (symbol.is(SymbolKind::Type) && !part.hasArguments) return symbol.type;
  if (symbol.is(SymbolKind::Type))
    cx.report(part.location, NotATemplate, part.identifier->text);
  else if (symbol.is(SymbolKind::TypeTemplate))
    cx.report(part.location, MissingTemplateArguments, part.identifier->text);
  else if (!symbol.is(SymbolKind::Invalid) && !symbol.is(SymbolKind::Dependent))
    cx.report(part.location, NotAType, part.identifier->text);
  return {};
}

QualType resolveTypeName(Context& cx, const syntax::Name& name) {
  if (const syntax::Expr* operand = operandOfDecltype(name.last())) return declaredTypeOf(cx, *operand);
  const Found found = lookup(cx, name, Want::Type);
  if (found.symbol) return typeOfSymbol(cx, *found.symbol, name.last());
  const syntax::BuiltinType builtin = name.identifier()->builtin;
  if (builtin && (reachesBuiltins(cx, found) || (builtin.inVk && reachesVk(cx, found))))
    return resolveBuiltinType(cx, name.last());
  if (found.failed) return {};
  if (Symbol* value = lookup(cx, name).symbol) return typeOfSymbol(cx, *value, name.last());
  reportUnknown(cx, name, found, Want::Type);
  return {};
}

QualType applyModifiers(Context& cx, QualType type, const syntax::Type& written) {
  if (type->isError()) return type;
  if (type.order == syntax::MatrixOrder::Unspecified && written.packMatrix != syntax::MatrixOrder::Unspecified)
    type.order = packedOrder(cx, type.type, written);
  for (const syntax::WrittenModifier& modifier : written.modifiers) applyModifier(cx, type, modifier);
  return type;
}

QualType resolveType(Context& cx, const syntax::Type& written) {
  HLSL2X_ENSURE_STACK(resolveType(cx, written));
  const QualType type = applyModifiers(cx, resolveUnmodified(cx, written), written);
  return written.dimensions.empty() ? type : applyDimensions(cx, type, written.dimensions, written.range);
}

QualType resolveCompleteType(Context& cx, const syntax::Type& written) {
  const QualType type = resolveType(cx, written);
  return requireComplete(cx, type.type, written.range) ? type : QualType{};
}

unsigned levelsAround(Context& cx, const ir::Type* inner, SourceRange where) {
  unsigned levels = 1;
  for (; inner->element && !inner->is(ir::ObjectKind::BufferPointer); inner = inner->element) ++levels;
  if (const Record* record = inner->isStruct() ? cx.recordOf(inner) : nullptr) levels += record->levels;
  if (levels > kMostTypeLevels) cx.diagnostics.fatal(where, TypeTooDeep, kMostTypeLevels);
  return levels;
}

const ir::Type* checkedArrayType(Context& cx, const ir::Type* element, uint64_t length, SourceRange where) {
  levelsAround(cx, element, where);
  if (element->isVoid() || element->kind == ir::TypeKind::String)
    cx.report(where, BadArrayElement, element);
  else if (element->isArray() && element->length == 0)
    cx.report(where, InnerSizeMissing);
  else if (length > kMostArrayLeaves / std::max<uint64_t>(ir::leafCount(element), 1))
    cx.report(where, ArrayTooLarge, kMostArrayLeaves);
  else
    return cx.module.arrayType(element, static_cast<uint32_t>(length));
  return ir::errorType();
}

QualType applyDimensions(Context& cx, QualType element, syntax::List<syntax::Expr> dimensions, SourceRange where) {
  for (const syntax::Expr* dimension : llvm::reverse(dimensions)) {
    if (!requireComplete(cx, element.type, where)) return {};
    if (element.isReference) {
      cx.report(where, ArrayOfReferences);
      return {};
    }
    const std::optional<int64_t> length =
        dimension ? strictConstant(cx, analyseExpr(cx, *dimension), "the size of an array") : 0;
    if (!length) return {};
    if (dimension && *length < 1) {
      cx.report(dimension->range, ArraySizeNotPositive, *length);
      return {};
    }
    element.type = checkedArrayType(cx, element.type, *length, where);
  }
  return element;
}

bool tryComplete(Context& cx, const ir::Type* type, SourceRange where) {
  if (!type->isStruct()) return !type->isError();
  Record* record = cx.recordOf(type);
  if (!record) return !isHeapElement(cx, type);
  if (record->state == Record::State::Declared && (record->origin || record->instantiatedFrom))
    instantiateMembers(cx, *record, where);
  return record->state == Record::State::Complete;
}

bool requireComplete(Context& cx, const ir::Type* type, SourceRange where) {
  if (tryComplete(cx, type, where)) return true;
  if (!type->isError()) cx.report(where, isHeapElement(cx, type) ? UntypedHeapElement : IncompleteType, type);
  return false;
}

const ir::Type* baseOf(const ir::Type* type) {
  const bool hasBase = type->isStruct() && !type->record->fields.empty() && type->record->fields.front().isBase;
  return hasBase ? type->record->fields.front().type : nullptr;
}

bool derivesFrom(const ir::Type* derived, const ir::Type* base) {
  for (const ir::Type* ancestor = baseOf(derived); ancestor; ancestor = baseOf(ancestor))
    if (ancestor == base) return true;
  return false;
}

bool isPlainData(const ir::Type* type) {
  return type->isNumeric() || !ir::contains(type, [](const ir::Type* part) {
           return part->isVoid() || part->kind == ir::TypeKind::String ||
                  (part->isObject() &&
                   !isOneOf(part->object.kind, ir::ObjectKind::BufferPointer, ir::ObjectKind::SpirvType));
         });
}

bool containsResource(const ir::Type* type) {
  return ir::contains(type, [](const ir::Type* part) { return part->isResource(); });
}

bool isDescriptor(const ir::Type* type) {
  const ir::Type* element = type->withoutArrays();
  return element->isResource() || (element->is(ir::ObjectKind::SpirvType) && element->object.spirv->size == 0);
}

uint64_t sizeOf(const ir::Type* type) { return footprintOf(type).size; }

}  // namespace hlsl2x::sema
