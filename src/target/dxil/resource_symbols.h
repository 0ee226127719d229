// The LLVM variables that stand for resources.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

#include "target/dxil/resource.h"

namespace hlsl2x::dxil {

class ResourceSymbols {
 public:
  explicit ResourceSymbols(llvm::Module& module) : module_(module) {}

  /// The struct for one resource, without its arrays. The validator and reflection count a texel's components in it,
  /// and DXC's linker tells a resource by its name.
  llvm::StructType* typeOf(const Resource& resource);
  /// An external constant of that type, or an array of them if the resource is one.
  llvm::GlobalVariable* declare(const Resource& resource, llvm::Type* type, const llvm::Twine& name);

 private:
  llvm::Module& module_;
  llvm::DenseMap<const ir::Type*, llvm::StructType*> types_;
};

}  // namespace hlsl2x::dxil
