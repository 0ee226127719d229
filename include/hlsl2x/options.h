#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hlsl2x/versions.h"

namespace hlsl2x {

enum class Target : uint8_t { VulkanGlsl, Glsl, Essl, Msl, Spirv, Dxil, Llvm, Wgsl };

constexpr bool isDirect3D(Target target) { return target == Target::Dxil || target == Target::Llvm; }

/// How a target is reached. SPIR-V can also go through glslang; GLSL, ESSL and MSL through SPIRV-Cross.
enum class Route : uint8_t { Direct, Glslang, SpirvCross };

enum class Stage : uint8_t {
  Vertex,
  Hull,
  Domain,
  Geometry,
  Pixel,
  Compute,
  Amplification,
  Mesh,
  RayGeneration,
  Intersection,
  AnyHit,
  ClosestHit,
  Miss,
  Callable,
  Node,
  Library,  ///< Every function that has a `shader` attribute.
};

/// Whose defaults apply where the options are silent: ours, or DXC's for a build that swaps us in.
enum class Convention : uint8_t { Native, Dxc };

enum class BufferLayout : uint8_t {
  Direct3D,
  Vulkan,  ///< DXC's default: std140 and std430 with relaxed vector alignment.
  OpenGL,  ///< Strict std140 and std430.
  Scalar,
};

struct MacroDefinition {
  std::string name;
  std::optional<std::string> value;  ///< None undefines the macro.

  bool operator==(const MacroDefinition&) const = default;
};

/// What decides the meaning of the source.
struct LanguageOptions {
  unsigned version = kHlsl2021;
  bool enable16BitTypes = false;
  bool rowMajorMatrices = false;        ///< -Zpr
  bool backwardCompatible = false;      ///< -Gec: globals are writable, and Direct3D 9 semantics are taken.
  bool strictIeee = false;              ///< -Gis: every operation is `precise`.
  bool finiteMath = false;              ///< -ffinite-math-only: no value is a NaN or an infinity.
  bool legacyMacroExpansion = false;    ///< -flegacy-macro-expansion
  std::vector<MacroDefinition> macros;  ///< Applied in order.
  std::vector<std::string> includeFolders;

  bool operator==(const LanguageOptions&) const = default;
};

struct WarningOptions {
  bool silent = false;
  bool asErrors = false;
  std::vector<std::string> switches;  ///< What follows -W, in order: "no-conversion", "error=conversion".

  bool operator==(const WarningOptions&) const = default;
};

struct DescriptorSlot {
  uint32_t set = 0;
  uint32_t binding = 0;

  bool operator==(const DescriptorSlot&) const = default;
};

struct BindingShift {
  char registerClass = 't';       ///< b, t, s or u.
  std::optional<uint32_t> space;  ///< None shifts every space.
  int32_t amount = 0;

  bool operator==(const BindingShift&) const = default;
};

struct BindingOverride {
  char registerClass = 't';
  uint32_t number = 0;
  uint32_t space = 0;
  DescriptorSlot slot;

  bool operator==(const BindingOverride&) const = default;
};

struct BindingOptions {
  std::vector<BindingShift> shifts;
  std::vector<BindingOverride> overrides;
  std::optional<DescriptorSlot> globals, resourceHeap, samplerHeap, counterHeap;
  std::optional<uint32_t> defaultSpace;  ///< -auto-binding-space
  bool shiftUnregistered = false;        ///< -fvk-auto-shift-bindings
  bool keepUnused = false;
  bool flattenResourceArrays = false;

  bool operator==(const BindingOptions&) const = default;
};

/// Coordinate conventions and the linking of stages.
struct InterfaceOptions {
  // If unset, each of these three is on where the API's default state needs it to give Direct3D's picture, and off
  // with DXC's convention.
  std::optional<bool> flipY;               ///< For Vulkan and OpenGL. Off with a negative viewport or GL_UPPER_LEFT.
  std::optional<bool> depthMinusOneToOne;  ///< For OpenGL. Off with glClipControl's GL_ZERO_TO_ONE.
  std::optional<bool> writePointSize;      ///< For Vulkan and OpenGL ES, where a point's size is otherwise undefined.
  bool direct3DPositionW = true;           ///< A pixel shader's SV_Position.w is w, not 1/w.
  bool direct3DVertexId = true;            ///< SV_VertexID does not count the base vertex.
  bool direct3DInstanceId = true;          ///< SV_InstanceID does not count the base instance.
  bool alphabeticalLocations = false;      ///< -fvk-stage-io-order=alpha
  bool keepUnused = false;                 ///< -fspv-preserve-interface
  std::vector<std::string> varyings;       ///< Semantics in location order, in place of the order of declaration.

  bool operator==(const InterfaceOptions&) const = default;
};

struct VulkanOptions {
  unsigned version = 12;                       ///< 10 to 14, for Vulkan 1.0 to 1.4.
  unsigned spirvVersion = 0;                   ///< 10 to 16; 0 takes the newest that the Vulkan version guarantees.
  std::vector<std::string> allowedExtensions;  ///< Empty allows all.
  std::string entryPointName;                  ///< Empty keeps the source's.
  bool reflectionDecorations = false;          ///< -fspv-reflect
  bool maximalReconvergence = false;
  bool vulkanMemoryModel = false;
  bool unknownImageFormat = false;
  bool legacyBufferMatrixOrder = false;
  bool optimise = false;
  bool verify = false;
  bool trustInlineSpirv = false;  ///< -Vd. Otherwise a module with inline SPIR-V is validated even without `verify`.

  bool operator==(const VulkanOptions&) const = default;
};

struct OpenGlOptions {
  unsigned version = 0;  ///< As in #version; 0 is 450 for GLSL and 310 for ESSL.

  bool operator==(const OpenGlOptions&) const = default;
};

struct MetalOptions {
  enum class Platform : uint8_t { MacOs, Ios };
  enum class Indices : uint8_t { Default, Registers, SdlGpu };

  unsigned version = 32;  ///< 21 to 32, for MSL 2.1 to 3.2.
  Platform platform = Platform::MacOs;
  Indices indices = Indices::Default;
  bool argumentBuffers = false;  ///< Put every resource in one argument buffer a register space.
  bool tessellated = false;      ///< A vertex shader feeds a hull shader, so it writes its outputs to a buffer.
  /// Past the end of a buffer, reads give zero and writes do nothing, as in Direct3D. The application must bind the
  /// buffers' sizes, so if unset it is on except where the bindings are another's: with DXC's convention, or SDL's.
  std::optional<bool> boundsChecks;

  bool operator==(const MetalOptions&) const = default;
};

/// What WebGPU must know of a resource and HLSL does not say. Resources go by their names in the source.
struct WebGpuOptions {
  struct StorageFormat {
    std::string resource;
    std::string format;  ///< As WebGPU spells it, such as "rgba8unorm".

    bool operator==(const StorageFormat&) const = default;
  };
  std::vector<StorageFormat> storageFormats;  ///< Of writable textures and typed buffers. The last for a name holds.
  std::vector<std::string> unfilterable;      ///< Textures that cannot be filtered, and samplers that do not filter.

  bool operator==(const WebGpuOptions&) const = default;
};

struct DxilOptions {
  std::string rootSignatureMacro;      ///< -rootsig-define
  unsigned rootSignatureVersion = 11;  ///< 10 or 11, for 1.0 or 1.1.
  bool onlyRootSignature = false;  ///< -T rootsig_1_1: the container holds the macro's root signature and no shader.
  bool stripRootSignature = false;
  bool stripReflection = false;
  bool reserveUnusedRegisters = false;  ///< -flegacy-resource-reservation
  bool resourcesMayAlias = false;       ///< -res-may-alias
  bool allResourcesBound = false;
  bool packOptimised = false;  ///< -pack-optimized
  bool optimise = true;
  std::string denormals;  ///< -denorm: "any", "preserve" or "ftz".

  // For libraries.
  struct Export {
    std::string name;
    std::string function;  ///< Its name in the source, or its mangled one.

    bool operator==(const Export&) const = default;
  };
  std::vector<Export> exports;  ///< -exports: if there are any, the library has only these.
  bool exportShadersOnly = false;
  /// -default-linkage: whether functions without `export` are exported too. If unset, they are only if `forLinker`.
  std::optional<bool> exportsByDefault;
  bool forLinker = false;  ///< -T lib_6_x: an unsigned library, which only DXC's linker takes.

  bool operator==(const DxilOptions&) const = default;
};

/// What `Options::debugInfo` writes, and where. See docs/debugging.md.
struct DebugOptions {
  bool fileNames = true;
  bool sourceText = true;
  bool lines = true;  ///< Off for DXIL (-Zs), there is no debug module: the PDB has the source and the flags.
  /// Functions, scopes, types and variables. If unset, on for DXIL, and off for SPIR-V, where it needs an extension.
  std::optional<bool> variables;
  bool commandLine = true;  ///< For SPIR-V.
  bool openClSet = false;   ///< SPIR-V describes variables in OpenCL.DebugInfo.100, as -fspv-debug=rich asks.
  /// DXC's flags, which debuggers show and compile with again. If empty, they are worked out from the options.
  std::vector<std::string> arguments;

  // For DXIL.
  /// -Fd: the name that the container gives for its PDB. If this is empty, or is a folder and so ends in a slash, the
  /// name is the shader's hash and ".pdb".
  std::string pdbPath;
  /// Whether the container holds the debug module. If unset, it does unless there is a `pdbPath`.
  std::optional<bool> embed;
  /// The PDB has the source in its module, not in a part of its own. If unset, on except with DXC's convention.
  std::optional<bool> sourceInModule;
  bool hashSource = false;    ///< -Zss: the hash covers the source and the flags as well as the code.
  bool namePdb = false;       ///< -Zsb: the container names a PDB even without `debugInfo`.
  bool pdbInPrivate = false;  ///< -Qpdb_in_private: the container holds the PDB as its private data.

  bool operator==(const DebugOptions&) const = default;
};

struct TextOptions {
  bool lineDirectives = false;
  bool minify = false;

  bool operator==(const TextOptions&) const = default;
};

/// A number from 60 to 69, for 6.0 to 6.9, that knows where it came from. Read and assign it as an `unsigned`.
struct ShaderModelOption {
  enum class Origin : uint8_t {
    Default,  ///< The source may use all of 6.8, and DXIL gets the lowest model that the shader needs.
    Given,
    OlderProfile,  ///< Raised to 6.0 from a profile such as ps_5_0.
  };

  constexpr ShaderModelOption() = default;
  constexpr ShaderModelOption(unsigned number, Origin origin = Origin::Given) : number(number), origin(origin) {}
  constexpr operator unsigned() const { return number; }

  unsigned number = 68;
  Origin origin = Origin::Default;
};

struct Options {
  Target target = Target::Spirv;
  Route route = Route::Direct;
  Convention convention = Convention::Native;
  std::optional<Stage> stage;  ///< None takes it from the source.
  ShaderModelOption shaderModel;
  std::string entryPoint;  ///< Empty takes the source's only candidate.
  BufferLayout layout = BufferLayout::Direct3D;
  bool debugInfo = false;
  /// Out of range, reads give zero and writes do nothing, as in Direct3D. If unset, it is on except with DXC's
  /// convention, and always for WGSL.
  std::optional<bool> boundsChecks;
  bool verifyPasses = false;  ///< Check the tree after each pass, to find faults of ours.

  LanguageOptions language;
  WarningOptions warnings;
  BindingOptions bindings;
  InterfaceOptions stageInterface;
  VulkanOptions vulkan;
  OpenGlOptions openGl;
  MetalOptions metal;
  WebGpuOptions webGpu;
  DxilOptions dxil;
  TextOptions text;
  DebugOptions debug;

  bool operator==(const Options&) const = default;
};

}  // namespace hlsl2x
