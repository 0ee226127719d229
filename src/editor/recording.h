#pragma once

#include <vector>

#include "editor/run.h"

namespace hlsl2x::editor {

/// What sema has said about each name.
struct Heard {
  struct Named {
    SourceLocation location;
    const sema::Symbol* symbol;
  };
  struct Selected {
    const syntax::NamePart* member;
    const ir::Type* object;
  };
  struct Called {
    const syntax::NamePart* callee;
    size_t argumentCount;
    const sema::Callable* chosen;  ///< Null unless one of the shader's own functions is.
    bool isBuiltin;
    const ir::Type* object;  ///< Null unless it is written as a method.
    const ir::Expr* result;
    SourceRange range;
  };
  struct Function {
    const syntax::Decl* decl;
    const sema::Callable* callable;
  };

  std::vector<const sema::Symbol*> symbols;
  std::vector<Named> names;
  std::vector<Selected> members;
  std::vector<Called> calls;
  std::vector<Function> functions;
  /// The location of each later declaration, and of the first.
  std::vector<std::pair<SourceLocation, SourceLocation>> repeats;
};

/// A run that writes that down. The Index makes sense of it, if it is ever needed.
class Recording final : public Run, public Heard {
 public:
  using Run::Run;

 private:
  driver::Reader reader() const override { return driver::Reader::Editor; }
  std::any heard() const override { return static_cast<const Heard&>(*this); }
  void takeHeard(const std::any& earlier) override {
    static_cast<Heard&>(*this) = std::any_cast<const Heard&>(earlier);
  }
  void declared(const sema::Symbol& symbol) override { symbols.push_back(&symbol); }
  void declaredFunction(const syntax::Decl& decl, sema::Callable& callable) override;
  void redeclared(SourceLocation location, SourceLocation earlier) override { repeats.emplace_back(location, earlier); }
  void named(sema::Context&, const syntax::NamePart& part, sema::Scope*, const sema::Symbol* symbol) override {
    if (symbol && part.location) names.push_back({part.location, symbol});
  }
  void selected(sema::Context&, const syntax::Name& name, const ir::Type* object) override {
    if (!name.isQualified() && !object->isError()) members.push_back({&name.last(), object});
  }
  void called(sema::Context& cx, const syntax::Expr& callee, const sema::Call& call, const ir::Expr* result) override;
};

/// The type whose members `object.` means: for a ConstantBuffer<T>, the T.
const ir::Type* holderOfMembers(const ir::Type* object);

}  // namespace hlsl2x::editor
