// Declaring names and finding them again.
#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

enum class Want : uint8_t { Anything, Type };

struct Found {
  Symbol* symbol = nullptr;
  Scope* qualifier = nullptr;  ///< What stands before the last `::`, if anything.
  bool failed = false;         ///< The qualifier is wrong, and has been reported.
};

/// Ignores the template arguments of the name's last part.
Found lookup(Context& cx, const syntax::Name& name, Want want = Want::Anything);

/// Searches the scope, its bases and the namespaces that it uses.
Symbol* lookupMember(Scope* scope, const syntax::Identifier* name, Want want = Want::Anything);

/// The overloads of one scope, as far as a call can see them.
struct VisibleOverloads {
  const OverloadSet* set;
  uint32_t horizon;
};
using Candidates = llvm::SmallVector<VisibleOverloads, 2>;
/// Adds the functions of that name in a struct or namespace.
void gatherMembers(Scope* scope, const syntax::Identifier* name, Candidates& candidates, uint32_t horizon = UINT32_MAX);
/// Adds those that the bare name means in the current scope, other than methods.
void gatherOutwards(const Context& cx, const syntax::Identifier* name, Candidates& candidates);

/// Whether the arguments of a template around it decide what the name means.
bool mentionsTemplateParameter(Context& cx, const syntax::Name& name);

/// Whether a name that found nothing can mean one of HLSL's own, or one of those in `vk` or `dx`.
bool reachesBuiltins(const Context& cx, const Found& found);
bool reachesNamespace(const Context& cx, const Found& found, const Scope* builtin);
inline bool reachesVk(const Context& cx, const Found& found) { return reachesNamespace(cx, found, cx.vkScope); }

/// Reports a name that found nothing, with the likeliest intended one.
void reportUnknown(Context& cx, const syntax::Name& name, const Found& found, Want want);
void reportUnknownMember(Context& cx, const syntax::NamePart& member, const ir::Type* type,
                         llvm::ArrayRef<llvm::StringRef> builtinMembers = {});

/// Adds a symbol to the current scope, and reports a clash with an earlier one.
Symbol* declareName(Context& cx, SymbolKind kind, const syntax::Identifier* name, SourceLocation location,
                    bool isTag = false);
void reportRedefinition(Context& cx, llvm::StringRef name, SourceRange where, SourceRange earlier);

}  // namespace hlsl2x::sema
