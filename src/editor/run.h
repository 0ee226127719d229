#pragma once

#include <memory>
#include <string>
#include <vector>

#include <llvm/ADT/DenseSet.h>

#include "driver/front_end.h"
#include "editor/analysis.h"
#include "sema/observer.h"
#include "syntax/editing.h"

namespace hlsl2x::editor {

/// One run of the front end for an editor. It goes on past mistakes, and keeps its tokens and symbols.
/// A subclass hears from sema what the names mean.
class Run : public sema::Observer {
 public:
  /// `changed`, if it is given, takes the place of the file of its path.
  Run(Files& files, const Shader& shader, std::shared_ptr<const SourceFile> changed = nullptr);
  virtual ~Run();

  /// False if the shader's own file is missing. Only otherwise are there a unit and a context.
  bool parse();
  /// Ends early, with the symbols so far, at a limit of the compiler's or if the subclass throws.
  void analyse();

  /// Whether every file is still what it was, and every missing one still missing.
  bool isCurrent() const;
  /// Null if the run has not read it.
  FileId fileNamed(llvm::StringRef path) const;
  /// False for the text of the predefined macros and the like.
  bool isEditable(FileId file) const { return editable_.contains(file); }
  /// The token at a place. One from a macro's body has the place of the macro's outermost use.
  Place placeOf(SourceRange range) const { return placeOf(range, sources()); }
  /// The same for another front end over the same files.
  Place placeOf(SourceRange range, const SourceManager& manager) const;

  const SourceManager& sources() const { return front->sources; }
  const syntax::Unit& unit() const { return *front->unit; }
  sema::Context& context() const { return *context_; }

  const Shader& shader;
  FileCache cache;
  syntax::Editing editing;
  std::shared_ptr<driver::FrontEnd> front;  ///< It has a module if the shader has no error.
  /// If the unit is damaged, what the preprocessor and the parser reported. The front end then has only sema's reports.
  Diagnostics syntaxReports;

 protected:
  void declared(const sema::Symbol&) override {}
  void declaredFunction(const syntax::Decl& decl, sema::Callable& callable) override;
  void redeclared(SourceLocation, SourceLocation) override {}
  void betweenDeclarations(sema::Context& cx) override;
  bool excuses(const syntax::Identifier* name) override;

  virtual driver::Reader reader() const = 0;
  /// What the subclass has heard so far, for a later run with the same `reader`.
  virtual std::any heard() const { return {}; }
  virtual void takeHeard(const std::any&) {}

 private:
  struct Asked {
    std::string path;
    bool ignoresCase;
    std::shared_ptr<const SourceFile> file;
  };
  struct Notes {
    std::vector<const sema::Callable*> unsizedFunctions;
    std::any heard;
  };
  std::any saveNotes() const final;
  void goOnFrom(const std::any& notes) final;
  std::shared_ptr<const SourceFile> find(llvm::StringRef path, bool ignoresCase) const;
  std::shared_ptr<const SourceFile> provide(llvm::StringRef path, bool ignoresCase);
  void readUncalledFunctions();

  Files& files_;
  std::shared_ptr<const SourceFile> changed_;
  std::vector<Asked> asked_;
  llvm::DenseSet<FileId> editable_;
  std::unique_ptr<ir::Module> module_;  ///< Until the front end takes it.
  std::unique_ptr<sema::Context> context_;
  std::vector<const sema::Callable*> unsizedFunctions_;
  bool metUnknownName_ = false;
};

}  // namespace hlsl2x::editor
