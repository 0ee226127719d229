#include "support/containers.h"
#include "syntax/literals.h"
#include "syntax/preprocessor.h"

namespace hlsl2x::syntax {
namespace {

/// Whether the two would be read as other tokens, or as a comment, with nothing between them.
bool wouldJoin(const Token& left, const Token& right) {
  if (left.is(TokenKind::GreaterJoined)) return false;
  const std::string both = (left.spelling() + right.spelling()).str();
  return lexOne(both).length != left.spelling().size() || both.starts_with("//") || both.starts_with("/*");
}

class TextWriter {
 public:
  explicit TextWriter(const SourceManager& sources) : sources_(sources) {}

  void write(const Token& token) {
    if (!previous_ || (token.flags & kStartsLine)) moveTo(sources_.positionOf(token.location));
    if (previous_ && ((token.flags & kAfterSpace) || wouldJoin(*previous_, token))) text_ += ' ';
    text_ += token.spelling();
    previous_ = &token;
  }

  void writeLine(const std::string& line) {
    endLine();
    text_ += line + '\n';
    ++line_;
  }

  std::string finish() {
    endLine();
    return std::move(text_);
  }

 private:
  static constexpr uint32_t kMaxBlankLines = 8, kMaxIndent = 80;

  void endLine() {
    if (!previous_) return;
    text_ += '\n';
    ++line_;
    previous_ = nullptr;
  }

  void moveTo(const Position& position) {
    endLine();
    if (position.file == file_ && position.line >= line_ && position.line - line_ <= kMaxBlankLines)
      text_.append(position.line - line_, '\n');
    else
      text_ += "#line " + std::to_string(position.line) + " " + quote(position.file) + "\n";
    file_ = position.file;
    line_ = position.line;
    text_.append(std::min(position.column - 1, kMaxIndent), ' ');
  }

  const SourceManager& sources_;
  std::string text_;
  llvm::StringRef file_;
  uint32_t line_ = 0;
  const Token* previous_ = nullptr;  ///< On this line.
};

}  // namespace

std::string preprocess(SourceManager& sources, FileId file, const Options& options, Diagnostics& diagnostics) {
  Unit unit;
  Preprocessor preprocessor(unit, sources, options, diagnostics);
  const std::vector<Token> tokens = preprocessor.run(file);
  llvm::ArrayRef<KeptPragma> pragmas = preprocessor.keptPragmas();
  TextWriter writer(sources);
  for (size_t index = 0; index < tokens.size(); ++index) {
    while (!pragmas.empty() && pragmas[0].before == index) writer.writeLine("#pragma " + takeFirst(pragmas).text);
    if (!tokens[index].is(TokenKind::EndOfFile)) writer.write(tokens[index]);
  }
  // This macro is read after the last line, so it must outlive preprocessing.
  if (unit.rootSignature)
    writer.writeLine("#define " + options.dxil.rootSignatureMacro + " " + quote(*unit.rootSignature));
  return writer.finish();
}

}  // namespace hlsl2x::syntax
