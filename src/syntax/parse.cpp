#include "syntax/parse.h"

#include <HlslParser.h>

#include "syntax/preprocessor.h"
#include "syntax/unbalanced_braces.h"

namespace hlsl2x::syntax {

std::unique_ptr<Unit> parse(SourceManager& sources, FileId file, const Options& options, Diagnostics& diagnostics) {
  auto unit = std::make_unique<Unit>();
  Scopes scopes(unit->arena);
  TokenReader reader(Preprocessor(*unit, sources, options, diagnostics).run(file), scopes, unit->identifiers,
                     options.language, diagnostics);
  TreeBuilder builder(*unit, reader, scopes, sources, diagnostics);
  HlslParser parser;
  parser.attach(reader, builder);

  const Token* firstToken = reader.position();
  const size_t firstReport = diagnostics.reports().size();
  DeclList declarations;
  for (bool ended = false; !ended;) {
    try {
      parser.translationUnit(&declarations);
      ended = true;
    } catch (const SyntaxError&) {
      reader.recover(reader.position());
    }
  }
  if (reader.skippedTokens()) explainUnbalancedBraces(firstToken, sources, diagnostics, firstReport);
  unit->declarations = builder.copy(declarations);
  unit->damaged |= reader.skippedTokens();
  return unit;
}

}  // namespace hlsl2x::syntax
