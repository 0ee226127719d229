#include "syntax/preprocessor.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>

#include "syntax/builtin_headers.h"
#include "syntax/literals.h"
#include "syntax/messages.h"
#include "syntax/syntax_limits.h"

namespace hlsl2x::syntax {

using enum TokenKind;

namespace {

/// Of a small shader. More would push all that it allocates later into fresh pages.
constexpr size_t kUsualTokenCount = 2048;

std::string spell(llvm::ArrayRef<Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (!text.empty() && (token.flags & kAfterSpace)) text += ' ';
    text += token.spelling();
  }
  return text;
}

/// The string literals among the tokens, joined.
std::string joinStrings(llvm::ArrayRef<Token> tokens) {
  std::string text;
  for (const Token& token : tokens)
    if (token.is(StringLiteral)) text += unquote(token.spelling());
  return text;
}

}  // namespace

std::vector<Token> Preprocessor::run(FileId file) {
  output_.reserve(std::max(kUsualTokenCount, unit_.expectedTokens));
  unit_.identifiers.forgetMeanings();
  defineBuiltinMacros();
  readFile(sources_.addText("<built-in>", predefinedMacros(options_), false));
  struct Watched {
    llvm::StringRef name;
    bool& isRead;
    const Macro* macro = nullptr;
  };
  Watched watched[] = {{"__SPIRV_MAJOR_VERSION__", unit_.readsSpirvVersion},
                       {"__SPIRV_MINOR_VERSION__", unit_.readsSpirvVersion},
                       {"__SHADER_TARGET_STAGE", unit_.readsStage}};
  for (Watched& each : watched)
    if (const Identifier* identifier = unit_.identifiers.find(each.name)) each.macro = identifier->macro;
  try {
    readSource(file);
  } catch (const CompilationStopped&) {
    if (!editing_) throw;
    unit_.damaged = editing_->lacksText = true;
  }
  Token end{EndOfFile, kStartsLine, 0, output_.empty() ? unit_.start : output_.back().location};
  output_.push_back(end);

  for (const auto& [name, isRead, macro] : watched)
    isRead |= macro ? macro->used : unit_.identifiers.find(name) != nullptr;
  return std::move(output_);
}

void Preprocessor::readSource(FileId file) {
  // Also when it is empty, so that the locations after it do not depend on that.
  readFile(sources_.addText("<command line>", commandLineMacros(options_), false));
  readFile(file);
  readRootSignature();
}

void Preprocessor::stopAndLoseText(SourceLocation location, const DiagnosticKind& kind, llvm::StringRef detail) {
  stop(location, kind, detail);
  editing_->lacksText = true;
}

void Preprocessor::readFile(FileId file) {
  enter(file, {});
  unit_.start = files_.back().origin.start;
  for (;;) {
    if (replacements_.empty() && pendingFlags_ == 0) copyPlainTokens();
    const Token token = readExpanded();
    if (token.is(EndOfFile)) break;
    emit(token);
  }
  leave();
}

/// Most tokens are neither macros nor directives, and go straight from the file to the output.
void Preprocessor::copyPlainTokens() {
  OpenFile& open = files_.back();
  IdentifierTable& identifiers = unit_.identifiers;
  const TokenOrigin origin = open.origin;
  const uint8_t matrixOrder = matrixOrder_;
  const LexedToken* at = open.at;
  for (; roleOf(at->kind) != TokenRole::PreprocessorOnly && !at->is(EndOfFile); ++at) {
    if (at->flags & kSpliced) break;
    Identifier* identifier = at->is(Word) ? identifiers.get(origin.textOf(*at), at->link) : nullptr;
    if (identifier && identifier->macro) break;
    // Built in place: copying a token whose fields were just written stalls the processor.
    Token& token = output_.emplace_back();
    token.kind = at->kind;
    token.flags = at->flags | matrixOrder;
    token.location = origin.locationOf(*at);
    if (identifier) {
      token.identifier = identifier;
    } else {
      token.length = at->length;
      token.text = origin.text + at->offset;
    }
  }
  open.at = at;
}

void Preprocessor::enter(FileId file, SourceLocation includedAt) {
  const SourceLocation start = sources_.enterFile(file, includedAt);
  const SourceLocation where = includedAt ? includedAt : start;
  if (!start) diagnostics_.fatal(where, diag::TooMuchSource);
  if (file->fault() == SourceFile::Fault::TooLarge)
    diagnostics_.fatal(where, diag::FileTooLarge, file->path(), kMaxFileSize >> 20);
  if (file->fault() == SourceFile::Fault::BadUtf16) diagnostics_.fatal(where, diag::BadUtf16, file->path());
  if (file->fault() == SourceFile::Fault::Unreadable)
    diagnostics_.fatal(where, diag::UnreadableFile, file->path(), file->error().message());
  const std::vector<LexedToken>& tokens = tokensOf(*file);
  spend(tokens.size(), where);
  if (editing_) editing_->entries.push_back({file, start});
  files_.push_back({file, {file->text().data(), start}, tokens.data(), tokens.data(), conditionals_.size()});
}

void Preprocessor::leave() {
  const size_t outer = files_.back().outerConditionals;
  if (conditionals_.size() > outer) {
    const OpenFile& open = files_.back();
    // An open comment hides every #endif after it, and has been reported.
    if (!editing_ || !editing_->lacksText || open.at == open.first || !open.at[-1].is(OpenComment))
      stopAndLoseText(conditionals_.back().location, diag::UnterminatedIf);
    conditionals_.resize(outer);
  }
  files_.pop_back();
}

void Preprocessor::spend(size_t tokens, SourceLocation where) {
  tokensSpent_ += tokens;
  if (tokensSpent_ > kMaxTokens) diagnostics_.fatal(where, diag::TooManyTokens, kMaxTokens);
}

Token Preprocessor::convert(const TokenOrigin& origin, const LexedToken& lexed) {
  Token token{lexed.kind, lexed.flags, 0, origin.locationOf(lexed)};
  llvm::StringRef text = origin.textOf(lexed);
  if (lexed.flags & kSpliced) [[unlikely]]
    text = unit_.macros.save(joinLines(text));
  if (lexed.is(Word)) {
    token.identifier = unit_.identifiers.get(text, lexed.link);
  } else if (!text.empty()) {
    token.length = static_cast<uint16_t>(text.size());
    token.text = text.data();
  }
  return token;
}

Token Preprocessor::readFromFile() {
  for (;;) {
    OpenFile& open = files_.back();
    if (open.at->is(DirectiveStart))
      runDirective();
    else if (!open.at->is(EndOfFile))
      return convert(open.origin, *open.at++);
    else if (files_.size() > 1)
      leave();
    else
      return convert(open.origin, *open.at);
  }
}

void Preprocessor::emit(Token token) {
  token.flags |= matrixOrder_;
  if (roleOf(token.kind) == TokenRole::PreprocessorOnly) return emitUnusual(token);
  output_.push_back(token);
}

void Preprocessor::emitUnusual(Token token) {
  if (token.is(OpenComment)) return stopAndLoseText(token.location, diag::UnterminatedComment);
  if (token.is(OpenString)) return stop(token.location, diag::UnterminatedString);
  if (!token.is(ShiftRight)) {
    unit_.damaged |= reportStray(token, diagnostics_);
    return;
  }
  // Either half may close a list of template arguments.
  token.kind = GreaterJoined;
  token.length = 1;
  output_.push_back(token);
  token.kind = Greater;
  token.flags = 0;
  ++token.location.id;
  output_.push_back(token);
}

Preprocessor::TokenList Preprocessor::readLine() {
  OpenFile& open = files_.back();
  TokenList tokens;
  for (; !open.at->is(EndOfLine); ++open.at) tokens.push_back(convert(open.origin, *open.at));
  ++open.at;
  return tokens;
}

Token Preprocessor::readMacroName() {
  OpenFile& open = files_.back();
  if (open.at->is(Word)) return convert(open.origin, *open.at++);
  diagnostics_.report(open.origin.locationOf(*open.at), diag::ExpectedInDirective, "a macro name");
  return {};
}

/// Passes the rest of the line, with a warning if a directive is named and there is more.
void Preprocessor::finishLine(llvm::StringRef directive) {
  OpenFile& open = files_.back();
  if (!directive.empty() && !open.at->is(EndOfLine))
    diagnostics_.report(open.origin.locationOf(*open.at), diag::ExtraTokens, directive);
  for (; !open.at->is(EndOfLine); ++open.at)
    if (open.at->is(OpenComment)) stopAndLoseText(open.origin.locationOf(*open.at), diag::UnterminatedComment);
  ++open.at;
}

void Preprocessor::runDirective() {
  OpenFile& open = files_.back();
  const LexedToken& hash = *open.at++;
  const LexedToken& name = *open.at;
  const Directive directive = hash.directive();
  const SourceLocation location = open.origin.locationOf(name);
  if (directive != Directive::Empty && directive != Directive::LineMarker) ++open.at;
  switch (directive) {
    case Directive::Unknown:
      diagnostics_.report(location, diag::UnknownDirective, open.origin.textOf(name));
      return finishLine();
    case Directive::Empty: return finishLine();
    case Directive::If:
    case Directive::IfDefined:
    case Directive::IfNotDefined:
    case Directive::ElseIf:
    case Directive::Else:
    case Directive::EndIf: return runConditional(hash, location);
    case Directive::Define: return define();
    case Directive::Undefine:
      if (const Token macroName = readMacroName(); macroName.identifier) {
        note(Editing::MacroEvent::Kind::Undefined, macroName);
        macroName.identifier->macro = nullptr;
      }
      return finishLine();
    case Directive::Include: return include(location);
    case Directive::Line:
    case Directive::LineMarker: return setLine(location);
    case Directive::Error: diagnostics_.report(location, diag::ErrorDirective, spell(readLine())); return;
    case Directive::Warning: diagnostics_.report(location, diag::WarningDirective, spell(readLine())); return;
    case Directive::Pragma: return runPragma(readLine());
  }
}

void Preprocessor::runConditional(const LexedToken& hash, SourceLocation location) {
  OpenFile& open = files_.back();
  const Directive directive = hash.directive();
  const llvm::StringRef name = open.origin.textOf((&hash)[1]);
  if (directive < Directive::ElseIf) {
    conditionals_.push_back({location});
  } else if (conditionals_.size() == open.outerConditionals) {
    stop(location, diag::WithoutIf, name);
    return finishLine();
  }
  if (directive == Directive::EndIf) {
    conditionals_.pop_back();
    return finishLine(name);
  }
  if (conditionals_.back().seenElse) diagnostics_.report(location, diag::AfterElse, name);
  conditionals_.back().seenElse = directive == Directive::Else;
  bool isTaken = !conditionals_.back().taken && holds(hash);
  if (editing_ && !conditionals_.back().taken) isTaken = forcedOutcome(hash).value_or(isTaken);
  conditionals_.back().taken |= isTaken;
  if (isTaken) return;
  open.at = open.first + hash.link;
  if (editing_) editing_->skipped.emplace_back(open.origin.locationOf(hash), open.origin.locationOf(*open.at));
}

/// Whether this branch holds the editor's forced place, if it or a later branch of the same `#if` does.
std::optional<bool> Preprocessor::forcedOutcome(const LexedToken& hash) const {
  const OpenFile& open = files_.back();
  if (open.file != editing_->forcedFile || editing_->forcedOffset < hash.offset) return std::nullopt;
  for (const LexedToken* branch = &hash; branch->is(DirectiveStart) && branch->directive() != Directive::EndIf;) {
    const LexedToken* next = open.first + branch->link;
    if (editing_->forcedOffset < next->offset) return branch == &hash;
    branch = next;
  }
  return std::nullopt;
}

bool Preprocessor::holds(const LexedToken& hash) {
  const OpenFile& open = files_.back();
  const Directive directive = hash.directive();
  if (directive == Directive::If || directive == Directive::ElseIf) {
    const llvm::SaveAndRestore condition(inCondition_, true);
    bool result = false;
    // What a condition expands must not shift the locations of later tokens.
    sources_.withPassingMacros([&] {
      const size_t reportCount = diagnostics_.reports().size();
      TokenList expanded;
      expandAlone(readLine(), expanded);
      result = evaluateCondition(expanded, open.origin.locationOf(open.at[-1]), diagnostics_);
      return !editing_ && diagnostics_.reports().size() == reportCount;
    });
    return result;
  }
  bool result = true;
  if (directive != Directive::Else) {
    const Token name = readMacroName();
    if (name.identifier) note(Editing::MacroEvent::Kind::Tested, name);
    Macro* macro = name.identifier ? name.identifier->macro : nullptr;
    if (macro) macro->used = true;
    result = (macro != nullptr) == (directive == Directive::IfDefined);
  }
  finishLine(open.origin.textOf((&hash)[1]));
  return result;
}

/// The name with its quotes or angle brackets.
std::optional<std::string> Preprocessor::headerName(llvm::ArrayRef<Token> tokens, SourceLocation location) {
  TokenList expanded;
  if (tokens.empty() || !tokens[0].is(HeaderName)) {
    expandAlone(tokens, expanded);
    tokens = expanded;
  }
  if (!tokens.empty() && (tokens[0].is(HeaderName) || tokens[0].is(StringLiteral))) return tokens[0].spelling().str();
  if (tokens.size() > 2 && tokens.front().is(Less) && tokens.back().is(Greater)) return spell(tokens);
  diagnostics_.report(location, diag::ExpectedInDirective, "\"FILENAME\" or <FILENAME>");
  return std::nullopt;
}

/// As in Microsoft's compilers, quotes look beside every file that is open, innermost first, before the include
/// folders. Angle brackets look there last.
FileId Preprocessor::findHeader(llvm::StringRef name) {
  llvm::SmallVector<llvm::StringRef, 8> folders;
  const auto add = [&](llvm::StringRef folder) {
    if (!llvm::is_contained(folders, folder)) folders.push_back(folder);
  };
  if (name.starts_with("<")) llvm::for_each(options_.language.includeFolders, add);
  for (const OpenFile& open : llvm::reverse(files_)) add(llvm::sys::path::parent_path(open.file->path()));
  llvm::for_each(options_.language.includeFolders, add);
  name = name.drop_front().drop_back();
  if (const FileId file = sources_.findInclude(name, folders)) return file;
  const llvm::StringRef text = builtinHeader(name);
  return text.empty() ? nullptr : sources_.addText(("<built-in>/" + name).str(), text.str(), /*isDependency=*/false);
}

void Preprocessor::include(SourceLocation location) {
  const TokenList line = readLine();
  const std::optional<std::string> name = headerName(line, location);
  if (!name) {
    if (!editing_) throw CompilationStopped{};
    unit_.damaged = editing_->lacksText = true;
    return;
  }
  location = line[0].location;
  if (files_.size() > kMaxIncludeDepth) diagnostics_.fatal(location, diag::IncludesTooDeep, kMaxIncludeDepth);
  if (++includeCount_ > kMaxIncludes) diagnostics_.fatal(location, diag::TooManyIncludes, kMaxIncludes);
  const FileId file = findHeader(*name);
  if (editing_) editing_->includes.push_back({location, file});
  if (!file) return stopAndLoseText(location, diag::IncludeNotFound, llvm::StringRef(*name).drop_front().drop_back());
  if (includedOnce_.contains(file->identity())) return;

  // A file whose guard is set would cost only a few steps, but its tokens should not count against the limit.
  const std::vector<LexedToken>& tokens = tokensOf(*file);
  const LexedToken& first = tokens[0];
  if (first.is(DirectiveStart) && first.directive() == Directive::IfNotDefined && tokens[2].is(Word) &&
      first.link + 4 == tokens.size() && tokens[first.link].directive() == Directive::EndIf &&
      convert({file->text().data(), {}}, tokens[2]).identifier->macro)
    return;
  enter(file, location);
}

void Preprocessor::setLine(SourceLocation location) {
  TokenList tokens;
  expandAlone(readLine(), tokens);
  uint32_t line = 0;
  if (tokens.empty() || !tokens[0].is(Number) || tokens[0].spelling().getAsInteger(10, line)) {
    diagnostics_.report(location, diag::ExpectedInDirective, "a line number");
    return;
  }
  const OpenFile& open = files_.back();
  sources_.addLineDirective(open.origin.locationOf(open.at[-1]), line, joinStrings(tokens));
}

void Preprocessor::runPragma(llvm::ArrayRef<Token> tokens) {
  if (tokens.empty()) return;
  const Token& name = tokens[0];
  if (name.isWord("once")) {
    includedOnce_.insert(files_.back().file->identity());
    return;
  }
  if (name.isWord("push_macro") || name.isWord("pop_macro")) {
    Identifier* macroName = unit_.identifiers.get(joinStrings(tokens));
    std::vector<Macro*>& pushed = pushedMacros_[macroName];
    if (name.isWord("push_macro")) {
      pushed.push_back(macroName->macro);
    } else if (!pushed.empty()) {
      macroName->macro = pushed.back();
      pushed.pop_back();
    }
    return;
  }
  keptPragmas_.push_back({output_.size(), spell(tokens)});
  if (name.isWord("pack_matrix")) {
    const bool wellFormed = tokens.size() >= 4 && tokens[1].is(LeftParen) && tokens[3].is(RightParen);
    if (wellFormed && (tokens[2].isWord("row_major") || tokens[2].isWord("column_major")))
      matrixOrder_ = tokens[2].isWord("row_major") ? kRowMajor : kColumnMajor;
    else
      diagnostics_.report(name.location, diag::BadPragma, "(row_major) or (column_major)");
  } else if (name.isWord("message")) {
    TokenList expanded;
    expandAlone(tokens.drop_front(), expanded);
    diagnostics_.report(name.location, diag::PragmaMessage, joinStrings(expanded));
  } else if ((name.isWord("dxc") || name.isWord("clang")) && tokens.size() > 2 && tokens[1].isWord("diagnostic")) {
    runDiagnosticPragma(tokens.drop_front(2));
  }
}

void Preprocessor::runDiagnosticPragma(llvm::ArrayRef<Token> tokens) {
  using Action = DiagnosticPragma::Action;
  const auto action = llvm::StringSwitch<std::optional<Action>>(tokens[0].spelling())
                          .Case("push", Action::Push)
                          .Case("pop", Action::Pop)
                          .Case("ignored", Action::Ignored)
                          .Case("warning", Action::Warning)
                          .Case("error", Action::Error)
                          .Case("fatal", Action::Error)
                          .Default(std::nullopt);
  const std::string option = joinStrings(tokens);
  if (!action)
    diagnostics_.report(tokens[0].location, diag::BadPragma, "push, pop, ignored, warning or error");
  else if (*action > Action::Pop && !option.starts_with("-W"))
    diagnostics_.report(tokens[0].location, diag::BadPragma, "a warning's name, as in \"-Wconversion\"");
  else
    sources_.addPragma({*action, llvm::StringRef(option).substr(2).str(), tokens[0].location});
}

void Preprocessor::readRootSignature() {
  const std::string& macroName = options_.dxil.rootSignatureMacro;
  if (macroName.empty()) return;
  Token name{Word, 0, 0, unit_.start};
  name.identifier = unit_.identifiers.get(macroName);
  const Macro* macro = name.identifier->macro;
  // Without the macro, DXC goes on with the entry point's own root signature.
  if (!macro || !macro->name) return;
  name.location = macro->origin.locationOf(*macro->name);
  TokenList tokens;
  expandAlone(name, tokens);
  if (!llvm::all_of(tokens, [](const Token& token) { return token.is(StringLiteral); }))
    diagnostics_.report(name.location, diag::RootSignatureNotString, macroName);
  unit_.rootSignature = unit_.macros.save(joinStrings(tokens));
  unit_.rootSignatureLocation = name.location;
}

}  // namespace hlsl2x::syntax
