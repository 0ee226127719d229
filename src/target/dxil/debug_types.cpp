#include "target/dxil/debug_types.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>

namespace hlsl2x::dxil {
namespace {

namespace dwarf = llvm::dwarf;
using ir::ScalarKind;
using llvm::DINode;
using llvm::DIType;
using DebugKind = debug::Type::Kind;

llvm::StringRef basicName(ScalarKind kind) { return kind == ScalarKind::UInt ? "unsigned int" : ir::nameOf(kind); }

}  // namespace

llvm::DIFile* DebugTypes::fileOf(const debug::File& file) {
  llvm::DIFile*& known = files_[&file];
  if (!known) known = builder_.createFile(file.name, "");
  return known;
}

DIType* DebugTypes::of(const debug::Type& type) {
  if (DIType* known = types_.lookup(&type)) return known;
  DIType* result = nullptr;
  switch (type.kind) {
    case DebugKind::Scalar: result = basic(type.scalar); break;
    case DebugKind::Vector:
    case DebugKind::Matrix: result = numericClass(type); break;
    case DebugKind::Array: return types_[&type] = array(type);
    case DebugKind::Struct:
    case DebugKind::Opaque: return types_[&type] = record(type);
  }
  if (result->getName() != type.name) result = builder_.createTypedef(result, type.name, fileOf(main_), 0, nullptr);
  return types_[&type] = result;
}

DIType* DebugTypes::basic(ScalarKind kind) {
  const unsigned encoding = kind == ScalarKind::Bool ? dwarf::DW_ATE_boolean
                            : ir::isFloat(kind)      ? dwarf::DW_ATE_float
                            : ir::isSigned(kind)     ? dwarf::DW_ATE_signed
                                                     : dwarf::DW_ATE_unsigned;
  return builder_.createBasicType(basicName(kind), ir::bitWidth(kind), encoding);
}

/// `vector<float, 2>` has the members x and y, and `matrix<float, 1, 2>` has _11 and _12.
DIType* DebugTypes::numericClass(const debug::Type& type) {
  const bool isMatrix = type.kind == DebugKind::Matrix;
  const unsigned rows = isMatrix ? type.count : 1;
  const unsigned columns = isMatrix ? std::max(type.element->count, 1U) : type.count;
  const std::string name = (isMatrix ? "matrix<" : "vector<") + basicName(type.scalar).str() +
                           (isMatrix ? ", " + std::to_string(rows) : "") + ", " + std::to_string(columns) + ">";
  if (DIType* known = classes_.lookup(name)) return known;

  DIType* scalar = basic(type.scalar);
  llvm::SmallVector<llvm::Metadata*, 3> parameters = {
      builder_.createTemplateTypeParameter(nullptr, "element", scalar, false)};
  const auto addCount = [&](llvm::StringRef parameter, unsigned count) {
    parameters.push_back(
        builder_.createTemplateValueParameter(nullptr, parameter, basic(ScalarKind::Int), false,
                                              llvm::ConstantInt::get(llvm::Type::getInt32Ty(context_), count)));
  };
  if (isMatrix) addCount("row_count", rows);
  addCount(isMatrix ? "col_count" : "element_count", columns);

  llvm::DICompositeType* result =
      builder_.createClassType(nullptr, name, fileOf(main_), 0, type.size, type.alignment, 0, DINode::FlagZero, nullptr,
                               {}, 0, nullptr, llvm::MDTuple::get(context_, parameters));
  const uint64_t width = ir::bitWidth(type.scalar);
  llvm::SmallVector<llvm::Metadata*, 16> members;
  for (unsigned i = 0; i < rows * columns; ++i) {
    const std::string member =
        isMatrix ? "_" + std::to_string(i / columns + 1) + std::to_string(i % columns + 1) : std::string(1, "xyzw"[i]);
    members.push_back(builder_.createMemberType(result, member, fileOf(main_), 0, width, type.alignment, i * width,
                                                DINode::FlagPublic, scalar));
  }
  builder_.replaceArrays(result, builder_.getOrCreateArray(members));
  return classes_[name] = result;
}

DIType* DebugTypes::array(const debug::Type& type) {
  llvm::SmallVector<llvm::Metadata*, 2> ranges;
  const debug::Type* element = &type;
  for (; element->kind == DebugKind::Array; element = element->element)
    ranges.push_back(builder_.getOrCreateSubrange(0, element->count == 0 ? -1 : int64_t{element->count}));
  return builder_.createArrayType(type.size, type.alignment, of(*element), builder_.getOrCreateArray(ranges));
}

DIType* DebugTypes::record(const debug::Type& type) {
  llvm::SmallVector<DIType*, 8> types;
  for (const debug::Type::Member& member : type.members) types.push_back(of(*member.type));
  llvm::DICompositeType* result =
      builder_.createStructType(nullptr, type.name, fileOf(type.spot ? *type.spot.file : main_), type.spot.line,
                                type.size, type.alignment, DINode::FlagZero, nullptr, {});
  llvm::SmallVector<llvm::Metadata*, 8> members;
  for (const auto [member, memberType] : llvm::zip(type.members, types))
    if (member.type->size != 0)
      members.push_back(builder_.createMemberType(result, member.name, fileOf(*member.spot.file), member.spot.line,
                                                  member.type->size, member.type->alignment, member.offset,
                                                  DINode::FlagZero, memberType));
  builder_.replaceArrays(result, builder_.getOrCreateArray(members));
  return result;
}

llvm::SmallVector<Dimension, 3> dimensionsAt(const DIType* type, uint64_t offset) {
  llvm::SmallVector<Dimension, 3> dimensions;
  while (!llvm::isa<llvm::DIBasicType>(type)) {
    if (const auto* derived = llvm::dyn_cast<llvm::DIDerivedType>(type)) {
      type = derived->getBaseType();
      continue;
    }
    const auto* composite = llvm::cast<llvm::DICompositeType>(type);
    const llvm::DINodeArray parts = composite->getElements();
    uint64_t stride = composite->getSizeInBits();
    if (composite->getTag() == dwarf::DW_TAG_class_type) {
      dimensions.push_back({stride / parts.size(), parts.size()});
      break;
    }
    if (composite->getTag() == dwarf::DW_TAG_array_type) {
      for (const DINode* range : parts) {
        const uint64_t count =
            llvm::cast<llvm::ConstantInt*>(llvm::cast<llvm::DISubrange>(range)->getCount())->getZExtValue();
        dimensions.push_back({stride /= count, count});
      }
      offset %= stride;
      type = composite->getBaseType();
      continue;
    }
    const auto after = std::partition_point(
        parts.get()->op_begin(), parts.get()->op_end(),
        [&](const llvm::MDOperand& member) { return llvm::cast<DIType>(member)->getOffsetInBits() <= offset; });
    if (after == parts.get()->op_begin()) break;
    type = llvm::cast<DIType>(after[-1]);
    offset -= type->getOffsetInBits();
  }
  return dimensions;
}

bool thinOut(llvm::SmallVectorImpl<Dimension>& dimensions, uint64_t step) {
  while (step > 1 && !dimensions.empty() && step % dimensions.back().count == 0)
    step /= dimensions.pop_back_val().count;
  if (step <= 1) return true;
  if (dimensions.empty() || dimensions.back().count % step != 0) return false;
  dimensions.back() = {dimensions.back().stride * step, dimensions.back().count / step};
  return true;
}

uint64_t distanceOf(llvm::ArrayRef<Dimension> dimensions, uint64_t index) {
  uint64_t distance = 0;
  for (const Dimension& dimension : llvm::reverse(dimensions)) {
    distance += index % dimension.count * dimension.stride;
    index /= dimension.count;
  }
  return distance;
}

llvm::DIExpression* pieceOf(const llvm::DILocalVariable& variable, uint64_t offset, uint64_t size) {
  if (variable.getSizeInBits() == size) return llvm::DIExpression::get(variable.getContext(), {});
  return llvm::DIExpression::get(variable.getContext(), {dwarf::DW_OP_LLVM_fragment, offset, size});
}

uint64_t startOf(const llvm::DIExpression& piece) {
  const std::optional<llvm::DIExpression::FragmentInfo> fragment = piece.getFragmentInfo();
  return fragment ? fragment->OffsetInBits : 0;
}

}  // namespace hlsl2x::dxil
