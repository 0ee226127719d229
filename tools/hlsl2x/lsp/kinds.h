#pragma once

#include <array>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/LSP/Protocol.h>

#include "editor/answers.h"

namespace hlsl2x::lsp {

inline constexpr std::array<llvm::StringLiteral, 15> kTokenTypes = {
    "namespace", "struct",    "enum",     "enumMember", "type",    "typeParameter", "function", "method",
    "variable",  "parameter", "property", "macro",      "keyword", "decorator",     "comment"};
inline constexpr std::array<llvm::StringLiteral, 4> kTokenModifiers = {"declaration", "readonly", "static",
                                                                       "defaultLibrary"};

/// What the protocol calls one kind of symbol, in each of its three vocabularies.
struct ProtocolKinds {
  llvm::lsp::SymbolKind symbol;
  llvm::lsp::CompletionItemKind completion;
  llvm::StringRef token;  ///< One of kTokenTypes, or empty.
};

constexpr ProtocolKinds protocolKindsOf(editor::SymbolKind kind) {
  using S = llvm::lsp::SymbolKind;
  using C = llvm::lsp::CompletionItemKind;
  using enum editor::SymbolKind;
  switch (kind) {
    case Namespace: return {S::Namespace, C::Module, "namespace"};
    case Struct: return {S::Struct, C::Struct, "struct"};
    case Enum: return {S::Enum, C::Enum, "enum"};
    case Enumerator: return {S::EnumMember, C::EnumMember, "enumMember"};
    case Typedef:
    case BuiltinType: return {S::Class, C::Class, "type"};
    case TemplateParameter: return {S::TypeParameter, C::TypeParameter, "typeParameter"};
    case Buffer: return {S::Struct, C::Struct, "namespace"};
    case Function:
    case Intrinsic: return {S::Function, C::Function, "function"};
    case Method: return {S::Method, C::Method, "method"};
    case Global:
    case Local: return {S::Variable, C::Variable, "variable"};
    case Parameter: return {S::Variable, C::Variable, "parameter"};
    case Field: return {S::Field, C::Field, "property"};
    case Swizzle: return {S::Property, C::Property, "property"};
    case Macro: return {S::Constant, C::Constant, "macro"};
    case Keyword: return {S::Key, C::Keyword, "keyword"};
    case Semantic: return {S::Key, C::Value, "decorator"};
    case Attribute: return {S::Key, C::Keyword, "decorator"};
    case File: return {S::File, C::File, ""};
    case Folder: break;
  }
  return {S::File, C::Folder, ""};
}

}  // namespace hlsl2x::lsp
