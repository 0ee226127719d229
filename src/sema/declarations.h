// Declarations.
#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

/// `block` receives what a local declaration runs, and is null elsewhere.
void analyseDeclaration(Context& cx, const syntax::Decl& decl, ir::Block* block = nullptr);
/// Those of a unit or a namespace.
void analyseDeclarations(Context& cx, syntax::List<syntax::Decl> declarations);
/// `analyseDeclaration`, once the first `boundHeaders` of its template headers have their arguments in scope.
void analyseUnderHeaders(Context& cx, const syntax::Decl& decl, size_t boundHeaders, ir::Block* block = nullptr);

// In variables.cpp.

void declareVariables(Context& cx, const syntax::Decl& decl, ir::Block* block);
/// Gives the uses of a static array the length that its later definition chose.
void settleUnsizedMembers(Context& cx);

// In uniforms.cpp.

void declareBuffer(Context& cx, const syntax::Decl& decl);

struct Declared;
/// Makes the symbol stand for something that the application supplies: a resource, or a member of the current buffer.
void bindUniform(Context& cx, Symbol& symbol, const Declared& declared, const ir::Expr* defaultValue);

// In records.cpp.

/// Declares or defines a struct or an enum.
QualType declareRecord(Context& cx, const syntax::Decl& decl);
Record* newStruct(Context& cx, llvm::StringRef name, SourceRange where);
void defineStruct(Context& cx, Record& record, const syntax::Decl& decl);

// In functions.cpp.

void declareFunction(Context& cx, const syntax::Decl& decl);
/// Resolves the result and parameters in the current scope. `home` is the scope that the function is a member of.
Callable* resolveSignature(Context& cx, const syntax::Decl& decl, const Scope& home);
bool haveSameParameters(const Callable& left, const Callable& right);
/// The scope in which the parameters and body of `Owner::name` are read.
Scope* outOfLineScope(Context& cx, Scope* owner);
/// Adds a function to those of its name in the current scope, and gives their symbol.
Symbol& declareOverload(Context& cx, const syntax::Declarator& declarator, Overload overload);
/// The function for a call. An instance of a template is made now, and analysed later.
ir::Function* useCallable(Context& cx, Callable& callable, SourceRange where);
void analyseBody(Context& cx, Callable& callable);

/// The version of a function whose array parameters have the sizes of these arguments.
Callable& versionForArrays(Context& cx, Callable& callable, llvm::ArrayRef<ir::Expr*> arguments);

}  // namespace hlsl2x::sema
