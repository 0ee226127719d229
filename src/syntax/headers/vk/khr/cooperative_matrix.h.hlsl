#pragma once
#if __SPIRV_MAJOR_VERSION__ == 1 && __SPIRV_MINOR_VERSION__ < 6
#error cooperative matrices need SPIR-V 1.6, which Vulkan 1.3 has
#endif
#include <type_traits>
#include <vk/spirv.h>

namespace vk {
namespace detail {

#define HLSL2X_UNARY(name, opcode) template <typename R, typename T> [[vk::ext_instruction(opcode)]] R name(T a);
#define HLSL2X_BINARY(name, opcode) template <typename M, typename T> [[vk::ext_instruction(opcode)]] M name(M a, T b);
HLSL2X_UNARY(opLoad, 61)
HLSL2X_UNARY(opCompositeConstruct, 80)
HLSL2X_UNARY(opCopyObject, 83)
HLSL2X_UNARY(opConvertFToU, 109)
HLSL2X_UNARY(opConvertFToS, 110)
HLSL2X_UNARY(opConvertSToF, 111)
HLSL2X_UNARY(opConvertUToF, 112)
HLSL2X_UNARY(opUConvert, 113)
HLSL2X_UNARY(opSConvert, 114)
HLSL2X_UNARY(opFConvert, 115)
HLSL2X_UNARY(opBitcast, 124)
HLSL2X_UNARY(opSNegate, 126)
HLSL2X_UNARY(opFNegate, 127)
HLSL2X_UNARY(opLength, 4460)
HLSL2X_BINARY(opIAdd, 128)
HLSL2X_BINARY(opFAdd, 129)
HLSL2X_BINARY(opISub, 130)
HLSL2X_BINARY(opFSub, 131)
HLSL2X_BINARY(opIMul, 132)
HLSL2X_BINARY(opFMul, 133)
HLSL2X_BINARY(opUDiv, 134)
HLSL2X_BINARY(opSDiv, 135)
HLSL2X_BINARY(opFDiv, 136)
HLSL2X_BINARY(opMatrixTimesScalar, 143)
#undef HLSL2X_UNARY
#undef HLSL2X_BINARY

template <typename P, typename T> [[vk::ext_instruction(62)]] void opStore(P pointer, T value);
template <typename T, typename M>
[[vk::ext_instruction(65)]] Pointer<7, T> opAccessChain([[vk::ext_reference]] M local, uint index);
template <typename C, typename A, typename B>
[[vk::ext_instruction(4459)]] C opMulAdd(A a, B b, C c, [[vk::ext_literal]] uint operands);

// A load or store names its memory by a pointer or by an element of a buffer. A coherent one also takes a scope.
#define HLSL2X_MEMORY uint layout, uint stride, [[vk::ext_literal]] uint access
template <typename M, typename P> [[vk::ext_instruction(4457)]] M loadAt(P pointer, HLSL2X_MEMORY, uint scope);
template <typename M, typename T> [[vk::ext_instruction(4457)]] M load([[vk::ext_reference]] T first, HLSL2X_MEMORY);
template <typename M, typename T>
[[vk::ext_instruction(4457)]] M load([[vk::ext_reference]] T first, HLSL2X_MEMORY, uint scope);
template <typename M, typename P>
[[vk::ext_instruction(4458)]] void storeAt(P pointer, M value, HLSL2X_MEMORY, uint scope);
template <typename M, typename T>
[[vk::ext_instruction(4458)]] void store([[vk::ext_reference]] T first, M value, HLSL2X_MEMORY);
template <typename M, typename T>
[[vk::ext_instruction(4458)]] void store([[vk::ext_reference]] T first, M value, HLSL2X_MEMORY, uint scope);
#undef HLSL2X_MEMORY

static const uint kCoherentLoad = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerVisibleMask;
static const uint kCoherentStore = MemoryAccessNonPrivatePointerMask | MemoryAccessMakePointerAvailableMask;

template <uint bytes> struct Unsigned { using type = uint; };
template <> struct Unsigned<8> { using type = uint64_t; };
#if __HLSL_ENABLE_16_BIT
template <> struct Unsigned<2> { using type = uint16_t; };
#endif

}

namespace khr {

// A matrix whose components are spread over the invocations of a scope: see SPV_KHR_cooperative_matrix.
template <typename ComponentType, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
class CooperativeMatrix {
  template <typename T>
  using SpirvMatrixOf = SpirvOpaqueType<4456, T, integral_constant<uint, scope>, integral_constant<uint, rows>,
                                        integral_constant<uint, columns>, integral_constant<uint, use> >;
  using SpirvMatrixType = SpirvMatrixOf<ComponentType>;
  static const bool hasFloatComponentType = hlsl::detail::IsFloat<ComponentType>::value;
  static const bool hasSignedIntegerComponentType = hlsl::detail::IsSignedInteger<ComponentType>::value;

  // CooperativeMatrixKHR and VulkanMemoryModel.
  [[vk::ext_extension("SPV_KHR_cooperative_matrix")]] [[vk::ext_capability(6022)]] [[vk::ext_capability(5345)]]
  SpirvMatrixType _matrix;

  static CooperativeMatrix holding(SpirvMatrixType value) {
    CooperativeMatrix result;
    result._matrix = value;
    return result;
  }

  // Every invocation must give the same value.
  static CooperativeMatrix Splat(ComponentType value) {
    return holding(detail::opCompositeConstruct<SpirvMatrixType>(value));
  }

  // The components that this invocation holds.
  static uint GetLength() { return detail::opLength<uint>(Splat(0)._matrix); }
  ComponentType Get(uint index) {
    SpirvMatrixType local = _matrix;
    return detail::opLoad<ComponentType>(detail::opAccessChain<ComponentType>(local, index));
  }
  void Set(ComponentType value, uint index) {
    SpirvMatrixType local = _matrix;
    detail::opStore(detail::opAccessChain<ComponentType>(local, index), value);
    _matrix = local;
  }

  template <typename To> CooperativeMatrix<To, scope, rows, columns, use> cast() {
    typedef SpirvMatrixOf<To> R;
    const bool toFloat = hlsl::detail::IsFloat<To>::value, toSigned = hlsl::detail::IsSignedInteger<To>::value;
    CooperativeMatrix<To, scope, rows, columns, use> result;
    if (sizeof(To) == sizeof(ComponentType) && toFloat == hasFloatComponentType)
      result._matrix = toSigned == hasSignedIntegerComponentType ? detail::opCopyObject<R>(_matrix)
                                                                 : detail::opBitcast<R>(_matrix);
    else if (hasFloatComponentType)
      result._matrix = toFloat    ? detail::opFConvert<R>(_matrix)
                       : toSigned ? detail::opConvertFToS<R>(_matrix)
                                  : detail::opConvertFToU<R>(_matrix);
    else if (hasSignedIntegerComponentType)
      result._matrix = toFloat ? detail::opConvertSToF<R>(_matrix) : detail::opSConvert<R>(_matrix);
    else if (!toSigned)
      result._matrix = toFloat ? detail::opConvertUToF<R>(_matrix) : detail::opUConvert<R>(_matrix);
    else
      result._matrix = detail::opBitcast<R>(
          detail::opUConvert<SpirvMatrixOf<typename detail::Unsigned<sizeof(To)>::type> >(_matrix));
    return result;
  }

  // These work component by component.
  CooperativeMatrix negate() {
    return holding(hasFloatComponentType ? detail::opFNegate<SpirvMatrixType>(_matrix)
                                         : detail::opSNegate<SpirvMatrixType>(_matrix));
  }
#define HLSL2X_OPERATOR(symbol, onFloats, onSigned, onUnsigned)                               \
  CooperativeMatrix operator symbol(CooperativeMatrix other) {                                \
    return holding(hasFloatComponentType           ? detail::onFloats(_matrix, other._matrix) \
                   : hasSignedIntegerComponentType ? detail::onSigned(_matrix, other._matrix) \
                                                   : detail::onUnsigned(_matrix, other._matrix)); \
  }
  HLSL2X_OPERATOR(+, opFAdd, opIAdd, opIAdd)
  HLSL2X_OPERATOR(-, opFSub, opISub, opISub)
  HLSL2X_OPERATOR(*, opFMul, opIMul, opIMul)
  HLSL2X_OPERATOR(/, opFDiv, opSDiv, opUDiv)
#undef HLSL2X_OPERATOR
  CooperativeMatrix operator*(ComponentType factor) { return holding(detail::opMatrixTimesScalar(_matrix, factor)); }

  // Each load and store has a form without `access`, a set of MemoryAccessMask.
#define HLSL2X_LOAD(name, parameters, operation)                                                        \
  template <uint access, CooperativeMatrixLayout layout, typename T>                                    \
  static CooperativeMatrix name parameters { return holding(operation); }                               \
  template <CooperativeMatrixLayout layout, typename T>                                                 \
  static CooperativeMatrix name parameters { const uint access = 0; return holding(operation); }
#define HLSL2X_STORE(name, parameters, operation)                                                       \
  template <uint access, CooperativeMatrixLayout layout, typename T> void name parameters { operation; } \
  template <CooperativeMatrixLayout layout, typename T> void name parameters { const uint access = 0; operation; }
  HLSL2X_LOAD(Load, (WorkgroupSpirvPointer<T> data, uint stride),
              detail::loadAt<SpirvMatrixType>(data, layout, stride, access | detail::kCoherentLoad, ScopeWorkgroup))
  HLSL2X_LOAD(Load, (StructuredBuffer<T> data, uint index, uint stride),
              detail::load<SpirvMatrixType>(data[index], layout, stride, access))
  HLSL2X_LOAD(Load, (RWStructuredBuffer<T> data, uint index, uint stride),
              detail::load<SpirvMatrixType>(data[index], layout, stride, access))
  HLSL2X_LOAD(CoherentLoad, (globallycoherent RWStructuredBuffer<T> data, uint index, uint stride),
              detail::load<SpirvMatrixType>(data[index], layout, stride, access | detail::kCoherentLoad, ScopeQueueFamily))
  HLSL2X_STORE(Store, (WorkgroupSpirvPointer<T> data, uint stride),
               detail::storeAt(data, _matrix, layout, stride, access | detail::kCoherentStore, ScopeWorkgroup))
  HLSL2X_STORE(Store, (RWStructuredBuffer<T> data, uint index, uint stride),
               detail::store(data[index], _matrix, layout, stride, access))
  HLSL2X_STORE(CoherentStore, (globallycoherent RWStructuredBuffer<T> data, uint index, uint stride),
               detail::store(data[index], _matrix, layout, stride, access | detail::kCoherentStore, ScopeQueueFamily))
#undef HLSL2X_LOAD
#undef HLSL2X_STORE
};

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;
template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;
template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// a * b + c. The low four bits of the operands say that the three matrices and the result are signed.
#define HLSL2X_MULTIPLY_ADD(name, operands)                                                                        \
  template <typename T, Scope scope, uint rows, uint columns, uint inner>                                          \
  CooperativeMatrixAccumulator<T, scope, rows, columns> name(CooperativeMatrixA<T, scope, rows, inner> a,          \
                                                             CooperativeMatrixB<T, scope, inner, columns> b,       \
                                                             CooperativeMatrixAccumulator<T, scope, rows, columns> c) { \
    c._matrix = detail::opMulAdd(a._matrix, b._matrix, c._matrix,                                                  \
                                 operands | (hlsl::detail::IsSignedInteger<T>::value ? 0xF : 0));                  \
    return c;                                                                                                      \
  }
HLSL2X_MULTIPLY_ADD(cooperativeMatrixMultiplyAdd, 0)
HLSL2X_MULTIPLY_ADD(cooperativeMatrixSaturatingMultiplyAdd, CooperativeMatrixOperandsSaturatingAccumulationKHRMask)
#undef HLSL2X_MULTIPLY_ADD

}
}
