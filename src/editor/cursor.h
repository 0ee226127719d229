#pragma once

#include <memory>
#include <vector>

#include "editor/lexed_file.h"
#include "editor/run.h"

namespace hlsl2x::editor {

/// A file in which syntax::kCursorName has taken the place of some text.
struct MarkedFile {
  MarkedFile(const SourceFile& original, Span replaced);

  std::shared_ptr<const SourceFile> file;
  LexedFile lexed;
  const LexedToken* cursor = nullptr;  ///< Null if the place is in a comment, a string or a number.
};

/// A run that ends where sema meets the cursor, so that the scopes hold just what can be named there.
class CursorRun final : public Run {
 public:
  enum class Found : uint8_t {
    Nothing,
    NewName,  ///< The cursor is the name of a declaration.
    Name,     ///< In `scope`, and perhaps after `qualifier`.
    Member,   ///< Of `object`.
  };

  /// Null if the shader's own file is missing.
  static std::unique_ptr<CursorRun> make(Files& files, const Shader& shader, const MarkedFile& marked);
  using Run::Run;

  /// The cursor among the parser's tokens, or null if preprocessing has left it out.
  const syntax::Token* token() const;
  /// Those that hold at the cursor, the newest first.
  std::vector<const syntax::Editing::MacroEvent*> macros() const;

  Found found = Found::Nothing;
  sema::Scope* scope = nullptr;
  sema::Scope* qualifier = nullptr;
  const ir::Type* object = nullptr;

 private:
  bool reach();
  void stopAt(const syntax::Identifier* name, Found what);

  driver::Reader reader() const override {
    return editing.skipsBodies ? driver::Reader::CursorWithoutBodies : driver::Reader::Cursor;
  }
  void declared(const sema::Symbol& symbol) override { stopAt(symbol.name, Found::NewName); }
  void named(sema::Context& cx, const syntax::NamePart& part, sema::Scope* before, const sema::Symbol*) override;
  void selected(sema::Context& cx, const syntax::Name& name, const ir::Type* type) override;
  void called(sema::Context& cx, const syntax::Expr& callee, const sema::Call& call, const ir::Expr*) override;

  const syntax::Identifier* cursor_ = nullptr;
  bool isInPattern_ = false;
};

}  // namespace hlsl2x::editor
