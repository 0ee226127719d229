#include "target/dxil/operations.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/IR/Module.h>

#include "ir/fold.h"
#include "support/internal_error.h"

namespace hlsl2x::dxil {
namespace {

using ir::Intrinsic;
using ir::ScalarKind;

enum class Overload : uint8_t { None, Any, Bool, Int, Float };
enum class Result : uint8_t {
  Void,
  Same,
  Bool,
  Int,
  Float,
  Pointer,
  Handle,
  Texel,     ///< Four components and a status.
  Register,  ///< Sixteen bytes.
  Dimensions,
  Position,
  FourInts,
  Four,
  Halves,
};
enum class Effects : uint8_t { Pure, Reads, Writes, Synchronises };

struct OpInfo {
  const char* family;
  Overload overload;
  Result result;
  Effects effects;
};

OpInfo infoOf(Op op) {
  switch (op) {
#define OPERATION(id, code, family, overload, result, effects) \
  case Op::id: return {family, Overload::overload, Result::result, Effects::effects};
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

// clang-format off
/// The intrinsic of the tree that means the same, so that one folder serves both.
std::optional<Intrinsic> intrinsicOf(Op op) {
  switch (op) {
#define SAME(name) case Op::name: return Intrinsic::name;
    SAME(Saturate) SAME(IsNan) SAME(IsInf) SAME(IsFinite) SAME(Cos) SAME(Sin) SAME(Tan) SAME(Acos) SAME(Asin)
    SAME(Atan) SAME(Exp2) SAME(Frac) SAME(Log2) SAME(Sqrt) SAME(Rsqrt) SAME(Round) SAME(Floor) SAME(Ceil) SAME(Trunc)
    SAME(ReverseBits) SAME(CountBits) SAME(FirstBitLow)
#undef SAME
    case Op::FAbs: return Intrinsic::Abs;
    case Op::FMax: case Op::IMax: case Op::UMax: return Intrinsic::Max;
    case Op::FMin: case Op::IMin: case Op::UMin: return Intrinsic::Min;
    case Op::FMad: case Op::IMad: case Op::UMad: return Intrinsic::Mad;
    default: return std::nullopt;
  }
}
// clang-format on

const ir::Type* treeType(const llvm::Type* type, bool isSigned) {
  if (type->isIntegerTy(1)) return ir::boolType();
  if (type->isIntegerTy()) return ir::scalarType(ir::integerKind(type->getIntegerBitWidth(), isSigned));
  return ir::scalarType(type->isHalfTy()    ? ScalarKind::Half
                        : type->isFloatTy() ? ScalarKind::Float
                                            : ScalarKind::Double);
}

llvm::Constant* foldOperation(const llvm::CallInst& call) {
  const Op op = operationOf(&call);
  // The validator refuses the derivative of a constant that is infinite.
  if (op >= Op::DdxCoarse && op <= Op::DdyFine && llvm::isa<llvm::ConstantFP>(operandOf(call, 0)))
    return llvm::Constant::getNullValue(call.getType());
  if (const auto* bits = op == Op::LeadingZeros ? llvm::dyn_cast<llvm::ConstantInt>(operandOf(call, 0)) : nullptr)
    return llvm::ConstantInt::get(call.getType(), bits->isZero() ? UINT32_MAX : bits->getValue().countl_zero());
  const std::optional<Intrinsic> intrinsic = intrinsicOf(op);
  if (!intrinsic) return nullptr;
  const bool isSigned = op == Op::IMax || op == Op::IMin || op == Op::IMad;
  std::array<ir::Expr, 3> literals;
  std::array<ir::Expr*, 3> operands = {};
  const unsigned count = call.arg_size() - 1;
  for (unsigned i = 0; i < count; ++i) {
    const llvm::Value* operand = operandOf(call, i);
    if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(operand))
      literals[i].value = ir::Scalar::ofFloat(real->getValue().convertToDouble());
    else if (const auto* integer = llvm::dyn_cast<llvm::ConstantInt>(operand))
      literals[i].value = isSigned ? ir::Scalar::ofInt(integer->getSExtValue()) : ir::Scalar{integer->getZExtValue()};
    else
      return nullptr;
    literals[i].kind = ir::ExprKind::Literal;
    literals[i].type = treeType(operand->getType(), isSigned);
    operands[i] = &literals[i];
  }
  ir::Expr use;
  use.kind = ir::ExprKind::Intrinsic;
  use.intrinsic = *intrinsic;
  use.type = treeType(call.getType(), isSigned);
  use.operands = {operands.data(), count};
  const std::optional<ir::Constant> result = ir::evaluate(&use);
  if (!result) return nullptr;
  if (call.getType()->isFloatingPointTy()) return llvm::ConstantFP::get(call.getType(), result->front().asFloat());
  return llvm::ConstantInt::get(call.getType(),
                                llvm::APInt(64, result->front().bits).trunc(call.getType()->getIntegerBitWidth()));
}

}  // namespace

Op operationOf(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  if (!call || !call->getCalledFunction()->empty()) return Op::None;
  return static_cast<Op>(llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))->getZExtValue());
}

bool isMarker(Op op) { return op >= Op::PendingHandle && op != Op::None; }

bool isWaveOperation(Op op) {
  return (op >= Op::WaveIsFirstLane && op <= Op::QuadReadAcross) || op == Op::WaveCountBits ||
         op == Op::WavePrefixCountBits || (op >= Op::WaveMatch && op <= Op::WaveMultiPrefixCountBits) ||
         op == Op::QuadVote;
}

bool takesDerivatives(Op op) {
  return (op >= Op::DdxCoarse && op <= Op::DdyFine) || op == Op::Sample || op == Op::SampleBias ||
         op == Op::SampleCmp || op == Op::SampleCmpBias || op == Op::CalculateLod;
}

bool isSampling(Op op) {
  return (op >= Op::Sample && op <= Op::SampleCmpLevelZero) || op == Op::SampleCmpLevel || op == Op::SampleCmpGrad ||
         op == Op::SampleCmpBias;
}

bool readsSignature(Op op) {
  return op == Op::LoadInput || op == Op::LoadOutputControlPoint || op == Op::LoadPatchConstant ||
         (op >= Op::EvalSnapped && op <= Op::EvalCentroid) || op == Op::AttributeAtVertex;
}

bool writesSignature(Op op) {
  return op == Op::StoreOutput || op == Op::StorePatchConstant || op == Op::StoreVertexOutput ||
         op == Op::StorePrimitiveOutput;
}

llvm::Constant* foldAsDirect3D(const llvm::Instruction& instruction) {
  llvm::Type* type = instruction.getType();
  switch (instruction.getOpcode()) {
    case llvm::Instruction::Call: return foldOperation(llvm::cast<llvm::CallInst>(instruction));
    case llvm::Instruction::FPToSI:
    case llvm::Instruction::FPToUI: {
      const auto* real = llvm::dyn_cast<llvm::ConstantFP>(instruction.getOperand(0));
      if (!real) return nullptr;
      llvm::APSInt saturated(type->getIntegerBitWidth(), instruction.getOpcode() == llvm::Instruction::FPToUI);
      bool isExact = false;
      real->getValue().convertToInteger(saturated, llvm::APFloat::rmTowardZero, &isExact);
      return llvm::ConstantInt::get(type, saturated);
    }
    case llvm::Instruction::UDiv:
    case llvm::Instruction::URem:
    case llvm::Instruction::SDiv:
    case llvm::Instruction::SRem: {
      const auto* dividend = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(0));
      const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
      if (divisor && divisor->isZero()) return llvm::Constant::getAllOnesValue(type);
      if (!dividend || !divisor || !divisor->isMinusOne()) return nullptr;
      if (instruction.getOpcode() == llvm::Instruction::SRem) return llvm::Constant::getNullValue(type);
      return instruction.getOpcode() == llvm::Instruction::SDiv ? llvm::ConstantInt::get(type, -dividend->getValue())
                                                                : nullptr;
    }
    default: return nullptr;
  }
}

llvm::StructType* Operations::structType(const llvm::Twine& name, llvm::ArrayRef<llvm::Type*> fields) {
  const std::string fullName = ("dx.types." + name).str();
  llvm::StructType* known = llvm::StructType::getTypeByName(module_.getContext(), fullName);
  return known ? known : llvm::StructType::create(fields, fullName);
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
  attributes.addAttribute(llvm::Attribute::NoUnwind).addAttribute(llvm::Attribute::WillReturn);
  // Otherwise LLVM indexes the C library's names, to see whether this is one of them.
  attributes.addAttribute(llvm::Attribute::NoBuiltin);
  if (info.effects == Effects::Pure) attributes.addMemoryAttr(llvm::MemoryEffects::none());
  if (info.effects == Effects::Reads) attributes.addMemoryAttr(llvm::MemoryEffects::readOnly());
  if (info.effects == Effects::Synchronises) attributes.addAttribute(llvm::Attribute::NoDuplicate);
  function->addFnAttrs(attributes);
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
  if (takesDerivatives(op) || isWaveOperation(op) || op == Op::Barrier) result->setConvergent();
  return result;
}

}  // namespace hlsl2x::dxil
