// What the application supplies: resources, the members of cbuffers, and loose uniforms.
#include <llvm/Support/SaveAndRestore.h>

#include "sema/annotations.h"
#include "sema/builtins.h"
#include "sema/declarations.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using ir::ObjectKind;
using ir::ResourceRole;

HLSL2X_ERROR(NotBindable, "uniform-type", "the application cannot supply a '{0}'; declare '{1}' static or local");
HLSL2X_ERROR(NotAStruct, "uniform-type", "a push constant or shader record must be a struct of numbers, not '{0}'");
HLSL2X_ERROR(BuffersOfResources, "resource-element",
             "a buffer that holds resources cannot be in an array, a struct or another buffer");
HLSL2X_ERROR(TooManyResources, "limit-struct-resources",
             "'{0}' has too many parts: the limit is {1} resources in structs");

constexpr uint64_t kMostSplitResources = 4096;
constexpr ir::Annotations kBlockAnnotations{.block = true};
constexpr ir::Annotations kBlockWith16BitTypes{.block = true, .with16BitTypes = true};

ir::Variable* addBlock(Context& cx, llvm::StringRef name, ObjectKind kind, ResourceRole role, SourceRange where) {
  ir::Struct* members = cx.module.addStruct(name, where);
  members->annotations = cx.options.language.enable16BitTypes ? &kBlockWith16BitTypes : &kBlockAnnotations;
  ir::Variable* block =
      cx.module.addVariable(name, cx.module.objectType({kind}, members->type), ir::Storage::Resource, where);
  block->binding->role = role;
  return block;
}

/// Adds a member to the current cbuffer, or else to $Globals, and makes the symbol stand for it.
void addMember(Context& cx, Symbol& symbol, ir::Field field) {
  if (!cx.buffer && !cx.looseUniforms)
    cx.looseUniforms = addBlock(cx, "$Globals", ObjectKind::ConstantBuffer, ResourceRole::Globals, field.range);
  symbol.kind = SymbolKind::BufferMember;
  symbol.variable = cx.buffer ? cx.buffer : cx.looseUniforms;
  std::vector<ir::Field>& fields = symbol.variable->type->element->record->fields;
  symbol.field = fields.size();
  fields.push_back(std::move(field));
}

ir::Expr* useMember(ir::Builder& build, const Symbol& member) {
  return build.member(build.contents(build.use(member.variable)), member.field);
}

ir::Variable* bindToStatic(Context& cx, Symbol& symbol, const ir::Type* type) {
  symbol.kind = SymbolKind::Variable;
  return symbol.variable =
             cx.module.addVariable(cx.qualify(symbol.name->text), type, ir::Storage::Static, symbol.location);
}

/// Splits a struct that holds resources into one resource for each, and a struct of its numbers.
class Splitter {
 public:
  Splitter(Context& cx, SourceRange where) : cx_(cx), build_(cx.at(where)) {}

  uint64_t countResources(const ir::Type* type) {
    if (type->withoutArrays()->isResource()) return 1;
    if (type->isArray()) return llvm::SaturatingMultiply<uint64_t>(type->length, countResources(type->element));
    uint64_t count = 0;
    if (type->isStruct() && containsResource(type))
      for (const ir::Field& field : type->record->fields)
        count = llvm::SaturatingAdd(count, countResources(field.type));
    return count;
  }

  /// The type without its resources, or null if that leaves nothing.
  const ir::Type* twinOf(const ir::Type* type) {
    if (!containsResource(type)) return type;
    if (type->isResource()) return nullptr;
    if (type->isArray()) {
      const ir::Type* element = twinOf(type->element);
      return element ? cx_.module.arrayType(element, type->length) : nullptr;
    }
    if (const auto known = twins_.find(type); known != twins_.end()) return known->second;
    std::vector<ir::Field> fields;
    for (const ir::Field& field : type->record->fields)
      if (const ir::Type* twin = twinOf(field.type)) fields.emplace_back(field).type = twin;
    if (fields.empty()) return twins_[type] = nullptr;
    ir::Struct* twin = cx_.module.addStruct(cx_.module.arena.save(type->record->name + "_data"), type->record->range);
    twin->fields = std::move(fields);
    return twins_[type] = twin->type;
  }

  /// Declares the resources, and gives the whole value. `data` holds its numbers, or is null.
  ir::Expr* reassemble(const ir::Type* type, const std::string& name, const ir::Annotations* annotations,
                       ir::Expr* data) {
    if (!containsResource(type)) return data;
    if (type->withoutArrays()->isResource()) {
      ir::Variable* resource =
          cx_.module.addVariable(cx_.module.arena.save(name), type, ir::Storage::Resource, build_.range);
      resource->annotations = annotations;
      resources.push_back(resource);
      return build_.use(resource);
    }
    ir::ExprList parts;
    unsigned dataIndex = 0;
    for (unsigned index = 0; index < ir::partCount(type); ++index) {
      const ir::Type* part = ir::partType(type, index);
      const ir::Field* field = type->isStruct() ? &type->record->fields[index] : nullptr;
      parts.push_back(reassemble(part, name + "." + (field ? field->name.str() : std::to_string(index)),
                                 field ? field->annotations : annotations,
                                 twinOf(part) ? build_.part(build_.clone(data), dataIndex++) : nullptr));
    }
    return build_.make(ir::ExprKind::Construct, type, parts);
  }

  std::vector<ir::Variable*> resources;

 private:
  Context& cx_;
  ir::Builder build_;
  llvm::DenseMap<const ir::Type*, const ir::Type*> twins_;
};

/// Makes the symbol stand for a struct of this type. `declareData` declares its numbers, and returns their value.
void bindAggregate(Context& cx, Symbol& symbol, const ir::Type* type, const ir::Annotations* annotations,
                   llvm::function_ref<ir::Expr*(const ir::Type* twin)> declareData) {
  Splitter splitter(cx, symbol.location);
  if (splitter.countResources(type) > kMostSplitResources) {
    cx.report(symbol.location, TooManyResources, symbol.name->text, kMostSplitResources);
    return;
  }
  const ir::Type* twin = splitter.twinOf(type);
  ir::Expr* data = twin ? declareData(twin) : nullptr;
  ir::Expr* value = splitter.reassemble(type, cx.qualify(symbol.name->text).str(), &ir::kNoAnnotations, data);
  ir::Variable* whole = bindToStatic(cx, symbol, type);
  whole->isConst = true;
  whole->annotations = annotations;
  whole->initialiser = value;
  for (ir::Variable* resource : splitter.resources) {
    resource->binding->aggregate = whole;
    resource->binding->inBuffer = cx.buffer != nullptr;
  }
}

void bindStructOfResources(Context& cx, Symbol& symbol, const Declared& declared) {
  bindAggregate(cx, symbol, declared.type.type, declared.annotations, [&](const ir::Type* twin) {
    ir::Field field = makeField(cx, declared);
    field.type = twin;
    addMember(cx, symbol, std::move(field));
    ir::Builder build = cx.at(symbol.location);
    return useMember(build, symbol);
  });
}

/// The register and attributes go to the buffer of the numbers. The resources are bound as if they had none.
void bindBufferOfResources(Context& cx, Symbol& symbol, const Declared& declared) {
  const ir::Type* type = declared.type.type;
  symbol.type.type = type->element;
  symbol.type.isConst = true;
  bindAggregate(cx, symbol, type->element, &ir::kNoAnnotations, [&](const ir::Type* twin) {
    ir::Variable* buffer =
        cx.module.addVariable(cx.qualify(symbol.name->text), cx.module.objectType(type->object, twin),
                              ir::Storage::Resource, symbol.location);
    buffer->annotations = declared.annotations;
    buffer->binding->role = declared.role;
    ir::Builder build = cx.at(symbol.location);
    return build.contents(build.use(buffer));
  });
}

void bindResource(Context& cx, Symbol& symbol, const Declared& declared) {
  const ir::Type* type = declared.type.type;
  symbol.kind = SymbolKind::Variable;
  if (declared.role != ResourceRole::Plain && !type->is(ObjectKind::ConstantBuffer)) {
    if (!type->isStruct() || !isPlainData(type)) cx.report(symbol.location, NotAStruct, type);
    type = cx.module.objectType({ObjectKind::ConstantBuffer}, type);
    symbol.kind = SymbolKind::Contents;
  }
  symbol.variable = cx.module.addVariable(cx.qualify(symbol.name->text), type, ir::Storage::Resource, symbol.location);
  symbol.variable->annotations = declared.annotations;
  symbol.variable->binding->role = declared.role;
  symbol.variable->binding->inBuffer = cx.buffer != nullptr;
}

}  // namespace

void declareBuffer(Context& cx, const syntax::Decl& decl) {
  const syntax::Declarator& declarator = decl.declarator;
  ir::Variable* block = addBlock(cx, cx.qualify(declarator.name.text()),
                                 decl.isTextureBuffer ? ObjectKind::TextureBuffer : ObjectKind::ConstantBuffer,
                                 ResourceRole::Block, declarator.location);
  Declared declared{Site::Buffer, declarator, nullptr, decl.attributes, {block->type}, decl.comment};
  annotate(cx, declared);
  block->annotations = declared.annotations;
  if (declared.role != ResourceRole::Plain) block->binding->role = declared.role;

  const llvm::SaveAndRestore inside(cx.buffer, block);
  for (const syntax::Decl* member : decl.members) analyseDeclaration(cx, *member);

  // As in DXC, a buffer is bound after the resources that are declared in it, and not at all if it holds nothing else.
  const auto remove = [block](std::vector<ir::Variable*>& list) {
    list.erase(std::find(list.rbegin(), list.rend(), block).base() - 1);
  };
  remove(cx.module.resources);
  if (block->type->element->record->fields.empty())
    remove(cx.module.globals);
  else
    cx.module.resources.push_back(block);
}

void bindUniform(Context& cx, Symbol& symbol, const Declared& declared, const ir::Expr* defaultValue) {
  const ir::Type* type = declared.type.type;
  const bool isBufferOfResources = cx.buffersOfResources.contains(type);
  const ir::Type* supplied = isBufferOfResources ? type->element : type;
  if (ir::contains(supplied, [&](const ir::Type* part) { return cx.buffersOfResources.contains(part); })) {
    cx.report(symbol.location, BuffersOfResources);
    return;
  }
  const auto isPrivateObject = [](const ir::Type* part) {
    return part->isObject() && !part->isResource() && !isPlainData(part);
  };
  if (ir::contains(supplied, isPrivateObject)) {
    cx.report(symbol.location, NotBindable, type, symbol.name->text);
    return;
  }
  if (refuseLongVectors(cx, type, "a constant buffer", symbol.location)) return;
  if (isBufferOfResources) return bindBufferOfResources(cx, symbol, declared);
  if (isDescriptor(type) || declared.role != ResourceRole::Plain) return bindResource(cx, symbol, declared);
  if (containsResource(type)) return bindStructOfResources(cx, symbol, declared);

  ir::Field field = makeField(cx, declared);
  field.defaultValue = defaultValue;
  addMember(cx, symbol, std::move(field));

  // Direct3D 9 let a shader write to its own copy of a uniform.
  if (cx.options.language.backwardCompatible && cx.version() <= kHlsl2016 && !declared.type.isConst) {
    ir::Builder build = cx.at(symbol.location);
    ir::Expr* value = useMember(build, symbol);
    bindToStatic(cx, symbol, type)->initialiser = value;
  }
}

}  // namespace hlsl2x::sema
