#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringSet.h>

#include "syntax/editing.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"

namespace hlsl2x::syntax {

/// Where lexed tokens are spelled, in one inclusion of their file.
struct TokenOrigin {
  const char* text = nullptr;
  SourceLocation start;

  SourceLocation locationOf(const LexedToken& token) const { return {start.id + token.offset}; }
  llvm::StringRef textOf(const LexedToken& token) const { return {text + token.offset, token.length}; }
};

struct Macro {
  enum class Kind : uint8_t { Object, Function, Line, File, Counter, IncludeLevel, Pragma, Query };

  Kind kind = Kind::Object;
  bool variadic = false;
  bool expanding = false;
  bool used = false;
  /// Most macros are never used, so `parameterCount` and `body` are filled on first use.
  bool prepared = false;
  bool pastes = false;
  uint16_t parameterCount = 0;
  TokenOrigin origin;
  const LexedToken* name = nullptr;  ///< The definition runs from here to an EndOfLine. Null for a built-in one.
  llvm::ArrayRef<Token> body;
};

/// A pragma that preprocessed text must keep, and the index of the token that follows it.
struct KeptPragma {
  size_t before;
  std::string text;
};

/// The C preprocessor. preprocessor.cpp has the files and directives, and macro_expansion.cpp the macros.
class Preprocessor {
 public:
  Preprocessor(Unit& unit, SourceManager& sources, const Options& options, Diagnostics& diagnostics,
               Editing* editing = nullptr)
      : unit_(unit), sources_(sources), options_(options), diagnostics_(diagnostics), editing_(editing) {}

  /// The whole unit's tokens, with `>>` as two, and an EndOfFile last. Sets what the Unit says about macros.
  std::vector<Token> run(FileId file);
  llvm::ArrayRef<KeptPragma> keptPragmas() const { return keptPragmas_; }

 private:
  using TokenList = llvm::SmallVector<Token, 32>;

  struct OpenFile {
    FileId file;
    TokenOrigin origin;
    const LexedToken* first;
    const LexedToken* at;
    size_t outerConditionals;
  };
  struct Conditional {
    SourceLocation location;
    bool taken = false;
    bool seenElse = false;
  };
  /// Tokens to be read before the file goes on.
  struct Replacement {
    const Token* at;
    const Token* end;
    uint32_t shift;  ///< Added to their locations.
    Macro* macro;    ///< Null for a list that is expanded alone: reading stops at its end.
    bool ownsBuffer;
  };
  struct Arguments;

  /// An error that ends a compile. For an editor it returns, and the caller goes on as best it can.
  template <typename... Details>
  void stop(SourceLocation location, const DiagnosticKind& kind, const Details&... details) {
    diagnostics_.report(location, kind, details...);
    if (!editing_) throw CompilationStopped{};
    unit_.damaged = true;
  }
  void note(Editing::MacroEvent::Kind kind, const Token& name) {
    if (editing_) [[unlikely]]
      editing_->macros.push_back(
          {kind, name.location, static_cast<uint32_t>(output_.size()), name.identifier, name.identifier->macro});
  }

  // preprocessor.cpp
  void readSource(FileId file);
  void stopAndLoseText(SourceLocation location, const DiagnosticKind& kind, llvm::StringRef detail = {});
  std::optional<bool> forcedOutcome(const LexedToken& hash) const;
  void readFile(FileId file);
  void copyPlainTokens();
  void enter(FileId file, SourceLocation includedAt);
  void leave();
  Token convert(const TokenOrigin& origin, const LexedToken& lexed);
  Token readFromFile();
  void emit(Token token);
  void emitUnusual(Token token);
  void spend(size_t tokens, SourceLocation where);
  void runDirective();
  void runConditional(const LexedToken& hash, SourceLocation location);
  bool holds(const LexedToken& hash);
  TokenList readLine();
  /// Without an identifier after an error.
  Token readMacroName();
  void finishLine(llvm::StringRef directive = {});
  void include(SourceLocation location);
  std::optional<std::string> headerName(llvm::ArrayRef<Token> tokens, SourceLocation location);
  FileId findHeader(llvm::StringRef name);
  void setLine(SourceLocation location);
  void runPragma(llvm::ArrayRef<Token> tokens);
  void runDiagnosticPragma(llvm::ArrayRef<Token> tokens);
  void readRootSignature();

  // macro_expansion.cpp
  void defineBuiltinMacros();
  void define();
  void prepare(Macro& macro);
  const LexedToken* endOfOpenArguments() const;
  Token readUnexpanded();
  Token readExpanded();
  bool nextIsParenthesis();
  void popReplacement();
  bool expand(Token& name);
  bool expandBuiltin(Token& name, Macro::Kind kind);
  void answerQuery(Token& name);
  bool readArguments(const Token& name, const Macro& macro, Arguments& arguments);
  void substitute(const Macro& macro, Arguments& arguments, uint32_t shift, std::vector<Token>& result);
  llvm::ArrayRef<Token> expandedArgument(Arguments& arguments, unsigned index);
  void expandAlone(llvm::ArrayRef<Token> tokens, llvm::SmallVectorImpl<Token>& result);
  void evaluateDefined(Token& word);
  Token stringise(llvm::ArrayRef<Token> tokens, SourceLocation location);
  bool paste(Token& left, const Token& right);
  Token makeToken(TokenKind kind, llvm::StringRef text, SourceLocation location);
  TokenList lexText(llvm::StringRef text, SourceLocation location);

  Unit& unit_;
  SourceManager& sources_;
  const Options& options_;
  Diagnostics& diagnostics_;
  Editing* editing_;

  std::vector<Token> output_;
  std::vector<KeptPragma> keptPragmas_;
  std::vector<OpenFile> files_;
  std::vector<Conditional> conditionals_;
  std::vector<Replacement> replacements_;
  std::vector<std::vector<Token>> busyBuffers_, spareBuffers_;
  llvm::StringSet<> includedOnce_;
  llvm::DenseMap<Identifier*, std::vector<Macro*>> pushedMacros_;
  size_t tokensSpent_ = 0;
  unsigned includeCount_ = 0;
  unsigned argumentDepth_ = 0;
  unsigned counter_ = 0;
  uint8_t matrixOrder_ = 0;   ///< kRowMajor, kColumnMajor or neither.
  uint8_t pendingFlags_ = 0;  ///< The spacing of a macro's name, which goes to the next token.
  bool inCondition_ = false;
};

/// The value of an `#if`, whose macros and `defined` are already replaced. False after an error.
bool evaluateCondition(llvm::ArrayRef<Token> tokens, SourceLocation end, Diagnostics& diagnostics);

/// The definitions that come before the source, as directives: DXC's predefined macros, then the options' own.
std::string predefinedMacros(const Options& options);
std::string commandLineMacros(const Options& options);

/// Reports a token that is no part of the language, naming it as people know it. False if it may pass as a space.
bool reportStray(const Token& token, Diagnostics& diagnostics);

}  // namespace hlsl2x::syntax
