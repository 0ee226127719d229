// Writes declarations out again, for an editor to show.
#include <llvm/ADT/StringExtras.h>

#include "editor/declarations.h"
#include "sema/expressions.h"

namespace hlsl2x::editor {
namespace {

std::string spell(const syntax::Expr& expr) {
  const std::string call = sema::spellAsCall("", &expr);
  return call.empty() ? "..." : call.substr(1, call.size() - 2);
}

std::string spellDimensions(syntax::List<syntax::Expr> dimensions) {
  std::string text;
  for (const syntax::Expr* size : dimensions) text += "[" + (size ? spell(*size) : "") + "]";
  return text;
}

std::string spell(const syntax::Name& name) {
  std::string text;
  for (const syntax::NamePart& part : name.parts) {
    if (name.global || !text.empty()) text += "::";
    text += part.identifier->text;
    if (!part.hasArguments) continue;
    std::vector<std::string> arguments;
    for (const auto& [type, value] : part.arguments) arguments.push_back(type ? editor::spell(*type) : spell(*value));
    text += "<" + llvm::join(arguments, ", ") + ">";
  }
  return text;
}

std::string spell(const syntax::Register& place) {
  std::vector<std::string> parts;
  if (!place.profile.empty()) parts.push_back(place.profile.str());
  if (place.registerClass != 0) parts.push_back(place.registerClass + std::to_string(place.number));
  if (place.offset && !parts.empty()) parts.back() += spellDimensions(place.offset);
  if (place.space) parts.push_back("space" + std::to_string(*place.space));
  return " : register(" + llvm::join(parts, ", ") + ")";
}

/// What follows the name, or a function's parameters.
std::string spellEnding(const syntax::Declarator& declarator) {
  std::string text = spellDimensions(declarator.dimensions);
  for (const syntax::Semantic& semantic : declarator.bindings->semantics) text += " : " + semantic.text.str();
  for (const syntax::Register& place : declarator.bindings->registers) text += spell(place);
  if (declarator.bitWidth) text += " : " + spell(*declarator.bitWidth);
  return text;
}

std::string spell(const syntax::TemplateParameter& parameter) {
  return (parameter.type ? editor::spell(*parameter.type) : "typename") +
         (parameter.name ? " " + parameter.name->text.str() : "");
}

std::string spellHeaders(const syntax::Decl& decl) {
  std::string text;
  for (const syntax::TemplateHeader& header : decl.templates) {
    std::vector<std::string> parameters;
    for (const syntax::TemplateParameter& parameter : header.parameters) parameters.push_back(spell(parameter));
    text += "template <" + llvm::join(parameters, ", ") + "> ";
  }
  return text;
}

/// The namespaces and structs around it, as in "sky::Light::".
std::string qualifierOf(const Declaration& declaration) {
  const Declaration* parent = declaration.parent;
  if (!parent || isOneOf(parent->kind, SymbolKind::Function, SymbolKind::Method)) return "";
  const bool qualifies = parent->name && parent->kind != SymbolKind::Buffer;
  return qualifierOf(*parent) + (qualifies ? parent->name->text.str() + "::" : "");
}

}  // namespace

std::string spell(const syntax::Type& type) {
  std::string text;
  for (const syntax::WrittenModifier& written : type.modifiers)
    text += syntax::spellingOf(written.modifier).str() + " ";
  switch (type.kind) {
    case syntax::TypeKind::Error: break;
    case syntax::TypeKind::Named: text += spell(type.name); break;
    case syntax::TypeKind::Defined:
      text += type.definition->is(syntax::DeclKind::Enum) ? "enum " : "struct ";
      text += type.definition->declarator.name.empty() ? "{...}" : spell(type.definition->declarator.name);
      break;
    case syntax::TypeKind::Decltype: text += "decltype(" + spell(*type.operand) + ")"; break;
    case syntax::TypeKind::Auto: text += "auto"; break;
  }
  return text + spellDimensions(type.dimensions);
}

Signature spellFunction(const syntax::Decl& decl, llvm::StringRef qualifier) {
  Signature signature{spellHeaders(decl) + spell(*decl.type) + " " + qualifier.str() + spell(decl.declarator.name) +
                      "("};
  std::string& text = signature.label;
  for (const syntax::Parameter& parameter : decl.parameters) {
    if (!signature.parameters.empty()) text += ", ";
    const auto begin = static_cast<uint32_t>(text.size());
    const syntax::Declarator& declarator = parameter.declarator;
    text += spell(*parameter.type) + (declarator.name.empty() ? "" : " ") + spell(declarator.name) +
            spellEnding(declarator);
    if (declarator.initialiser) text += " = " + spell(*declarator.initialiser);
    signature.parameters.push_back({begin, static_cast<uint32_t>(text.size())});
  }
  text += (decl.isConstMethod ? ") const" : ")") + spellEnding(decl.declarator);
  signature.documentation = withoutMarkers(decl.comment);
  return signature;
}

std::string spell(const Declaration& declaration) {
  const syntax::Decl& decl = *declaration.decl;
  if (!declaration.declarator) return spell(syntax::TemplateParameter{declaration.name, {}, declaration.type});
  const std::string qualifier = qualifierOf(declaration);
  const std::string name = qualifier + spell(declaration.declarator->name) + spellEnding(*declaration.declarator);
  switch (declaration.kind) {
    case SymbolKind::Function:
    case SymbolKind::Method: return spellFunction(decl, qualifier).label;
    case SymbolKind::Namespace: return "namespace " + name;
    case SymbolKind::Buffer: return (decl.isTextureBuffer ? "tbuffer " : "cbuffer ") + name;
    case SymbolKind::Enumerator: return name;
    case SymbolKind::Enum:
      return (decl.isScoped ? "enum class " : "enum ") + name + (decl.type ? " : " + spell(*decl.type) : "");
    case SymbolKind::Struct:
      return spellHeaders(decl) + (decl.isInterface ? "interface " : "struct ") + name +
             (decl.bases.empty() ? "" : " : " + spell(*decl.bases.front()));
    case SymbolKind::Parameter: return spell(*declaration.type) + " " + name;
    default: break;
  }
  if (declaration.kind == SymbolKind::Typedef && !declaration.has(syntax::Modifier::Typedef))
    return spellHeaders(decl) + "using " + name + " = " + spell(*declaration.type);
  return spellHeaders(decl) + spell(*declaration.type) + " " + name;
}

std::string withoutMarkers(llvm::StringRef comment) {
  const bool isBlock = comment.consume_front("/*");
  if (isBlock) comment.consume_back("*/");
  std::string text;
  for (llvm::StringRef line : llvm::split(comment, '\n')) {
    line = line.trim().ltrim(isBlock ? "*" : "/");
    if (!line.consume_front("!<") && !line.consume_front("<")) line.consume_front("!");
    // A rule across the page says nothing.
    if (line.find_first_not_of(" \t-=*/_#") != llvm::StringRef::npos) text += line.trim();
    text += '\n';
  }
  return llvm::StringRef(text).trim().str();
}

}  // namespace hlsl2x::editor
