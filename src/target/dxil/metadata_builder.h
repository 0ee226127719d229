#pragma once

#include <cstdint>
#include <functional>

#include <llvm/IR/Constants.h>
#include <llvm/IR/Metadata.h>
#include <llvm/IR/Module.h>

namespace hlsl2x::dxil {

/// Short ways to make the tuples of numbers and strings that DXIL's metadata consists of.
class MetadataBuilder {
 public:
  using List = llvm::SmallVector<llvm::Metadata*, 12>;

  explicit MetadataBuilder(llvm::Module& module) : module(module), context(module.getContext()) {}

  void add(llvm::StringRef name, llvm::MDNode* operand) { module.getOrInsertNamedMetadata(name)->addOperand(operand); }
  llvm::MDNode* node(llvm::ArrayRef<llvm::Metadata*> operands) { return llvm::MDNode::get(context, operands); }
  llvm::MDNode* nodeOrNull(llvm::ArrayRef<llvm::Metadata*> operands) {
    return llvm::all_of(operands, std::logical_not()) ? nullptr : node(operands);
  }
  llvm::Metadata* text(llvm::StringRef words) { return llvm::MDString::get(context, words); }
  static llvm::Metadata* value(llvm::Constant* constant) { return llvm::ConstantAsMetadata::get(constant); }
  llvm::Metadata* integer(unsigned bits, uint64_t number) {
    return value(llvm::ConstantInt::get(context, llvm::APInt(bits, number)));
  }
  llvm::Metadata* i1(bool truth) { return integer(1, truth ? 1 : 0); }
  template <typename T>
  llvm::Metadata* i8(T number) {
    return integer(8, static_cast<uint8_t>(number));
  }
  template <typename T>
  llvm::Metadata* i32(T number) {
    return integer(32, static_cast<uint32_t>(number));
  }
  llvm::MDNode* numbers(llvm::ArrayRef<uint32_t> values) {
    List list;
    for (uint32_t number : values) list.push_back(i32(number));
    return node(list);
  }

  llvm::Module& module;
  llvm::LLVMContext& context;
};

}  // namespace hlsl2x::dxil
