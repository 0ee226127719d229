#include "syntax/parse.h"

#include <HlslParser.h>

#include "syntax/editing.h"
#include "syntax/parsed_prefix.h"
#include "syntax/preprocessor.h"
#include "syntax/unbalanced_braces.h"

namespace hlsl2x::syntax {
namespace {

void readDeclarations(HlslParser& parser, DeclList& declarations) {
  for (;;) {
    try {
      parser.translationUnit(&declarations);
      return;
    } catch (const SyntaxError&) {
      parser.passStray(&declarations);
    }
  }
}

/// Saves the prefixes that a Resumption asks for.
class PrefixSaver {
 public:
  PrefixSaver(const Reading& reading, const Resumption& resumption)
      : reading_(reading), stops_(resumption.stops), saved_(resumption.saved) {}

  void afterDeclaration(const TokenReader& reader, TreeBuilder& builder, const DeclList& declarations) {
    if (stops_.empty() || reader.skippedTokens() || reading_.diagnostics.errorCount() != errorCount_) return;
    stops_ = stops_.drop_while([&](uint32_t stop) { return stop < reader.tokensRead(); });
    if (stops_.empty() || stops_.front() != reader.tokensRead()) return;
    saved_->push_back({.tokenCount = stops_.front(),
                       .declarations = {declarations.begin(), declarations.end()},
                       .warnings = reading_.diagnostics.reportsFrom(firstReport_),
                       .tree = reading_.unit.arena.snapshotOfSettled(),
                       .scopes = builder.scopes().snapshot(),
                       .notes = builder.notes,
                       .meanings = reading_.unit.identifiers.meanings()});
  }

 private:
  const Reading& reading_;
  llvm::ArrayRef<uint32_t> stops_;
  std::vector<ParsedPrefix>* saved_;
  size_t firstReport_ = reading_.diagnostics.reports().size();
  unsigned errorCount_ = reading_.diagnostics.errorCount();
};

void goOnFrom(const ParsedPrefix& prefix, const Reading& reading, TokenReader& reader, TreeBuilder& builder) {
  reading.unit.arena.goOnFrom(prefix.tree);
  reading.diagnostics.addAll(prefix.warnings);
  IdentifierTable::restore(prefix.meanings);
  builder.scopes().goOnFrom(prefix.scopes);
  builder.notes = prefix.notes;
  reader.skipTo(prefix.tokenCount);
}

}  // namespace

bool ParsedPrefix::hasSameComments(const SourceManager& sources) const {
  return llvm::all_of(notes.comments, [&](const FoundComment& each) { return each.isFoundIn(sources); });
}

std::vector<Token> readTokens(const Reading& reading, FileId file) {
  const auto& [unit, sources, options, diagnostics, editing] = reading;
  std::vector<Token> tokens = Preprocessor(unit, sources, options, diagnostics, editing).run(file);
  if (editing) unit.damaged |= balanceBraces(tokens, sources, diagnostics);
  return tokens;
}

void parse(const Reading& reading, std::vector<Token> tokens, const Resumption& resumption) {
  const auto& [unit, sources, options, diagnostics, editing] = reading;
  Scopes scopes;
  TokenReader reader(std::move(tokens), scopes, unit.identifiers, options.language, sources, diagnostics, editing);
  TreeBuilder builder(unit, reader, scopes, sources, diagnostics);
  builder.keepsComments = resumption.saved != nullptr;
  const Token* firstToken = reader.position();
  const size_t firstReport = diagnostics.reports().size();
  PrefixSaver saver(reading, resumption);
  DeclList declarations;
  if (resumption.start) {
    goOnFrom(*resumption.start, reading, reader, builder);
    llvm::append_range(declarations, resumption.start->declarations);
  } else {
    scopes.begin(unit.identifiers.get("dx"), unit.identifiers.get("HitObject"));
  }
  if (editing) unit.identifiers.get(kCursorName)->namesValue = true;

  HlslParser parser;
  const auto readOperand = [&] { return parser.unary()->node; };
  const auto afterDeclaration = [&] { saver.afterDeclaration(reader, builder, declarations); };
  parser.attach(reader, builder, readOperand, afterDeclaration);
  try {
    readDeclarations(parser, declarations);
  } catch (const CompilationStopped&) {
    if (!editing) throw;
    unit.damaged = true;
  }
  if (editing)
    editing->tokens = reader.takeTokens();
  else if (reader.skippedTokens())
    explainUnbalancedBraces(firstToken, sources, diagnostics, firstReport);
  unit.declarations = builder.copy(declarations);
  unit.damaged |= reader.skippedTokens();
  unit.readsStage |= builder.notes.hasStageRegister;
}

}  // namespace hlsl2x::syntax
