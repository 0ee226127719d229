// What depends on the final code: registers, and the handles that name them.
#include <llvm/IR/InstIterator.h>

#include "link/mangle.h"
#include "link/register_order.h"
#include "target/dxil/messages.h"
#include "target/dxil/program.h"
#include "target/dxil/resource_symbols.h"

namespace hlsl2x::dxil {
namespace {

using llvm::Instruction;
using llvm::Value;

/// Declares the variables from which a library's code loads its resources. From shader model 6.6 they hold handles.
void declareVariables(Program& program) {
  ResourceSymbols symbols(program.module);
  llvm::Type* handle = program.operations.structType("Handle", {llvm::PointerType::get(program.llvmContext, 0)});
  const bool holdHandles = program.shaderModel >= kShaderModel6_6;
  for (Resource& resource : program.resources) {
    if (!resource.isBound()) continue;
    const ir::Variable& source = resource.variable->declared ? *resource.variable->declared : *resource.variable;
    resource.inLibrary =
        symbols.declare(resource, holdHandles ? handle : symbols.typeOf(resource), link::mangle(source));
  }
}

Value* loadHandle(Program& program, llvm::IRBuilder<>& builder, const Resource& resource, Value* index,
                  Value* isNonUniform) {
  Value* address = resource.inLibrary;
  if (llvm::Type* whole = pointeeOf(address); whole->isArrayTy()) {
    // An unbounded array has a length of 0, and the validator checks a constant index against that.
    if (resource.count == kUnbounded && llvm::isa<llvm::Constant>(index))
      index = builder.Insert(llvm::BinaryOperator::CreateAdd(index, builder.getInt32(0)));
    Instruction* element =
        builder.Insert(llvm::GetElementPtrInst::CreateInBounds(whole, address, {builder.getInt32(0), index}));
    if (isNonUniform == builder.getTrue()) mark(*element, kNonUniformMetadata);
    address = element;
  }
  return program.operations.call(builder, Op::HandleForLibrary, {builder.CreateLoad(pointeeOf(address), address)});
}

Value* handleFromRegisters(Program& program, llvm::IRBuilder<>& builder, const Resource& resource, Value* index,
                           Value* isNonUniform) {
  Operations& operations = program.operations;
  llvm::Type* i32 = builder.getInt32Ty();
  llvm::Constant* resourceClass = builder.getInt8(static_cast<uint8_t>(resource.resourceClass));
  if (resource.firstRegister() != 0) index = builder.CreateAdd(index, builder.getInt32(resource.firstRegister()));
  if (program.shaderModel < kShaderModel6_6)
    return operations.call(builder, Op::CreateHandle,
                           {resourceClass, builder.getInt32(resource.id), index, isNonUniform});
  Value* binding =
      llvm::ConstantStruct::get(operations.structType("ResBind", {i32, i32, i32, builder.getInt8Ty()}),
                                {builder.getInt32(resource.firstRegister()), builder.getInt32(resource.lastRegister()),
                                 builder.getInt32(resource.space()), resourceClass});
  return operations.call(builder, Op::HandleFromBinding, {binding, index, isNonUniform});
}

Value* createHandle(Program& program, Instruction& pending) {
  llvm::IRBuilder<> builder(&pending);
  Operations& operations = program.operations;
  const Resource& resource = program.resourceOf(&pending);
  Value* index = operandOf(pending, 1);
  Value* isNonUniform = operandOf(pending, 2);
  llvm::Type* i32 = builder.getInt32Ty();
  Value* handle = nullptr;
  if (resource.isHeap()) {
    Value* isSampler = builder.getInt1(resource.shape == ResourceShape::Sampler);
    handle = operations.call(builder, Op::HandleFromHeap, {index, isSampler, isNonUniform});
  } else {
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index);
    if (known && known->getZExtValue() > resource.lastRegister() - resource.firstRegister() &&
        resource.firstRegister() != ir::kUnassigned)
      program.context.diagnostics.fatal(program.sources.lookup(&pending), diag::IndexOutOfRange,
                                        resource.variable->name);
    handle = (program.isLibrary ? loadHandle : handleFromRegisters)(program, builder, resource, index, isNonUniform);
    if (program.shaderModel < kShaderModel6_6) return handle;
  }
  const auto [traits, detail] = resource.properties();
  Value* properties = llvm::ConstantStruct::get(operations.structType("ResourceProperties", {i32, i32}),
                                                {builder.getInt32(traits), builder.getInt32(detail)});
  return operations.call(builder, Op::AnnotateHandle, {handle, properties});
}

/// As DXC spells it, since drivers do not fold a load of this name.
Value* loadOpaqueTrue(llvm::Module& module, Instruction& marker) {
  llvm::IRBuilder<> builder(&marker);
  llvm::Type* type = llvm::ArrayType::get(builder.getInt32Ty(), 1);
  llvm::GlobalVariable* zero = module.getOrInsertGlobal("dx.break.cond", type, [&] {
    return new llvm::GlobalVariable(module, type, true, llvm::GlobalValue::InternalLinkage,
                                    llvm::Constant::getNullValue(type), "dx.break.cond");
  });
  Value* address =
      builder.Insert(llvm::GetElementPtrInst::CreateInBounds(type, zero, {builder.getInt32(0), builder.getInt32(0)}));
  return builder.CreateIsNull(builder.CreateLoad(builder.getInt32Ty(), address));
}

void assignRegisters(Program& program, llvm::ArrayRef<Instruction*> markers) {
  llvm::SmallVector<const ir::Variable*, 32> byFirstUse;
  for (const Instruction* marker : markers)
    if (operationOf(marker) == Op::PendingHandle) byFirstUse.push_back(program.resourceOf(marker).variable);
  lower::Context& context = program.context;
  for (const ir::Variable* declared : context.module.resources) declared->binding->used = false;
  std::array<uint32_t, 4> counts = {};
  llvm::DenseMap<const ir::Variable*, Resource*> bound;
  for (Resource& resource : program.resources) {
    resource.variable->binding->used = resource.used;
    if (resource.isBound()) bound[resource.variable] = &resource;
  }
  for (const ir::Variable* variable :
       link::assignDirect3DRegisters(context.module, context.options, context.diagnostics, byFirstUse))
    if (Resource* resource = bound.lookup(variable))
      resource->id = counts[static_cast<unsigned>(resource->resourceClass)]++;
}

}  // namespace

void finish(Program& program) {
  llvm::SmallVector<Instruction*, 32> markers;
  for (llvm::Function& function : program.module)
    for (Instruction& instruction : llvm::instructions(function))
      if (isMarker(operationOf(&instruction))) markers.push_back(&instruction);
  assignRegisters(program, markers);
  if (program.isLibrary) declareVariables(program);
  for (Instruction* marker : markers)
    replace(*marker, operationOf(marker) == Op::PendingHandle ? createHandle(program, *marker)
                                                              : loadOpaqueTrue(program.module, *marker));
  removeUnusedGlobals(program.module);
}

}  // namespace hlsl2x::dxil
