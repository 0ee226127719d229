// What an analysis tells an editor. Offsets count bytes of SourceFile::text(), and take no notice of `#line`.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hlsl2x/diagnostic.h"
#include "hlsl2x/options.h"

namespace hlsl2x::editor {

/// From `begin` up to `end`, which is not part of it.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  auto operator<=>(const Span&) const = default;
};

struct Place {
  std::string path;
  Span span;

  auto operator<=>(const Place&) const = default;
};

struct Fix {
  std::string title;
  Place place;
  std::string text;  ///< Takes the place of what is there.
};

struct Remark {
  Place place;
  std::string message;
};

struct Problem {
  Severity severity = Severity::Error;
  std::string name;  ///< As Diagnostic::name.
  std::string message;
  Place place;                      ///< The start of the root, if it has no place of its own.
  std::vector<Place> includedFrom;  ///< Outermost first.
  std::vector<Remark> notes;
  std::vector<Fix> fixes;
};

enum class SymbolKind : uint8_t {
  Namespace,
  Struct,
  Enum,
  Enumerator,
  Typedef,
  BuiltinType,
  TemplateParameter,
  Buffer,  ///< A cbuffer or a tbuffer.
  Function,
  Method,
  Intrinsic,
  Global,
  Local,
  Parameter,
  Field,
  Swizzle,
  Macro,
  Keyword,
  Semantic,
  Attribute,
  File,
  Folder,
};

struct Completion {
  std::string label;  ///< Also the text to put in.
  SymbolKind kind = SymbolKind::Keyword;
  std::string detail;         ///< A type or a signature, in HLSL.
  std::string documentation;  ///< Plain text, here and in a Signature.
};

struct Completions {
  Span replaced;                  ///< The part of the word that lies before the cursor.
  std::vector<Completion> items;  ///< The nearest scope first.
  bool isIncomplete = false;      ///< Some were left out: ask again when more has been typed.
};

struct Signature {
  std::string label;
  std::vector<Span> parameters;  ///< In `label`.
  std::string documentation;
};

struct SignatureHelp {
  std::vector<Signature> signatures;
  uint32_t activeSignature = 0;
  uint32_t activeParameter = 0;
};

struct Hover {
  Span span;
  std::string markdown;
};

struct Occurrence {
  Place place;
  bool isDeclaration = false;
};

/// What a name in the source stands for.
struct SymbolAt {
  /// The same in every analysis that sees the same text of the file that declares it.
  std::string identity;
  std::string name;
  SymbolKind kind = SymbolKind::Global;
  Span span;                     ///< Of the name that was asked about.
  bool isLocal = false;          ///< Nothing outside the file that declares it can name it.
  std::string whyNotRenameable;  ///< Empty if it can be renamed.
};

struct DocumentSymbol {
  std::string name;
  std::string detail;
  SymbolKind kind = SymbolKind::Global;
  Span whole;
  Span nameSpan;
  std::vector<DocumentSymbol> children;
};

struct SemanticToken {
  Span span;  ///< Within one line.
  SymbolKind kind = SymbolKind::Global;
  bool isDeclaration = false;
  bool isReadOnly = false;
  bool isStatic = false;
  bool isBuiltin = false;
};

struct Fold {
  enum class Kind : uint8_t { Code, Comment, Includes, Region };

  Span span;  ///< From a place in the line that stays in view to one in the last line that is hidden.
  Kind kind = Kind::Code;
};

struct InlayHint {
  uint32_t offset = 0;
  std::string label;
  std::string tooltip;
};

struct Include {
  Place place;       ///< Of the name, with its quotes.
  std::string path;  ///< Empty if it was not found.
};

struct EntryPoint {
  std::string name;
  std::optional<Stage> stage;  ///< None if the source does not show it.
  Place place;
};

struct Compiled {
  bool succeeded = false;
  std::string output;             ///< Text or bytes, by target.
  std::vector<Problem> problems;  ///< Only those that Analysis::problems does not have.
};

}  // namespace hlsl2x::editor
