// A local array of vectors is one flat array of scalars. A GPU keeps it in registers, and pays for each access at a
// run-time index by the array's length, so an array for each component is several times cheaper.
#include <numeric>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "target/dxil/debug_values.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

/// An address at `variable * scale + constant`.
struct ScaledIndex {
  llvm::GetElementPtrInst* address;
  llvm::Value* variable = nullptr;
  uint64_t scale = 0;
  uint64_t constant = 0;
};

ScaledIndex scaledIndexOf(llvm::GetElementPtrInst& address) {
  using namespace llvm::PatternMatch;  // NOLINT(google-build-using-namespace): a pattern has a dozen of its names.
  ScaledIndex index{&address};
  llvm::Value* whole = address.getOperand(2);
  const auto scaled = m_Mul(m_Value(index.variable), m_ConstantInt(index.scale));
  if (match(whole, m_ConstantInt(index.constant))) return {&address, nullptr, 0, index.constant};
  if (match(whole, scaled) || match(whole, m_Add(scaled, m_ConstantInt(index.constant)))) return index;
  return {&address, whole, 1, 0};
}

}  // namespace

void splitComponents(llvm::AllocaInst& array) {
  llvm::Type* whole = array.getAllocatedType();
  uint64_t count = whole->getArrayNumElements();
  llvm::SmallVector<ScaledIndex, 32> indices;
  for (llvm::User* user : array.users()) {
    auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    if (address) count = std::gcd(count, indices.emplace_back(scaledIndexOf(*address)).scale);
  }
  if (count == 1 || count == whole->getArrayNumElements()) return;

  llvm::IRBuilder<> builder(&array);
  llvm::Type* part = llvm::ArrayType::get(whole->getArrayElementType(), whole->getArrayNumElements() / count);
  llvm::SmallVector<llvm::Value*, 4> parts(count);
  for (llvm::Value*& each : parts) each = builder.CreateAlloca(part);
  declareComponents(array, parts);
  for (const auto& [address, variable, scale, constant] : indices) {
    builder.SetInsertPoint(address);
    llvm::Value* index = builder.getInt32(constant / count);
    if (variable) {
      llvm::Value* scaled = scale == count ? variable : builder.CreateMul(variable, builder.getInt32(scale / count));
      index = constant < count ? scaled : builder.CreateAdd(scaled, index);
    }
    replace(*address, builder.CreateGEP(part, parts[constant % count], {builder.getInt32(0), index}));
  }
  // Folding has made the address of the first scalar the array's own.
  replace(array, parts.front());
}

}  // namespace hlsl2x::dxil
