#include "syntax/parse.h"

#include <HlslParser.h>

#include "syntax/editing.h"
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

}  // namespace

std::unique_ptr<Unit> parse(SourceManager& sources, FileId file, const Options& options, Diagnostics& diagnostics,
                            Editing* editing) {
  auto unit = std::make_unique<Unit>();
  std::vector<Token> tokens = Preprocessor(*unit, sources, options, diagnostics, editing).run(file);
  if (editing) {
    unit->identifiers.get(kCursorName)->namesValue = true;
    unit->damaged |= balanceBraces(tokens, sources, diagnostics);
  }
  Scopes scopes(unit->arena);
  TokenReader reader(std::move(tokens), scopes, unit->identifiers, options.language, sources, diagnostics, editing);
  scopes.declareBuiltin(unit->identifiers.find("dx"), unit->identifiers.find("HitObject"));
  TreeBuilder builder(*unit, reader, scopes, sources, diagnostics);
  HlslParser parser;
  const auto readOperand = [&] { return parser.unary()->node; };
  parser.attach(reader, builder, readOperand);

  const Token* firstToken = reader.position();
  const size_t firstReport = diagnostics.reports().size();
  DeclList declarations;
  try {
    readDeclarations(parser, declarations);
  } catch (const CompilationStopped&) {
    if (!editing) throw;
    unit->damaged = true;
  }
  if (editing)
    editing->tokens = reader.takeTokens();
  else if (reader.skippedTokens())
    explainUnbalancedBraces(firstToken, sources, diagnostics, firstReport);
  unit->declarations = builder.copy(declarations);
  unit->damaged |= reader.skippedTokens();
  return unit;
}

}  // namespace hlsl2x::syntax
