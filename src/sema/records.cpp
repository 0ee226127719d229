// Structs and enums.
#include "ir/fold.h"
#include "sema/annotations.h"
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/dxc_constants.h"
#include "sema/dxc_rules.h"
#include "sema/expressions.h"
#include "sema/lookup.h"
#include "sema/observer.h"
#include "sema/ray_payloads.h"
#include "sema/templates.h"
#include "sema/types.h"
#include "syntax/parse.h"

namespace hlsl2x::sema {
namespace {

using RecordState = Record::State;

HLSL2X_ERROR(BadBase, "base-type", "a struct cannot derive from '{0}'");
HLSL2X_ERROR(SeveralBases, "base-type", "a struct can have only one base that is not an interface");
HLSL2X_ERROR(BadFieldType, "field-type", "field '{0}' cannot be of type '{1}'");
HLSL2X_ERROR(FieldInitialiser, "field-initialiser", "a field cannot have an initialiser unless it is static");
HLSL2X_ERROR(BitFieldType, "bit-field", "a bit-field must be an integer or an enum, not '{0}'");
HLSL2X_ERROR(BitFieldWidth, "bit-field", "the width of this bit-field must be from 1 to {0}, not {1}");
HLSL2X_ERROR(BitFieldBinding, "bit-field", "a bit-field cannot have a semantic, a register or an offset");
HLSL2X_WARNING(WidthAsSemantic, "semantic-identifier-collision",
               "'{0}' is read as a semantic; for the width of a bit-field, write '({0})'");
HLSL2X_ERROR(EnumBase, "enum-type", "the type under an enum must be an integer, not '{0}'");
HLSL2X_ERROR(EnumForward, "enum-type", "an enum can be declared before its definition only with its underlying type");
HLSL2X_ERROR(EnumeratorRange, "enum-value", "{0} does not fit in '{1}'");
HLSL2X_ERROR(StructTooLarge, "limit-struct-size", "struct is too large: the limit is {0} {1}");

constexpr uint64_t kMostStructLeaves = uint64_t{1} << 26;
constexpr uint64_t kMostNestedFields = 65536;
/// Each use of an inherited field is a path through all the bases between.
constexpr unsigned kMostAncestors = 256;

/// A struct that holds two of another doubles with each level, and so would the cost of every walk over it.
void checkSize(Context& cx, Record& record) {
  const ir::Struct& definition = *record.type->record;
  for (const ir::Field& field : definition.fields) {
    const Record* inner = field.type->isNumeric() ? nullptr : cx.recordOf(field.type->withoutArrays());
    record.nestedFields += 1 + (inner ? inner->nestedFields : 0);
    record.levels = std::max(record.levels, levelsAround(cx, field.type, field.range));
    const bool holdsStruct = inner && field.type->isStruct();
    record.leafCount +=
        holdsStruct ? inner->leafCount : std::max<uint64_t>(ir::leafCount(field.type), field.bitFields.size());
  }
  if (record.nestedFields > kMostNestedFields)
    cx.diagnostics.fatal(definition.range, StructTooLarge, kMostNestedFields,
                         "fields, counting those of inner structs");
  if (record.leafCount > kMostStructLeaves)
    cx.diagnostics.fatal(definition.range, StructTooLarge, kMostStructLeaves, "scalars or resources");
}

Record* addRecord(Context& cx, const ir::Type* type, llvm::StringRef qualifiedName) {
  Record* record = cx.arena.make<Record>(type, cx.newScope(ScopeKind::Record, cx.scope));
  record->members->record = record;
  record->members->prefix = cx.module.arena.save(qualifiedName + "::");
  const Scope* outer = cx.scope;
  record->inTemplate = outer->kind == ScopeKind::TemplateParameters || (outer->record && outer->record->inTemplate);
  return cx.records[type] = record;
}

/// The struct or enum that this declaration repeats, or null.
Record* earlierRecord(Context& cx, const syntax::Decl& decl) {
  const syntax::Name& name = decl.declarator.name;
  if (name.empty()) return nullptr;
  const Symbol* symbol = name.isQualified() ? lookup(cx, name, Want::Type).symbol : cx.scope->find(name.identifier());
  while (symbol && !symbol->namesType()) symbol = symbol->hidden;
  Record* record = symbol && symbol->isTag ? cx.recordOf(symbol->type.type) : nullptr;
  const bool fits = record && record->type->isEnum() == decl.is(syntax::DeclKind::Enum) &&
                    (!decl.isDefinition || record->state == RecordState::Declared);
  if (fits && cx.observer) cx.observer->redeclared(decl.declarator.location, symbol->location);
  return fits ? record : nullptr;
}

void declareTag(Context& cx, const syntax::Decl& decl, Record& record) {
  record.isAnonymous = decl.declarator.name.empty();
  declareName(cx, SymbolKind::Type, decl.declarator.name.identifier(), decl.declarator.location, true)->type = {
      record.type};
}

void addBase(Context& cx, Record& record, const syntax::Type& written) {
  const ir::Type* type = resolveCompleteType(cx, written).type;
  if (type->isError()) return;
  const Record* base = type->isStruct() ? cx.recordOf(type) : nullptr;
  std::vector<ir::Field>& fields = record.type->record->fields;
  if (!base || record.isInterface) {
    cx.report(written.range, BadBase, type);
  } else if (!base->isInterface && !fields.empty()) {
    cx.report(written.range, SeveralBases);
  } else if (!base->isInterface) {
    record.ancestors = base->ancestors + 1;
    if (record.ancestors > kMostAncestors)
      cx.diagnostics.fatal(written.range, StructTooLarge, kMostAncestors, "levels of bases");
    fields.push_back({.name = "base", .type = type, .range = written.range, .isBase = true});
    record.members->import(cx.arena, base->members, record.inTemplate && mentionsTemplateParameter(cx, written.name));
  }
}

/// Adds fields to a struct. Bit-fields share a unit while their types have one size and they fit.
class FieldList {
 public:
  FieldList(Context& cx, const Record& record) : cx_(cx), fields_(record.type->record->fields) {}

  /// `struct { ... };` is a field without a name, whose own fields are named as those of the struct around it.
  void addAnonymous(const syntax::Decl& decl) {
    Record* inner = cx_.recordOf(declareRecord(cx_, decl).type);
    Symbol* holder = declareName(cx_, SymbolKind::Field, nullptr, decl.range.begin);
    holder->field = fields_.size();
    inner->holder = holder;
    cx_.scope->import(cx_.arena, inner->members);
    fields_.push_back({cx_.module.arena.save("unnamed" + llvm::Twine(holder->field)), inner->type, decl.range});
    unitIsOpen_ = false;
  }

  void add(const syntax::Decl& decl) {
    checkModifiers(cx_, *decl.type, Site::Field);
    const QualType base = resolveType(cx_, *decl.type);
    for (const syntax::Declarator& declarator : decl.declarators) {
      Declared declared{Site::Field,
                        declarator,
                        decl.type,
                        decl.attributes,
                        applyDimensions(cx_, base, declarator.dimensions, declarator.location),
                        decl.comment};
      annotate(cx_, declared);
      Symbol* symbol = declareName(cx_, SymbolKind::Invalid, declarator.name.identifier(), declarator.location);
      symbol->type = declared.type;
      if (!check(declared)) continue;
      if (declarator.bitWidth) {
        addBitField(declared, *symbol);
        continue;
      }
      checkSemantic(declared);
      unitIsOpen_ = false;
      symbol->kind = SymbolKind::Field;
      symbol->field = fields_.size();
      fields_.push_back(makeField(cx_, declared));
    }
  }

 private:
  bool check(const Declared& declared) {
    const syntax::Declarator& declarator = declared.declarator;
    const QualType& type = declared.type;
    if (declarator.initialiser) cx_.report(declarator.initialiser->range, FieldInitialiser);
    if (!requireComplete(cx_, type.type, declarator.location)) return false;
    if (!type->isVoid() && type->kind != ir::TypeKind::String && !type.groupshared &&
        !(type->isArray() && type->length == 0))
      return true;
    cx_.report(declarator.location, BadFieldType, declarator.name.text(),
               (type.groupshared ? "groupshared " : "") + describe(type.type));
    return false;
  }

  /// `uint flags : kFlagBits` takes a whole uint.
  void checkSemantic(const Declared& declared) {
    const ir::Annotations& annotations = *declared.annotations;
    if (annotations.semantic.empty() || !withoutEnum(declared.type.type)->isScalar() ||
        ir::isFloat(declared.type->scalar))
      return;
    const syntax::NamePart word{cx_.unit.identifiers.find(annotations.semantic)};
    const Symbol* symbol = lookup(cx_, {word}).symbol;
    // DXC overlooks enumerators, and a build that swaps us in may treat warnings as errors.
    const bool isConstant = symbol && symbol->is(SymbolKind::Constant) && cx_.options.convention == Convention::Native;
    if (isConstant ||
        (symbol && symbol->is(SymbolKind::Variable) && symbol->type->isScalar() && ir::isInteger(symbol->type->scalar)))
      cx_.report(annotations.semanticRange, WidthAsSemantic, annotations.semantic);
  }

  std::optional<int64_t> checkedWidth(const Declared& declared) {
    const syntax::Declarator& declarator = declared.declarator;
    const ir::Type* type = declared.type.type;
    const std::optional<int64_t> width =
        strictConstant(cx_, analyseExpr(cx_, *declarator.bitWidth), "the width of a bit-field", MayRead::FloatsToo);
    if (!withoutEnum(type)->isScalar() || ir::isFloat(type->scalar))
      cx_.report(declarator.location, BitFieldType, type);
    else if (!declarator.bindings->semantics.empty() || !declarator.bindings->registers.empty())
      cx_.report(declarator.location, BitFieldBinding);
    else if (width && (*width < (declarator.name.empty() ? 0 : 1) || *width > ir::bitWidth(type->scalar)))
      cx_.report(declarator.bitWidth->range, BitFieldWidth, ir::bitWidth(type->scalar), *width);
    else
      return width;
    return std::nullopt;
  }

  void addBitField(const Declared& declared, Symbol& symbol) {
    const std::optional<int64_t> width = checkedWidth(declared);
    if (width.value_or(0) == 0) {
      unitIsOpen_ = false;
      return;
    }
    const ir::ScalarKind kind = declared.type->scalar;
    const unsigned bits = ir::bitWidth(kind);
    if (!unitIsOpen_ || ir::bitWidth(fields_.back().type->scalar) != bits || usedBits_ + *width > bits) {
      ir::Field& unit = fields_.emplace_back(makeField(cx_, declared));
      unit.type = ir::scalarType(ir::integerKind(bits, ir::isSigned(kind)));
      if (unit.name.empty()) unit.name = "padding";
      unitIsOpen_ = true;
      usedBits_ = 0;
    }
    std::vector<ir::BitField>& unit = fields_.back().bitFields;
    symbol.kind = SymbolKind::Field;
    symbol.field = fields_.size() - 1;
    symbol.bitField = unit.size();
    unit.push_back({declared.declarator.name.text(), declared.type.type, static_cast<uint8_t>(usedBits_),
                    static_cast<uint8_t>(*width)});
    usedBits_ += *width;
  }

  Context& cx_;
  std::vector<ir::Field>& fields_;
  bool unitIsOpen_ = false;
  unsigned usedBits_ = 0;
};

/// An enum without a written type is unsigned unless an enumerator is negative, and as wide as they need.
ir::ScalarKind kindThatHolds(llvm::ArrayRef<ir::Expr*> values) {
  const bool isSigned = llvm::any_of(
      values, [](const ir::Expr* each) { return ir::isSigned(each->type->scalar) && each->value.asInt() < 0; });
  const bool isNarrow = llvm::all_of(values, [&](const ir::Expr* each) {
    return isSigned ? llvm::isInt<32>(each->value.asInt()) : llvm::isUInt<32>(each->value.bits);
  });
  return ir::integerKind(isNarrow ? 32 : 64, isSigned);
}

void defineEnumerators(Context& cx, Record& record, const syntax::Decl& decl) {
  Scope* outer = cx.scope;
  const InScope inside(cx, record.members);
  const bool isFixed = decl.type || decl.isScoped;
  ir::ScalarKind kind = record.type->scalar;
  std::vector<ir::Expr*> values;
  int64_t next = 0;
  for (const syntax::Declarator& declarator : decl.declarators) {
    if (declarator.initialiser) {
      ir::Expr* written = analyseExpr(cx, *declarator.initialiser);
      const std::optional<int64_t> given = strictConstant(cx, written, "an enumerator", MayRead::FloatsToo);
      if (given && !isFixed) kind = settledType(written)->scalar;
      next = given.value_or(next);
    }
    const auto convert = [&] { return ir::convertScalar(ir::Scalar::ofInt(next), ir::ScalarKind::Int64, kind); };
    const unsigned bits = ir::bitWidth(kind);
    if (!isFixed && convert().asInt() != next)
      kind = ir::ScalarKind::Int64;
    else if ((!llvm::isIntN(bits, next) && !llvm::isUIntN(bits, next)) ||
             (followsDxc(cx) && !declarator.initialiser && convert().asInt() != next))
      cx.report(declarator.location, EnumeratorRange, next, ir::scalarType(kind));

    // Until the closing brace an enumerator is a plain integer, so that later ones can compute with it.
    values.push_back(cx.at(declarator.location).literal(ir::scalarType(kind), convert()));
    next = static_cast<int64_t>(values.back()->value.bits + 1);
    const InScope visible(cx, record.isScopedEnum ? record.members : outer);
    Symbol* symbol = declareName(cx, SymbolKind::Constant, declarator.name.identifier(), declarator.location);
    symbol->constant = values.back();
    if (!record.isScopedEnum) record.members->add(cx.arena, cx.arena.make<Symbol>(*symbol));
  }
  // The type had to exist before its enumerators, but no code that runs has used it yet.
  if (!isFixed) const_cast<ir::Type*>(record.type)->scalar = kindThatHolds(values);
  for (ir::Expr* value : values) value->type = record.type;
}

Record* newEnum(Context& cx, const syntax::Decl& decl) {
  if (!decl.isDefinition && !decl.type && !decl.isScoped) cx.report(decl.declarator.location, EnumForward);
  const ir::Type* underlying = decl.type ? resolveType(cx, *decl.type).type : ir::intType();
  if (!underlying->isScalar() || ir::isFloat(underlying->scalar)) {
    if (!underlying->isError()) cx.report(decl.type->range, EnumBase, underlying);
    underlying = ir::intType();
  }
  const llvm::StringRef name = cx.qualify(decl.declarator.name.empty() ? "unnamed" : decl.declarator.name.text());
  Record* record = addRecord(cx, cx.module.addEnum(name, underlying->scalar), name);
  record->isScopedEnum = decl.isScoped;
  return record;
}

}  // namespace

Record* newStruct(Context& cx, llvm::StringRef name, SourceRange where) {
  const llvm::StringRef qualified = cx.qualify(name);
  return addRecord(cx, cx.module.addStruct(qualified, where)->type, qualified);
}

void defineStruct(Context& cx, Record& record, const syntax::Decl& decl) {
  record.state = RecordState::BeingDefined;
  record.isInterface = decl.isInterface;
  ir::Struct& definition = *record.type->record;
  definition.range = decl.declarator.location;
  definition.isClass = decl.isClass;
  if (!decl.comment.empty()) definition.annotations = cx.module.arena.make<ir::Annotations>(decl.comment);

  const Elsewhere inside(cx, record.members);
  ++cx.recordDepth;
  for (const syntax::Type* base : decl.bases) addBase(cx, record, *base);
  FieldList fields(cx, record);
  for (const syntax::Decl* member : decl.members) {
    if (member->is(syntax::DeclKind::Variables) && member->templates.empty() &&
        !member->type->has(syntax::Modifier::Static))
      fields.add(*member);
    else if (member->is(syntax::DeclKind::Struct) && member->isDefinition && member->declarator.name.empty())
      fields.addAnonymous(*member);
    else
      analyseDeclaration(cx, *member);
  }
  markRayPayload(cx, definition, decl);
  record.state = RecordState::Complete;
  checkSize(cx, record);
  if (--cx.recordDepth != 0) return;
  for (Callable* method : std::exchange(cx.pendingMethods, {})) analyseBody(cx, *method);
}

QualType declareRecord(Context& cx, const syntax::Decl& decl) {
  if (cx.checksPattern()) {
    declareAsDependent(cx, decl);
    return {};
  }
  const bool isEnum = decl.is(syntax::DeclKind::Enum);
  Record* record = earlierRecord(cx, decl);
  if (!record) {
    const syntax::Name& name = decl.declarator.name;
    record =
        isEnum ? newEnum(cx, decl) : newStruct(cx, name.empty() ? "unnamed" : name.text(), decl.declarator.location);
    declareTag(cx, decl, *record);
  }
  if (decl.isDefinition && isEnum) {
    record->state = RecordState::Complete;
    defineEnumerators(cx, *record, decl);
  } else if (decl.isDefinition && cx.scope->record && record->inTemplate && !record->isAnonymous) {
    record->instantiatedFrom = &decl;
  } else if (decl.isDefinition) {
    defineStruct(cx, *record, decl);
  }
  return {record->type};
}

}  // namespace hlsl2x::sema
