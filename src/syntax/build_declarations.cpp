#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "support/containers.h"
#include "support/one_of.h"
#include "syntax/comments.h"
#include "syntax/messages.h"
#include "syntax/syntax_limits.h"
#include "syntax/tree_builder.h"

namespace hlsl2x::syntax {
namespace {

/// The types that are keywords in C.
bool isKeywordType(const BuiltinType& type) {
  return type.columns == 0 && (type.kind == Builtin::Void || type.kind == Builtin::Bool || type.kind == Builtin::Int ||
                               type.kind == Builtin::Float || type.kind == Builtin::Double);
}

/// `ps`, `vs_5_0`...
bool isProfile(llvm::StringRef text) {
  return text.size() >= 2 && text[1] == 's' && llvm::StringRef("vpgchd").contains(text[0]) &&
         (text.size() == 2 || text[2] == '_');
}

}  // namespace

/// Copies the list each time, so the limit keeps the cost down.
template <typename T>
void TreeBuilder::append(llvm::ArrayRef<T>& list, const T& item) {
  if (list.size() == kMaxNesting)
    diagnostics_.fatal(last().location, diag::ChainTooLong, "this declaration's list of qualifiers", kMaxNesting);
  llvm::SmallVector<T, 2> longer(list);
  longer.push_back(item);
  list = copy(longer);
}

llvm::StringRef TreeBuilder::commentOf(const Token& first) {
  CommentPlace place;
  if ((first.flags & kAfterComment) && (first.flags & kStartsLine)) place.start = first.location;
  if ((reader_.position()->flags & kAfterComment) && last().is(TokenKind::Semicolon)) place.semicolon = last().location;
  if (!place.start && !place.semicolon) return {};
  const llvm::StringRef comment = commentAt(place, sources_);
  return keepsComments ? notes.comments.emplace_back(place, arena_.save(comment), sources_).text : comment;
}

void TreeBuilder::endDeclaration(Decl* decl, const Token& first, DeclList* into) {
  if (decl->is(DeclKind::Variables) && decl->declarators.empty()) return;
  decl->range = {first.location, last().location};
  decl->comment = commentOf(first);
  into->push_back(decl);
}

SymbolTable* TreeBuilder::membersOf(const Type& type) {
  const Name& name = type.kind == TypeKind::Defined ? type.definition->declarator.name : type.name;
  return scopes_.find(name.parts, name.global).members;
}

Declarator TreeBuilder::declare(const Name& name, const Type& type) {
  const Identifier* identifier = name.identifier();
  if (isKeywordType(identifier->builtin)) diagnostics_.report(name.range(), diag::ReservedWord, identifier->text);
  if (!name.isQualified()) {
    scopes_.declare(identifier, type.has(Modifier::Typedef) ? Symbol{Symbol::Kind::Type, false, membersOf(type)}
                                                            : Symbol{Symbol::Kind::Value});
  }
  enterQualifiers(name);
  return {name, name.last().location};
}

void TreeBuilder::nameDeclaration(Decl* decl, const Name& name) { decl->declarator = {name, name.last().location}; }

void TreeBuilder::typeAlone(Decl* decl) {
  const Type& type = *std::exchange(decl->type, nullptr);
  if (type.kind == TypeKind::Defined) {
    Decl whole = *type.definition;
    whole.templates = decl->templates;
    for (const Attribute& attribute : decl->attributes) append(whole.attributes, attribute);
    *decl = whole;
  } else if (type.keyword != TypeKeyword::None && !type.name.isQualified()) {
    decl->kind = DeclKind::Struct;
    nameDeclaration(decl, type.name);
    scopes_.declareWithMembers(type.name.identifier(), Symbol::Kind::Type);
  } else if (!type.modifiers.empty() && type.modifiers.back().location == type.range.end &&
             !isOneOf(type.modifiers.back().modifier, Modifier::Const, Modifier::Volatile, Modifier::Static)) {
    diagnostics_.report(type.range.end, diag::ModifierAsName, spellingOf(type.modifiers.back().modifier));
  } else if (!decl->isInstantiation) {
    diagnostics_.report(type.range, diag::DeclaresNothing);
  }
}

void TreeBuilder::variables(Decl* decl, const DeclaratorList& declarators) {
  decl->kind = decl->type->has(Modifier::Typedef) ? DeclKind::Typedef : DeclKind::Variables;
  decl->declarators = copy(declarators);
}

List<Expr> TreeBuilder::dimensions(const ExprList& sizes) {
  if (sizes.size() > kMaxNesting) diagnostics_.fatal(last().location, diag::NestedTooDeeply, kMaxNesting);
  return copy(sizes);
}

void TreeBuilder::refuseIndirection() {
  diagnostics_.report(last().location, diag::NotInHlsl, last().is(TokenKind::Star) ? "pointers" : "references");
}

void TreeBuilder::bitField(Declarator* declarator, const Expr* width) {
  reader_.requireVersion(width->location, "bit-fields", kHlsl2021);
  declarator->bitWidth = width;
}

void TreeBuilder::padding(Decl* decl, const Expr* width) {
  Declarator declarator{{}, width->location};
  bitField(&declarator, width);
  variables(decl, {declarator});
}

Bindings& TreeBuilder::bindingsOf(Declarator* declarator) {
  Bindings* bindings = arena_.make<Bindings>(*declarator->bindings);
  declarator->bindings = bindings;
  return *bindings;
}

void TreeBuilder::nameAttributes(Declarator* declarator, const AttributeList& attributes) {
  Bindings& bindings = bindingsOf(declarator);
  for (const Attribute& attribute : attributes) append(bindings.attributes, attribute);
}

void TreeBuilder::semantic(Declarator* declarator) {
  append(bindingsOf(declarator).semantics, Semantic{last().spelling(), last().location});
}

void TreeBuilder::registerBinding(Declarator* declarator, llvm::ArrayRef<const Token*> words, const Expr* offset,
                                  SourceRange range) {
  Register binding{.offset = offset, .range = range};
  if (words.size() > 1 && isProfile(words[0]->spelling())) binding.profile = takeFirst(words)->spelling();
  notes.hasStageRegister |= !binding.profile.empty();
  if (const llvm::StringRef text = words[0]->spelling(); !text.starts_with("space")) {
    const Token* word = takeFirst(words);
    binding.registerClass = llvm::toLower(text[0]);
    if (!llvm::StringRef("btsuci").contains(binding.registerClass) ||
        (text.size() > 1 && text.drop_front().getAsInteger(10, binding.number))) {
      diagnostics_.report(word->location, diag::BadRegisterClass, text);
      return;
    }
  }
  if (!words.empty()) {
    llvm::StringRef text = words[0]->spelling();
    if (words.size() > 1 || !text.consume_front("space") || text.getAsInteger(10, binding.space.emplace())) {
      diagnostics_.report(words.back()->location, diag::BadRegisterSpace);
      return;
    }
  }
  append(bindingsOf(declarator).registers, binding);
}

void TreeBuilder::packOffset(Declarator* declarator, const WordList& words, SourceRange range) {
  llvm::StringRef text = words[0]->spelling();
  const llvm::StringRef component = words.size() > 1 ? words[1]->spelling() : "x";
  const size_t place = component.size() == 1 ? llvm::StringRef("xyzwrgba").find(component[0]) : llvm::StringRef::npos;
  uint32_t number = 0;
  if (!text.consume_front_insensitive("c") || (!text.empty() && text.getAsInteger(10, number)) ||
      number > UINT32_MAX / 32 || place == llvm::StringRef::npos) {
    diagnostics_.report({words.front()->location, words.back()->location}, diag::BadPackOffset);
    return;
  }
  append(bindingsOf(declarator).packOffsets, PackOffset{static_cast<uint32_t>(number * 16 + place % 4 * 4), range});
}

void TreeBuilder::payloadAccess(Declarator* declarator, const WordList& words, SourceRange range) {
  llvm::SmallVector<llvm::StringRef, 4> stages;
  for (const Token* word : llvm::drop_begin(words)) {
    stages.push_back(word->spelling());
    if (!llvm::is_contained({"caller", "anyhit", "closesthit", "miss"}, stages.back()))
      diagnostics_.report(word->location, diag::BadPayloadStage, stages.back());
  }
  append(bindingsOf(declarator).payloadAccesses, PayloadAccess{words[0]->spelling() == "write", copy(stages), range});
}

/// What is defined out of line sees the names of its struct and namespaces.
void TreeBuilder::enterQualifiers(const Name& name) {
  for (size_t count = 1; count < std::min<size_t>(name.parts.size(), kMaxNesting); ++count)
    scopes_.enter(Scopes::Kind::Block, scopes_.find(name.parts.take_front(count), name.global).members);
}

Parameter TreeBuilder::parameter(AttributeSpan attributes, const Type* type) {
  return {attributes, type, {{}, type->range.end}};
}

void TreeBuilder::methodModifier(Decl* decl) {
  if (modifier().modifier == Modifier::Const)
    decl->isConstMethod = true;
  else
    diagnostics_.report(last().location, diag::ExpectedBefore, "'{' or ';'", last().spelling());
}

void TreeBuilder::trailingResult(Decl* decl, Type* type) {
  reader_.requireVersion(type->range.begin, "trailing return types", kHlsl202x);
  if (decl->type->kind != TypeKind::Auto)
    diagnostics_.report(decl->type->range, diag::Expected, "'auto' before a function with a trailing return type");
  for (const WrittenModifier& written : decl->type->modifiers) append(type->modifiers, written);
  type->modifierMask |= decl->type->modifierMask;
  decl->type = type;
}

void TreeBuilder::function(Decl* decl, const Token& open, const Declarator& declarator, ParameterList& parameters) {
  decl->hasDecltype = reader_.hasReadSince(open, TokenKind::Decltype);
  if (parameters.size() == 1 && parameters[0].declarator.name.empty() && parameters[0].type->name.text() == "void")
    parameters.clear();
  decl->kind = DeclKind::Function;
  decl->declarator = declarator;
  decl->parameters = copy(parameters);
}

Declarator TreeBuilder::conversionName() {
  reader_.requireVersion(last().location, "overloaded operators", kHlsl2021);
  return {plainName(), last().location};
}

void TreeBuilder::beginBuffer(Decl* decl) {
  decl->kind = DeclKind::Buffer;
  decl->isTextureBuffer = last().is(TokenKind::TBuffer);
}

void TreeBuilder::enterNamespace(Decl* decl) {
  decl->kind = DeclKind::Namespace;
  const Name& name = decl->declarator.name;
  if (name.empty()) decl->declarator.location = last().location;
  if (name.parts.size() > kMaxNesting) diagnostics_.fatal(name.range(), diag::NestedTooDeeply, kMaxNesting);
  for (const NamePart& part : name.parts) {
    if (part.identifier->text == "vk") scopes_.useVk();
    scopes_.enter(Scopes::Kind::Namespace, scopes_.declareWithMembers(part.identifier, Symbol::Kind::Namespace));
  }
}

/// `namespace a::b {}` becomes one inside the other.
void TreeBuilder::endNamespace(Decl* decl, const DeclList& members) {
  decl->members = copy(members);
  for (Name& name = decl->declarator.name; name.parts.size() > 1; name.parts = name.parts.drop_back()) {
    Decl* inner = arena_.make<Decl>(*decl);
    nameDeclaration(inner, {name.parts.take_back()});
    inner->range = {inner->declarator.location, last().location};
    decl->members = arena_.copy<const Decl*>(inner);
    decl->declarator.location = name.parts.drop_back().back().location;
  }
}

void TreeBuilder::usingNamespace(Decl* decl, const Name& name) {
  decl->kind = DeclKind::UsingNamespace;
  nameDeclaration(decl, name);
  if (name.text() == "vk") scopes_.useVk();
  SymbolTable* members = scopes_.find(name.parts, name.global).members;
  if (notes.usedNamespaces.insert(members).second && notes.usedNamespaces.size() > kMaxUsedNamespaces)
    diagnostics_.fatal(name.range(), diag::TooManyUsedNamespaces, kMaxUsedNamespaces);
  scopes_.use(members);
}

void TreeBuilder::usingName(Decl* decl, const Name& name) {
  decl->kind = DeclKind::UsingName;
  nameDeclaration(decl, name);
  Symbol symbol = scopes_.find(name.parts, name.global);
  if (symbol.kind == Symbol::Kind::Unknown)
    symbol = name.identifier()->builtin.inVk ? Symbol{Symbol::Kind::Type, true} : Symbol{Symbol::Kind::Value};
  scopes_.declare(name.identifier(), symbol);
}

void TreeBuilder::alias(Decl* decl, const Name& name, const Type* type) {
  Type* element = arena_.make<Type>(*type);
  const Declarator declarator{name, name.last().location, std::exchange(element->dimensions, {})};
  decl->kind = DeclKind::Typedef;
  decl->type = element;
  decl->declarators = arena_.copy<Declarator>(declarator);
  scopes_.declare(name.identifier(), {Symbol::Kind::Type, false, membersOf(*type)});
}

void TreeBuilder::staticAssertion(Decl* decl, const Expr* condition) {
  decl->kind = DeclKind::StaticAssert;
  decl->condition = condition;
}

void TreeBuilder::enterTemplate() {
  reader_.requireVersion(last().location, "templates", kHlsl2021);
  scopes_.enter(Scopes::Kind::TemplateHeader);
}

void TreeBuilder::templateHeader(Decl* decl, const TemplateParameterList& parameters, SourceRange range) {
  append(decl->templates, TemplateHeader{copy(parameters), range.begin});
}

TemplateParameter TreeBuilder::templateParameter(const Type* type) { return {nullptr, last().location, type}; }

void TreeBuilder::nameTemplateParameter(TemplateParameter& parameter, bool isTemplate) {
  parameter.name = last().identifier;
  parameter.location = last().location;
  scopes_.declareTemplateParameter(parameter.name,
                                   {parameter.type ? Symbol::Kind::Value : Symbol::Kind::Type, isTemplate});
}

void TreeBuilder::templateArguments(NamePart* part, const TemplateArgumentList& arguments) {
  part->hasArguments = true;
  part->arguments = copy(arguments);
}

Attribute TreeBuilder::attribute(const Name& name, const ExprList& arguments, SourceRange range) {
  const llvm::StringRef scope = name.parts.size() > 1 ? name.parts[0].identifier->text : llvm::StringRef();
  return {scope, name.text(), copy(arguments), range};
}

Type* TreeBuilder::namedType(const Name& name) {
  Type* type = arena_.make<Type>(TypeKind::Named);
  type->name = name;
  return type;
}

Type* TreeBuilder::elaboratedType(const Token& keyword, const Name& name) {
  Type* type = namedType(name);
  type->keyword = keyword.spelling() == "enum" ? TypeKeyword::Enum : TypeKeyword::Struct;
  return type;
}

Type* TreeBuilder::definedType(const Decl* definition) {
  Type* type = arena_.make<Type>(TypeKind::Defined);
  type->definition = definition;
  return type;
}

Type* TreeBuilder::decltypeOf(const Expr* operand) {
  Type* type = arena_.make<Type>(TypeKind::Decltype);
  type->operand = operand;
  return type;
}

Type* TreeBuilder::finishType(Type* type, const ModifierList& modifiers, SourceRange range) {
  type->range = range;
  type->modifiers = copy(modifiers);
  for (const WrittenModifier& written : modifiers)
    type->modifierMask |= uint64_t{1} << static_cast<unsigned>(written.modifier);
  if (last().flags & (kRowMajor | kColumnMajor))
    type->packMatrix = last().flags & kRowMajor ? MatrixOrder::RowMajor : MatrixOrder::ColumnMajor;
  return type;
}

Decl* TreeBuilder::beginRecord() {
  Decl* decl = arena_.make<Decl>(DeclKind::Struct);
  decl->isDefinition = true;
  decl->isInterface = last().is(TokenKind::Interface);
  decl->isClass = last().is(TokenKind::Class);
  decl->declarator.location = last().location;
  return decl;
}

void TreeBuilder::enterRecord(Decl* decl) {
  const Name& name = decl->declarator.name;
  SymbolTable* members = nullptr;
  if (name.isQualified())
    members = scopes_.find(name.parts, name.global).members;
  else if (!name.empty())
    members = scopes_.declareWithMembers(name.identifier(), Symbol::Kind::Type);
  enterQualifiers(name);
  if (!scopes_.isInRecord()) reader_.enterOutermostRecord();
  scopes_.enter(Scopes::Kind::Record, members);
}

void TreeBuilder::addBase(TypeList& bases, const Type* base) {
  bases.push_back(base);
  scopes_.use(membersOf(*base));
}

void TreeBuilder::endRecord(Decl* decl, const TypeList& bases, const DeclList& members, SourceRange range) {
  decl->bases = copy(bases);
  decl->members = copy(members);
  decl->range = range;
  reader_.checkEndOfDefinition();
}

Decl* TreeBuilder::beginEnum() {
  reader_.requireVersion(last().location, "enums", kHlsl2017);
  Decl* decl = arena_.make<Decl>(DeclKind::Enum);
  decl->isScoped = last().is(TokenKind::ScopedEnum);
  decl->range = decl->declarator.location = last().location;
  return decl;
}

void TreeBuilder::nameEnum(Decl* decl, const Name& name) {
  nameDeclaration(decl, name);
  scopes_.declare(name.identifier(), {Symbol::Kind::Type});
}

void TreeBuilder::enterEnum(const Decl& decl) {
  if (decl.isScoped) scopes_.enter(Scopes::Kind::Block);
}

Declarator TreeBuilder::enumerator(const Name& name) {
  scopes_.declare(name.identifier(), {Symbol::Kind::Value});
  return {name, name.last().location};
}

void TreeBuilder::endEnum(Decl* decl, const DeclaratorList& enumerators, SourceRange range) {
  decl->isDefinition = true;
  decl->declarators = copy(enumerators);
  decl->range = range;
  reader_.checkEndOfDefinition();
}

}  // namespace hlsl2x::syntax
