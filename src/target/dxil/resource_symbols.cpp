#include "target/dxil/resource_symbols.h"

#include <string>

#include "target/dxil/clang_names.h"

namespace hlsl2x::dxil {
namespace {

llvm::Type* contentsOf(const Resource& resource, llvm::LLVMContext& context) {
  llvm::Type* scalar = llvm::Type::getInt32Ty(context);
  if (!resource.isTyped())
    return resource.size > 4 ? llvm::ArrayType::get(scalar, llvm::divideCeil(resource.size, 4)) : scalar;
  const ElementType element = resource.elementType;
  if (element == ElementType::I16 || element == ElementType::U16) scalar = llvm::Type::getInt16Ty(context);
  if (element == ElementType::F16) scalar = llvm::Type::getHalfTy(context);
  if (element == ElementType::F32 || element == ElementType::UNormF32 || element == ElementType::SNormF32)
    scalar = llvm::Type::getFloatTy(context);
  return resource.components > 1 ? llvm::FixedVectorType::get(scalar, resource.components) : scalar;
}

std::string typeName(const Resource& resource) {
  if (resource.shape == ResourceShape::CBuffer || resource.shape == ResourceShape::TBuffer)
    return "cbuffer." + resource.name().str();
  const std::string name = clangSpelling(describe(resource.variable->type->withoutArrays()));
  return (name.ends_with('>') ? "class." : "struct.") + name;
}

}  // namespace

llvm::StructType* ResourceSymbols::typeOf(const Resource& resource) {
  llvm::StructType*& type = types_[resource.variable->type->withoutArrays()];
  if (!type) type = llvm::StructType::create({contentsOf(resource, module_.getContext())}, typeName(resource));
  return type;
}

llvm::GlobalVariable* ResourceSymbols::declare(const Resource& resource, llvm::Type* type, const llvm::Twine& name) {
  if (resource.variable->type->isArray())
    type = llvm::ArrayType::get(type, resource.count == kUnbounded ? 0 : resource.count);
  return new llvm::GlobalVariable(module_, type, true, llvm::GlobalValue::ExternalLinkage, nullptr, name);
}

}  // namespace hlsl2x::dxil
