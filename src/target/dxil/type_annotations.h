#pragma once

#include <llvm/ADT/DenseMap.h>

#include "link/layout.h"
#include "target/dxil/metadata_builder.h"
#include "target/dxil/resource.h"

namespace hlsl2x::dxil {

/// What a buffer holds, in the source's type, which still has its min precision and its vectors of one.
const ir::Type* declaredContents(const ir::Variable& buffer);
/// A base class is listed under its type's name, and a unit of bit-fields under none.
llvm::StringRef listedName(const ir::Field& field);

/// Describes the contents of buffers as ID3D12ShaderReflection reads them: LLVM types give the structure and a
/// structured buffer's offsets, and `dx.typeAnnotations` the names, kinds of scalar and offsets in a constant buffer.
class TypeAnnotations : MetadataBuilder {
 public:
  using MetadataBuilder::MetadataBuilder;

  /// The type of one constant, texture or structured buffer, without its arrays; null for any other resource.
  llvm::StructType* typeOf(const Resource& resource);
  /// Adds the annotations of all those types to the module.
  void finish();

 private:
  llvm::Type* typeOf(const ir::Type* type);
  llvm::StructType* structOf(const ir::Type* type, const llvm::Twine& name, llvm::ArrayRef<uint32_t> readBytes = {});
  llvm::StructType* addStruct(const llvm::Twine& name, llvm::ArrayRef<llvm::Type*> fields, const List& annotation);
  List describe(llvm::StringRef name, const ir::Type* type, bool rowMajor, uint32_t offset);
  llvm::Metadata* describeField(const ir::Field& field, uint32_t offset, bool isRead, bool qualifies);

  link::Layouts layouts_;
  llvm::DenseMap<const ir::Type*, llvm::StructType*> structs_;
  List annotations_;  ///< A value of each struct, and then its annotation.
};

}  // namespace hlsl2x::dxil
