#include "target/dxil/operations.h"

#include <llvm/IR/Module.h>

#include "hlsl2x/versions.h"
#include "support/internal_error.h"
#include "target/dxil/instructions.h"

namespace hlsl2x::dxil {
namespace {

enum class Overload : uint8_t { None, Any, Bool, Int, Float };
enum class Result : uint8_t {
  Void,
  Same,
  Bool,
  Int,
  Float,
  Pointer,
  Handle,
  HitObject,
  Texel,     ///< Four components and a status.
  Register,  ///< Sixteen bytes.
  Dimensions,
  Position,
  FourInts,
  Four,
  Halves,
};
enum class Effects : uint8_t { Pure, Reads, Writes, Synchronises, Ends };

struct OpInfo {
  const char* family;
  Overload overload;
  Result result;
  Effects effects;
  unsigned shaderModel;
};

OpInfo infoOf(Op op) {
  switch (op) {
#define OPERATION(id, code, model, family, overload, result, effects, role) \
  case Op::id: return {family, Overload::overload, Result::result, Effects::effects, kShaderModel##model};
#include "target/dxil/operations.def"
    case Op::None: break;
  }
  internalError("not a DXIL operation");
}

std::string overloadName(const llvm::Type* type) {
  if (type->isStructTy()) return type->getStructName().str();
  return (type->isFloatingPointTy() ? "f" : "i") + std::to_string(type->getScalarSizeInBits());
}

llvm::Type* resultType(Operations& operations, llvm::LLVMContext& context, Result result, llvm::Type* overload) {
  llvm::Type* i32 = llvm::Type::getInt32Ty(context);
  llvm::Type* f32 = llvm::Type::getFloatTy(context);
  llvm::Type* pointer = llvm::PointerType::get(context, 0);
  const auto repeated = [](unsigned count, llvm::Type* type) { return llvm::SmallVector<llvm::Type*, 8>(count, type); };
  switch (result) {
    case Result::Void: return llvm::Type::getVoidTy(context);
    case Result::Same: return overload;
    case Result::Bool: return llvm::Type::getInt1Ty(context);
    case Result::Int: return i32;
    case Result::Float: return f32;
    case Result::Pointer: return pointer;
    case Result::Handle: return operations.structType("Handle", {pointer});
    case Result::HitObject: return operations.hitObjectType();
    case Result::Texel:
      return operations.structType("ResRet." + overloadName(overload), {overload, overload, overload, overload, i32});
    case Result::Register: {
      const unsigned count = 128 / overload->getScalarSizeInBits();
      return operations.structType("CBufRet." + overloadName(overload) + (count == 8 ? ".8" : ""),
                                   repeated(count, overload));
    }
    case Result::Dimensions: return operations.structType("Dimensions", repeated(4, i32));
    case Result::Position: return operations.structType("SamplePos", {f32, f32});
    case Result::FourInts: return operations.structType("fouri32", repeated(4, i32));
    case Result::Four: return operations.structType("four" + overloadName(overload), repeated(4, overload));
    case Result::Halves: break;
  }
  return operations.structType("splitdouble", {i32, i32});
}

}  // namespace

Op operationOf(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  // Of the functions that are only declared, those of other libraries lack this attribute.
  if (!call || !call->getCalledFunction()->hasFnAttribute(llvm::Attribute::NoBuiltin)) return Op::None;
  return static_cast<Op>(llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue());
}

MemoryAccess memoryAccessOf(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (!call)
    return llvm::isa<llvm::LoadInst>(instruction) ? MemoryAccess::Reads
           : addressOperand(instruction)          ? MemoryAccess::Writes
                                                  : MemoryAccess::None;
  const Op op = operationOf(call);
  const Effects effects = op == Op::None ? Effects::Writes : infoOf(op).effects;
  if (effects != Effects::Reads) return effects == Effects::Pure ? MemoryAccess::None : MemoryAccess::Writes;
  // The emitter marks the reads of what cannot change.
  return call->doesNotAccessMemory() ? MemoryAccess::None : MemoryAccess::Reads;
}

bool isExternal(const llvm::Function& function) {
  return function.empty() && !function.isIntrinsic() && !function.hasFnAttribute(llvm::Attribute::NoBuiltin);
}

Role roleOf(Op op) {
  switch (op) {
#define OPERATION(id, code, model, family, overload, result, effects, role) \
  case Op::id: return Role::role;
#include "target/dxil/operations.def"
    case Op::None: break;
  }
  return Role::Other;
}

unsigned firstShaderModel(Op op) { return infoOf(op).shaderModel; }

bool takesDerivatives(Op op) {
  return roleOf(op) == Role::Derivative || op == Op::Sample || op == Op::SampleBias || op == Op::SampleCmp ||
         op == Op::SampleCmpBias || op == Op::CalculateLod;
}

bool Operations::isDeclared(Op op) const {
  return llvm::any_of(declared_, [&](const auto& entry) { return entry.first.first == static_cast<unsigned>(op); });
}

llvm::StructType* Operations::structType(const llvm::Twine& name, llvm::ArrayRef<llvm::Type*> fields) {
  const std::string fullName = ("dx.types." + name).str();
  llvm::StructType* known = llvm::StructType::getTypeByName(module_.getContext(), fullName);
  return known ? known : llvm::StructType::create(fields, fullName);
}

llvm::StructType* Operations::hitObjectType() {
  return structType("HitObject", {llvm::PointerType::get(module_.getContext(), 0)});
}

llvm::Function* Operations::declare(Op op, llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* overload) {
  const OpInfo info = infoOf(op);
  std::string name = std::string(isMarker(op) ? "hlsl2x." : "dx.op.") + info.family;
  if (overload) name += "." + overloadName(overload);
  if (llvm::Function* shared = module_.getFunction(name)) return shared;

  llvm::SmallVector<llvm::Type*, 16> parameters;
  for (const llvm::Value* argument : arguments) parameters.push_back(argument->getType());
  llvm::Type* result = resultType(*this, module_.getContext(), info.result, overload);
  llvm::Function* function = llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                                                    llvm::GlobalValue::ExternalLinkage, name, module_);
  llvm::AttrBuilder attributes(module_.getContext());
  attributes.addAttribute(llvm::Attribute::NoUnwind);
  attributes.addAttribute(info.effects == Effects::Ends ? llvm::Attribute::NoReturn : llvm::Attribute::WillReturn);
  // Otherwise LLVM indexes the C library's names, to see whether this is one of them.
  attributes.addAttribute(llvm::Attribute::NoBuiltin);
  if (info.effects == Effects::Pure) attributes.addMemoryAttr(llvm::MemoryEffects::none());
  if (info.effects == Effects::Reads) attributes.addMemoryAttr(llvm::MemoryEffects::readOnly());
  if (info.effects == Effects::Synchronises) attributes.addAttribute(llvm::Attribute::NoDuplicate);
  function->addFnAttrs(attributes);
  for (const auto [index, type] : llvm::enumerate(parameters))
    if (type->isPointerTy())
      function->addParamAttr(index,
                             llvm::Attribute::getWithByRefType(module_.getContext(), pointeeOf(arguments[index])));
  return function;
}

llvm::CallInst* Operations::call(llvm::IRBuilderBase& builder, Op op, llvm::ArrayRef<llvm::Value*> operands,
                                 llvm::Type* overload) {
  switch (infoOf(op).overload) {
    case Overload::None: overload = nullptr; break;
    case Overload::Any: overload = overload ? overload : operands.front()->getType(); break;
    case Overload::Bool: overload = builder.getInt1Ty(); break;
    case Overload::Int: overload = builder.getInt32Ty(); break;
    case Overload::Float: overload = builder.getFloatTy(); break;
  }
  llvm::SmallVector<llvm::Value*, 20> arguments = {builder.getInt32(static_cast<uint32_t>(op))};
  llvm::append_range(arguments, operands);
  llvm::Function*& function = declared_[{static_cast<unsigned>(op), overload}];
  if (!function) function = declare(op, arguments, overload);
  llvm::CallInst* result = builder.Insert(llvm::CallInst::Create(function, arguments));
  // On the call, since a derivative shares its declaration with plain arithmetic.
  if (dependsOnLanes(op)) result->setConvergent();
  return result;
}

}  // namespace hlsl2x::dxil
