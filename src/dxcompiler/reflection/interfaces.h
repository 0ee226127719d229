// The interfaces and structs of d3d12shader.h.
#pragma once

#include <cstdint>

#include "dxcompiler/com.h"

namespace hlsl2x::dxcompiler {

enum class VariableClass : uint32_t {
  Scalar = 0,
  Vector = 1,
  RowMajorMatrix = 2,
  ColumnMajorMatrix = 3,
  Object = 4,
  Struct = 5,
  BitField = 8,
};

enum class VariableType : uint32_t {
  Void = 0,
  Bool = 1,
  Int = 2,
  Float = 3,
  UInt = 19,
  Double = 39,
  Min16Float = 54,
  Min16Int = 56,
  Min16UInt = 57,
  Int16 = 58,
  UInt16 = 59,
  Float16 = 60,
  Int64 = 61,
  UInt64 = 62,
};

enum class BufferKind : uint32_t { Constant = 0, Texture = 1, Structured = 3 };

enum class InputKind : uint32_t {
  CBuffer = 0,
  TBuffer = 1,
  Texture = 2,
  Sampler = 3,
  RWTyped = 4,
  Structured = 5,
  RWStructured = 6,
  ByteAddress = 7,
  RWByteAddress = 8,
  RWStructuredWithCounter = 11,
  AccelerationStructure = 12,
  FeedbackTexture = 13,
};

enum class ReturnKind : uint32_t { None, UNorm, SNorm, Int, UInt, Float, Mixed, Double };

enum class Dimension : uint32_t {
  Unknown,
  Buffer,
  Texture1D,
  Texture1DArray,
  Texture2D,
  Texture2DArray,
  Texture2DMS,
  Texture2DMSArray,
  Texture3D,
  TextureCube,
  TextureCubeArray,
};

inline constexpr uint32_t kVariableIsUsed = 2;
inline constexpr uint32_t kInputIsUserPacked = 1;
inline constexpr uint32_t kInputCompares = 2;
/// In a binding's flags, the position of its texels' number of components less one.
inline constexpr uint32_t kInputComponentsShift = 2;
inline constexpr uint64_t kRequiresEarlyDepth = 2;

/// D3D12_SHADER_TYPE_DESC
struct TypeDescription {
  VariableClass variableClass;
  VariableType type;
  uint32_t rows, columns, elements, members, offset;
  const char* name;
};

/// D3D12_SHADER_VARIABLE_DESC
struct VariableDescription {
  const char* name;
  uint32_t offset, size, flags;
  void* defaultValue;
  uint32_t firstTexture, textureCount, firstSampler, samplerCount;
};

/// D3D12_SHADER_BUFFER_DESC
struct BufferDescription {
  const char* name;
  BufferKind kind;
  uint32_t variables, size, flags;
};

/// D3D12_SHADER_INPUT_BIND_DESC
struct BindingDescription {
  const char* name;
  InputKind kind;
  uint32_t firstRegister, count, flags;
  ReturnKind returnKind;
  Dimension dimension;
  uint32_t samples;  ///< For a structured buffer, its stride.
  uint32_t space, id;
};

/// D3D12_SIGNATURE_PARAMETER_DESC
struct ParameterDescription {
  const char* semantic;
  uint32_t semanticIndex, row, systemValue, componentType;
  uint8_t mask;
  uint8_t readOrUnwritten;  ///< The components of an input that are read, or those of an output that are not written.
  uint32_t stream, minPrecision;
};

/// What the descriptions of a shader and of a function have in common, after their first fields.
struct InstructionCounts {
  uint32_t all, temporaryRegisters, temporaryArrays, definitions, declarations;
  uint32_t samples, loads, comparisons, biases, gradients;
  uint32_t floats, ints, uints, staticBranches, dynamicBranches, macros, arrayAccesses;
};

/// D3D12_SHADER_DESC
struct ShaderDescription {
  uint32_t version;
  const char* creator;
  uint32_t flags, buffers, bindings, inputs, outputs;
  InstructionCounts counts;
  uint32_t cuts, emits, outputTopology, maxOutputVertices, inputPrimitive, patchConstants, instances, controlPoints;
  uint32_t outputPrimitive, partitioning, domain, barriers, atomics, stores;
};

/// D3D12_FUNCTION_DESC
struct FunctionDescription {
  uint32_t version;
  const char* creator;
  uint32_t flags, buffers, bindings;
  InstructionCounts counts;
  uint32_t moves, conditionalMoves, conversions, bitwiseOperations, minFeatureLevel;
  uint64_t features;
  const char* name;
  int32_t parameters;
  ComBool hasReturn, hasLevel9VertexShader, hasLevel9PixelShader;
};

/// D3D12_LIBRARY_DESC
struct LibraryDescription {
  const char* creator;
  uint32_t flags, functions;
};

// The interfaces without IUnknown last as long as the reflection that they came from. Where one is asked for and there
// is none, Direct3D returns an object whose `describe` fails, so that calls can be chained.

struct ID3D12ShaderReflectionType {
  virtual Outcome HLSL2X_COM_CALL describe(TypeDescription* description) = 0;
  virtual ID3D12ShaderReflectionType* HLSL2X_COM_CALL memberAt(uint32_t index) = 0;
  virtual ID3D12ShaderReflectionType* HLSL2X_COM_CALL memberNamed(const char* name) = 0;
  virtual const char* HLSL2X_COM_CALL memberName(uint32_t index) = 0;
  virtual Outcome HLSL2X_COM_CALL isEqual(ID3D12ShaderReflectionType* other) = 0;
  virtual ID3D12ShaderReflectionType* HLSL2X_COM_CALL subType() = 0;
  virtual ID3D12ShaderReflectionType* HLSL2X_COM_CALL baseClass() = 0;
  virtual uint32_t HLSL2X_COM_CALL interfaceCount() = 0;
  virtual ID3D12ShaderReflectionType* HLSL2X_COM_CALL interfaceAt(uint32_t index) = 0;
  virtual Outcome HLSL2X_COM_CALL isOfType(ID3D12ShaderReflectionType* other) = 0;
  virtual Outcome HLSL2X_COM_CALL implements(ID3D12ShaderReflectionType* other) = 0;
};

struct ID3D12ShaderReflectionConstantBuffer;

struct ID3D12ShaderReflectionVariable {
  virtual Outcome HLSL2X_COM_CALL describe(VariableDescription* description) = 0;
  virtual ID3D12ShaderReflectionType* HLSL2X_COM_CALL type() = 0;
  virtual ID3D12ShaderReflectionConstantBuffer* HLSL2X_COM_CALL buffer() = 0;
  virtual uint32_t HLSL2X_COM_CALL interfaceSlot(uint32_t index) = 0;
};

struct ID3D12ShaderReflectionConstantBuffer {
  virtual Outcome HLSL2X_COM_CALL describe(BufferDescription* description) = 0;
  virtual ID3D12ShaderReflectionVariable* HLSL2X_COM_CALL variableAt(uint32_t index) = 0;
  virtual ID3D12ShaderReflectionVariable* HLSL2X_COM_CALL variableNamed(const char* name) = 0;
};

struct ID3D12ShaderReflection : Extends<IUnknown> {
  static constexpr Guid kId = guid("5a58797d-a72c-478d-8ba2-efc6b0efe88e");
  virtual Outcome HLSL2X_COM_CALL describe(ShaderDescription* description) = 0;
  virtual ID3D12ShaderReflectionConstantBuffer* HLSL2X_COM_CALL bufferAt(uint32_t index) = 0;
  virtual ID3D12ShaderReflectionConstantBuffer* HLSL2X_COM_CALL bufferNamed(const char* name) = 0;
  virtual Outcome HLSL2X_COM_CALL getBindingAt(uint32_t index, BindingDescription* description) = 0;
  virtual Outcome HLSL2X_COM_CALL getInput(uint32_t index, ParameterDescription* description) = 0;
  virtual Outcome HLSL2X_COM_CALL getOutput(uint32_t index, ParameterDescription* description) = 0;
  virtual Outcome HLSL2X_COM_CALL getPatchConstant(uint32_t index, ParameterDescription* description) = 0;
  virtual ID3D12ShaderReflectionVariable* HLSL2X_COM_CALL variableNamed(const char* name) = 0;
  virtual Outcome HLSL2X_COM_CALL getBindingNamed(const char* name, BindingDescription* description) = 0;
  virtual uint32_t HLSL2X_COM_CALL moveCount() = 0;
  virtual uint32_t HLSL2X_COM_CALL conditionalMoveCount() = 0;
  virtual uint32_t HLSL2X_COM_CALL conversionCount() = 0;
  virtual uint32_t HLSL2X_COM_CALL bitwiseCount() = 0;
  virtual uint32_t HLSL2X_COM_CALL geometryInputPrimitive() = 0;
  virtual int32_t HLSL2X_COM_CALL runsPerSample() = 0;
  virtual uint32_t HLSL2X_COM_CALL interfaceSlotCount() = 0;
  virtual Outcome HLSL2X_COM_CALL getMinFeatureLevel(uint32_t* level) = 0;
  virtual uint32_t HLSL2X_COM_CALL threadGroupSize(uint32_t* x, uint32_t* y, uint32_t* z) = 0;
  virtual uint64_t HLSL2X_COM_CALL requiredFeatures() = 0;
};

struct ID3D12FunctionParameterReflection {
  virtual Outcome HLSL2X_COM_CALL describe(void* description) = 0;
};

struct ID3D12FunctionReflection {
  virtual Outcome HLSL2X_COM_CALL describe(FunctionDescription* description) = 0;
  virtual ID3D12ShaderReflectionConstantBuffer* HLSL2X_COM_CALL bufferAt(uint32_t index) = 0;
  virtual ID3D12ShaderReflectionConstantBuffer* HLSL2X_COM_CALL bufferNamed(const char* name) = 0;
  virtual Outcome HLSL2X_COM_CALL getBindingAt(uint32_t index, BindingDescription* description) = 0;
  virtual ID3D12ShaderReflectionVariable* HLSL2X_COM_CALL variableNamed(const char* name) = 0;
  virtual Outcome HLSL2X_COM_CALL getBindingNamed(const char* name, BindingDescription* description) = 0;
  virtual ID3D12FunctionParameterReflection* HLSL2X_COM_CALL parameterAt(int32_t index) = 0;
};

struct ID3D12LibraryReflection : Extends<IUnknown> {
  static constexpr Guid kId = guid("8e349d19-54db-4a56-9dc9-119d87bdb804");
  virtual Outcome HLSL2X_COM_CALL describe(LibraryDescription* description) = 0;
  virtual ID3D12FunctionReflection* HLSL2X_COM_CALL functionAt(int32_t index) = 0;
};

}  // namespace hlsl2x::dxcompiler
