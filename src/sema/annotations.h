// What a declaration says besides its name and type: modifiers, attributes, semantics and registers.
#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

enum class Site : uint8_t { Global, Local, Field, StaticMember, Parameter, Function, Alias, Buffer };

/// One name of a declaration.
struct Declared {
  Site site;
  const syntax::Declarator& declarator;
  const syntax::Type* written;  ///< Null for a buffer.
  llvm::ArrayRef<syntax::Attribute> attributes;
  QualType type;
  llvm::StringRef comment;

  // Filled by `annotate`.
  const ir::Annotations* annotations = &ir::kNoAnnotations;
  ir::ResourceRole role = ir::ResourceRole::Plain;
  std::optional<uint32_t> offset;

  bool has(syntax::Modifier modifier) const { return written && written->has(modifier); }
};

/// Reports modifiers that do not belong at the site, or together.
void checkModifiers(Context& cx, const syntax::Type& written, Site site);
void annotate(Context& cx, Declared& declared);
ir::Field makeField(const Context& cx, const Declared& declared);

// In pipeline_declarations.cpp.
void declareSubobject(Context& cx, const syntax::Type& written, const syntax::Declarator& declarator);
void applyPayloadAccesses(Context& cx, const syntax::Declarator& field, ir::Annotations& annotations);

// In attributes.cpp.

void applyAttributes(Context& cx, Declared& declared, ir::Annotations& annotations);
void applyStatementAttributes(Context& cx, const syntax::Stmt& written, ir::Stmt* stmt);
/// In lower case, with `vk::` where they have it.
llvm::ArrayRef<llvm::StringLiteral> functionAttributeNames();
std::vector<llvm::StringRef> statementAttributeNames();

}  // namespace hlsl2x::sema
