// What DXC refuses although its meaning is clear. Only `hlsl2x dxc` applies these rules, so that a shader which it
// takes also builds with DXC.
#pragma once

#include "sema/calls.h"
#include "sema/context.h"

namespace hlsl2x::sema {

inline bool followsDxc(const Context& cx) { return cx.options.convention == Convention::Dxc; }

/// The rules that a declaration's syntax decides. They hold for a template that nothing uses too.
void checkAsDxc(Context& cx, const syntax::Decl& decl);

/// For two declarations of one function.
void checkRedeclarationAsDxc(Context& cx, const Callable& earlier, const Callable& later);

/// For an `if` or a loop, whose body shares a scope with the variable that its head declares.
void checkControlAsDxc(Context& cx, const syntax::Stmt& stmt);
/// DXC gives such a function no uniform parameters.
bool isRayShader(const syntax::Decl& function);
void checkCastAsDxc(Context& cx, const syntax::Expr& cast);
/// For a call of one of the shader's own functions.
void checkArgumentsAsDxc(Context& cx, const Call& call);

}  // namespace hlsl2x::sema
