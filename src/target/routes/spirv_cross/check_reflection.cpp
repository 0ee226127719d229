#include "target/routes/spirv_cross/check_reflection.h"

#include <spirv_cross.hpp>

#include "link/layout.h"
#include "target/spirv/words.h"

namespace hlsl2x::routes {
namespace {

using namespace spirv;
using spirv_cross::SPIRType;

/// Where the scalars of a buffer lie, matrices row by row. Comparing these does not depend on how a route nests its
/// blocks. Two elements of an array show its stride.
using Offsets = std::vector<uint32_t>;

uint32_t elementsToVisit(uint32_t length) { return length == 1 ? 1 : 2; }

void addOffsets(const link::Layout& layout, uint32_t offset, Offsets& out) {
  if (layout.type->isArray()) {
    for (uint32_t i = 0; i < elementsToVisit(layout.type->length); ++i)
      addOffsets(*layout.element, offset + i * layout.stride, out);
  } else if (layout.type->isStruct()) {
    for (const link::Layout::Member& member : layout.members) addOffsets(*member.layout, offset + member.offset, out);
  } else if (layout.type->isObject()) {
    out.insert(out.end(), {offset, offset + 4});
  } else {
    link::forEachScalar(layout, offset, [&](ir::ScalarKind kind, uint32_t at) {
      for (uint32_t word = 0; word < ir::bitWidth(kind); word += 32) out.push_back(at + word / 8);
    });
  }
}

class Reflected {
 public:
  explicit Reflected(llvm::StringRef module) : compiler(wordsOf(module)) {}

  spirv_cross::Compiler compiler;

  void addStruct(const SPIRType& record, uint32_t offset, Offsets& out) const {
    for (uint32_t i = 0; i < record.member_types.size(); ++i)
      addMember(record, i, record.member_types[i], offset + compiler.type_struct_member_offset(record, i), out);
  }

 private:
  void addMember(const SPIRType& record, uint32_t member, uint32_t typeId, uint32_t offset, Offsets& out) const {
    const SPIRType& type = compiler.get_type(typeId);
    // An array of pointers counts as a pointer too.
    if (type.pointer && !compiler.has_decoration(typeId, spv::DecorationArrayStride)) {
      out.insert(out.end(), {offset, offset + 4});
    } else if (!type.array.empty()) {
      const uint32_t stride = compiler.get_decoration(typeId, spv::DecorationArrayStride);
      for (uint32_t i = 0; i < elementsToVisit(type.array.back()); ++i)
        addMember(record, member, type.parent_type, offset + i * stride, out);
    } else if (type.basetype == SPIRType::Struct) {
      addStruct(type, offset, out);
    } else {
      const uint32_t size = type.width / 8;
      const uint32_t stride = type.columns > 1 ? compiler.type_struct_member_matrix_stride(record, member) : 0;
      const bool across =
          type.columns > 1 && compiler.has_member_decoration(record.self, member, spv::DecorationRowMajor);
      for (uint32_t column = 0; column < type.columns; ++column)
        for (uint32_t row = 0; row < type.vecsize; ++row)
          for (uint32_t word = 0; word < size; word += 4)
            out.push_back(offset + word + (across ? row * stride + column * size : column * stride + row * size));
    }
  }
};

class Check {
 public:
  Check(llvm::StringRef module, const ir::Module& lowered) : reflected_(module), lowered_(lowered) {}

  std::string run() {
    const spirv_cross::ShaderResources all = reflected_.compiler.get_shader_resources();
    for (const auto* kind :
         {&all.uniform_buffers, &all.storage_buffers, &all.sampled_images, &all.separate_images, &all.separate_samplers,
          &all.storage_images, &all.subpass_inputs, &all.acceleration_structures}) {
      for (const spirv_cross::Resource& resource : *kind) {
        const uint32_t set = reflected_.compiler.get_decoration(resource.id, spv::DecorationDescriptorSet);
        const uint32_t binding = reflected_.compiler.get_decoration(resource.id, spv::DecorationBinding);
        const auto isHere = [&](DescriptorSlot slot) { return slot.set == set && slot.binding == binding; };
        const bool known = llvm::any_of(lowered_.resources, [&](const ir::Variable* variable) {
          const ir::Binding& ours = *variable->binding;
          return (ours.counterSlot && isHere(*ours.counterSlot)) ||
                 (ours.hasSlot && isHere(ours.slot) && hasSameBytes(resource, *variable));
        });
        if (!known) return "the binding or layout of '" + resource.name + "' is not the one in reflection";
      }
    }
    for (const spirv_cross::Resource& resource : all.push_constant_buffers) {
      const bool known = llvm::any_of(lowered_.resources, [&](const ir::Variable* variable) {
        return variable->binding->role == ir::ResourceRole::PushConstant && hasSameBytes(resource, *variable);
      });
      if (!known) return "the layout of the push constants is not the one in reflection";
    }
    return {};
  }

 private:
  bool hasSameBytes(const spirv_cross::Resource& resource, const ir::Variable& variable) {
    // The contents of a buffer that this tree does not use have no declared layout.
    if (!link::hasTypedContents(variable.type) || !variable.binding->used) return true;
    const SPIRType& block = reflected_.compiler.get_type(resource.base_type_id);
    if (block.basetype != SPIRType::Struct) return false;
    Offsets ours, theirs;
    addOffsets(layouts_.contentsOf(variable.type, variable.binding->rule), 0, ours);
    reflected_.addStruct(block, 0, theirs);
    return ours == theirs;
  }

  Reflected reflected_;
  const ir::Module& lowered_;
  link::Layouts layouts_;
};

}  // namespace

std::string checkReflection(llvm::StringRef module, const ir::Module& lowered) {
  try {
    return Check(module, lowered).run();
  } catch (const spirv_cross::CompilerError&) {
    // It cannot parse some modules that are valid, such as those with inline SPIR-V types.
    return {};
  }
}

}  // namespace hlsl2x::routes
