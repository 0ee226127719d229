#include "hlsl2x/settings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "driver/setting_value.h"
#include "ir/stage_interface.h"
#include "support/one_of.h"

namespace hlsl2x {
namespace {

using driver::SettingValue;
using V = const SettingValue&;

// Lists of choices are in the order of their enums.
constexpr std::string_view kTargets = "vulkan-glsl|glsl|essl|msl|spirv|dxil|llvm|wgsl|webgl2";
constexpr std::string_view kExtensions[] = {"vk.glsl", "glsl", "essl", "metal", "spv", "dxil", "ll", "wgsl"};
constexpr std::string_view kStages =
    "vertex|hull|domain|geometry|pixel|compute|amplification|mesh|raygeneration|intersection|anyhit|closesthit|miss|"
    "callable|node|library";

std::string_view nthChoice(llvm::StringRef choices, unsigned index) {
  for (; index != 0; --index) choices = choices.split('|').second;
  return choices.split('|').first;
}

void setTarget(Options& options, V value) {
  if (nthChoice(kTargets, value.index()) != "webgl2") {
    options.target = value.choice<Target>();
    return;
  }
  options.target = Target::Essl;
  options.openGl.version = 300;
}

void setProfile(Options& options, V value) {
  const auto [prefix, model] = value.text.split('_');
  options.stage.reset();
  options.dxil.forLinker = value.text == "lib_6_x";
  options.dxil.onlyRootSignature = value.text == "rootsig_1_0" || value.text == "rootsig_1_1";
  if (options.dxil.onlyRootSignature) {
    options.dxil.rootSignatureVersion = 10 + value.part(model.take_back()).number();
    return;
  }
  for (const Stage stage : {Stage::Vertex, Stage::Hull, Stage::Domain, Stage::Geometry, Stage::Pixel, Stage::Compute,
                            Stage::Amplification, Stage::Mesh, Stage::Library})
    if (prefix == profilePrefix(stage)) options.stage = stage;
  const bool olderModel = llvm::is_contained({"4_0", "4_1", "5_0", "5_1"}, model);
  if (!options.stage || !(model.empty() || olderModel || (model.size() == 3 && model.starts_with("6_")))) {
    driver::usageError("'" + value.text +
                       "' is not a profile; a profile is vs, hs, ds, gs, ps, cs, as, ms or lib, "
                       "and then a shader model from 6_0 to 6_9, as in ps_6_0");
  }
  if (olderModel)
    options.shaderModel = {60, ShaderModelOption::Origin::OlderProfile};
  else if (!model.empty())
    options.shaderModel = kShaderModel6_0 + (model == "6_x" ? 9 : value.part(model.take_back()).number());
}

/// `name`, or `name,other=function`; and several of those with semicolons between them.
void addExports(Options& options, V value) {
  // A mangled name starts with a byte that a command line spells as an escape.
  const auto unescaped = [](llvm::StringRef name) {
    return name.consume_front("\\01") ? "\01" + name.str() : name.str();
  };
  for (const llvm::StringRef item : llvm::split(value.text, ';')) {
    const auto [names, function] = item.contains('=') ? item.split('=') : std::pair(item, item);
    if (names.empty() || function.empty()) value.refuse();
    for (const llvm::StringRef name : llvm::split(names, ','))
      if (!name.empty()) options.dxil.exports.push_back({unescaped(name), unescaped(function)});
  }
}

void define(Options& options, V value) {
  const auto [name, body] = value.text.split('=');
  if (name.empty()) value.refuse();
  options.language.macros.push_back({name.str(), value.text.contains('=') ? body.str() : "1"});
}

void shift(Options& options, V value) {
  const auto [registers, amount] = value.text.split('=');
  const auto [letter, space] = registers.split(':');
  options.bindings.shifts.push_back({value.part(letter).registerClass(),
                                     space.empty() ? std::nullopt : std::optional(value.part(space).number()),
                                     static_cast<int32_t>(value.part(amount).number())});
}

void bind(Options& options, V value) {
  BindingOptions& bindings = options.bindings;
  const auto [subject, place] = value.text.split('=');
  const auto [set, binding] = place.split(':');
  const DescriptorSlot slot{value.part(set).number(), value.part(binding).number()};
  auto* special = llvm::StringSwitch<std::optional<DescriptorSlot>*>(subject)
                      .Case("globals", &bindings.globals)
                      .Case("resource-heap", &bindings.resourceHeap)
                      .Case("sampler-heap", &bindings.samplerHeap)
                      .Case("counter-heap", &bindings.counterHeap)
                      .Default(nullptr);
  if (special) {
    *special = slot;
    return;
  }
  const auto [name, space] = subject.split(':');
  bindings.overrides.push_back({value.part(name.take_front()).registerClass(), value.part(name.substr(1)).number(),
                                space.empty() ? 0 : value.part(space).number(), slot});
}

void addVaryings(Options& options, V value) {
  for (const llvm::StringRef semantic : llvm::split(value.text, ','))
    options.stageInterface.varyings.push_back(semantic.trim().str());
}

void setStorageFormat(Options& options, V value) {
  const auto [resource, format] = value.text.split('=');
  if (resource.empty() || format.empty()) value.refuse();
  options.webGpu.storageFormats.push_back({resource.str(), format.str()});
}

struct Row {
  std::string_view name;
  char letter;
  std::string_view value;
  std::string_view help;
  void (*apply)(Options&, V);
};

// clang-format off
constexpr Row kShader[] = {
    {"target", 't', kTargets, "What to write; webgl2 is essl in version 300", setTarget},
    {"via", 0, "direct|glslang|spirv-cross", "The route: SPIR-V can go through glslang, text through SPIRV-Cross",
     [](Options& o, V v) { o.route = v.choice<Route>(); }},
    {"entry", 'E', "NAME", "The entry point, if the source has several", [](Options& o, V v) { o.entryPoint = v.text; }},
    {"profile", 'T', "PROFILE", "The stage and shader model, as in ps_6_0, or just ps", setProfile},
    {"stage", 0, kStages, "The stage, if the source does not show it",
     [](Options& o, V v) { o.stage = v.choice<Stage>(); }},
    {"shader-model", 0, "6.0|6.1|6.2|6.3|6.4|6.5|6.6|6.7|6.8|6.9", "The shader model; by default 6.8, and for DXIL the lowest that the shader needs",
     [](Options& o, V v) { o.shaderModel = v.version(); }},
    {"define", 'D', "NAME[=VALUE]", "Define a macro, as 1 if it has no value", define},
    {"undefine", 'U', "NAME", "Undefine a macro",
     [](Options& o, V v) { o.language.macros.push_back({v.text.str(), std::nullopt}); }},
    {"include", 'I', "FOLDER", "Look for includes here too",
     [](Options& o, V v) { o.language.includeFolders.push_back(v.text.str()); }},
    {"verify", 0, "", "Check the tree after each pass, and validate SPIR-V and its layout",
     [](Options& o, V v) { o.verifyPasses = o.vulkan.verify = v.on(); }},
};

constexpr Row kDebugging[] = {
    {"debug", 'g', "", "Describe the HLSL to debuggers: its text and lines, and in DXIL its variables",
     [](Options& o, V v) { o.debugInfo = v.on(); }},
    {"debug-variables", 0, "", "As --debug, with scopes and variables in SPIR-V too; =false leaves them out of DXIL",
     [](Options& o, V v) { o.debug.variables = v.on(); o.debugInfo |= v.on(); }},
    {"debug-source", 0, "", "Put the source's text in the debug information; on by default, off with =false",
     [](Options& o, V v) { o.debug.sourceText = v.on(); }},
    {"embed-debug", 0, "", "Keep DXIL's debug information in the container; on by default unless a PDB is written",
     [](Options& o, V v) { o.debug.embed = v.on(); }},
};

constexpr Row kLanguage[] = {
    {"hlsl-version", 0, "2016|2017|2018|2021|202x", "The language version; 2021 by default",
     [](Options& o, V v) { o.language.version = v.text == "202x" ? kHlsl202x : v.version(); }},
    {"enable-16bit-types", 0, "", "Make half and the min-precision types 16 bits wide",
     [](Options& o, V v) { o.language.enable16BitTypes = v.on(); }},
    {"row-major", 0, "", "Store matrices by row unless they say otherwise",
     [](Options& o, V v) { o.language.rowMajorMatrices = v.on(); }},
    {"strict-ieee", 0, "", "Treat every operation as precise", [](Options& o, V v) { o.language.strictIeee = v.on(); }},
    {"finite-math", 0, "", "Promise that no value is a NaN or an infinity, for plainer code",
     [](Options& o, V v) { o.language.finiteMath = v.on(); }},
    {"backward-compatible", 0, "", "Allow writable globals and Direct3D 9 semantics",
     [](Options& o, V v) { o.language.backwardCompatible = v.on(); }},
    {"legacy-macro-expansion", 0, "", "Expand the operands of ## first, as FXC does",
     [](Options& o, V v) { o.language.legacyMacroExpansion = v.on(); }},
    {"warning", 'W', "SWITCH", "As in -Wno-conversion, -Werror=conversion or -Werror",
     [](Options& o, V v) { o.warnings.switches.emplace_back(v.text == "X" ? "error" : v.text); }},
    {"no-warnings", 'w', "", "Show no warnings", [](Options& o, V v) { o.warnings.silent = v.on(); }},
};

constexpr Row kBindings[] = {
    {"layout", 0, "direct3d|vulkan|opengl|scalar", "The layout of buffers; direct3d by default",
     [](Options& o, V v) { o.layout = v.choice<BufferLayout>(); }},
    {"bounds-checks", 0, "", "Out of range, read zero and write nothing; on by default, off with =false",
     [](Options& o, V v) { o.boundsChecks = v.on(); }},
    {"shift", 0, "CLASS[:SPACE]=AMOUNT", "Add to the bindings of a register class, as in t=100", shift},
    {"shift-unregistered", 0, "", "Also shift resources that have no register",
     [](Options& o, V v) { o.bindings.shiftUnregistered = v.on(); }},
    {"bind", 0, "REGISTER[:SPACE]=SET:BINDING",
     "Place a register, or globals, resource-heap, sampler-heap or counter-heap", bind},
    {"default-space", 0, "NUMBER", "The space of resources that name none",
     [](Options& o, V v) { o.bindings.defaultSpace = v.number(); }},
    {"keep-unused-bindings", 0, "", "Declare resources that the entry point does not use",
     [](Options& o, V v) { o.bindings.keepUnused = v.on(); }},
    {"flatten-resource-arrays", 0, "", "Give each element of a resource array its own binding",
     [](Options& o, V v) { o.bindings.flattenResourceArrays = v.on(); }},
};

constexpr Row kInterface[] = {
    {"flip-y", 0, "", "Negate clip-space Y; on for Vulkan and OpenGL, and off with =false if the application flips it",
     [](Options& o, V v) { o.stageInterface.flipY = v.on(); }},
    {"depth-range", 0, "zero-to-one|minus-one-to-one", "The API's clip-space depth; minus-one-to-one by default for OpenGL",
     [](Options& o, V v) { o.stageInterface.depthMinusOneToOne = v.index() != 0; }},
    {"point-size", 0, "", "Write a point size of 1; on for Vulkan's and OpenGL ES's vertex shaders, off with =false",
     [](Options& o, V v) { o.stageInterface.writePointSize = v.on(); }},
    {"native-position-w", 0, "", "Leave a pixel shader's SV_Position.w as the API's 1/w",
     [](Options& o, V v) { o.stageInterface.direct3DPositionW = !v.on(); }},
    {"native-vertex-id", 0, "", "Let SV_VertexID count the base vertex, as the API does",
     [](Options& o, V v) { o.stageInterface.direct3DVertexId = !v.on(); }},
    {"native-instance-id", 0, "", "Let SV_InstanceID count the base instance, as the API does",
     [](Options& o, V v) { o.stageInterface.direct3DInstanceId = !v.on(); }},
    {"varyings", 0, "SEMANTIC,...", "The semantics between stages, in location order", addVaryings},
    {"keep-unused-varyings", 0, "", "Declare inputs and outputs that the entry point does not use",
     [](Options& o, V v) { o.stageInterface.keepUnused = v.on(); }},
};

constexpr Row kVulkan[] = {
    {"vulkan-version", 0, "1.0|1.1|1.2|1.3|1.4", "The Vulkan version; 1.2 by default",
     [](Options& o, V v) { o.vulkan.version = v.version(); }},
    {"spirv-version", 0, "1.0|1.1|1.2|1.3|1.4|1.5|1.6", "By default the newest that the Vulkan version guarantees",
     [](Options& o, V v) { o.vulkan.spirvVersion = v.version(); }},
    {"spirv-extension", 0, "NAME", "Allow only the extensions named",
     [](Options& o, V v) { o.vulkan.allowedExtensions.push_back(v.text.str()); }},
    {"spirv-entry-name", 0, "NAME", "Rename the entry point", [](Options& o, V v) { o.vulkan.entryPointName = v.text; }},
    {"spirv-reflect", 0, "", "Record semantics and HLSL types as decorations",
     [](Options& o, V v) { o.vulkan.reflectionDecorations = v.on(); }},
    {"optimise", 'O', "", "Run SPIRV-Tools' optimiser", [](Options& o, V v) { o.vulkan.optimise = v.on(); }},
    {"trust-inline-spirv", 0, "", "Do not validate a module because it has inline SPIR-V",
     [](Options& o, V v) { o.vulkan.trustInlineSpirv = v.on(); }},
    {"maximal-reconvergence", 0, "", "Ask for maximal reconvergence",
     [](Options& o, V v) { o.vulkan.maximalReconvergence = v.on(); }},
    {"vulkan-memory-model", 0, "", "Use the Vulkan memory model",
     [](Options& o, V v) { o.vulkan.vulkanMemoryModel = v.on(); }},
    {"unknown-image-format", 0, "", "Declare no format for storage images that name none",
     [](Options& o, V v) { o.vulkan.unknownImageFormat = v.on(); }},
};

constexpr Row kText[] = {
    {"glsl-version", 0, "100|120|300|310|320|330|400|410|420|430|440|450|460",
     "As in #version; 450 for glsl and 310 for essl by default",
     [](Options& o, V v) { o.openGl.version = v.version(); }},
    {"metal-version", 0, "2.1|2.2|2.3|2.4|3.0|3.1|3.2", "The newest MSL to use; 3.2 by default",
     [](Options& o, V v) { o.metal.version = v.version(); }},
    {"metal-platform", 0, "macos|ios", "The Metal platform; macos by default",
     [](Options& o, V v) { o.metal.platform = v.choice<MetalOptions::Platform>(); }},
    {"metal-indices", 0, "default|registers|sdl-gpu", "The rule for buffer, texture and sampler indices",
     [](Options& o, V v) { o.metal.indices = v.choice<MetalOptions::Indices>(); }},
    {"metal-argument-buffers", 0, "", "Put the resources of each register space in an argument buffer",
     [](Options& o, V v) { o.metal.argumentBuffers = v.on(); }},
    {"metal-tessellated", 0, "", "Make a vertex shader write its outputs to a buffer, for a hull shader",
     [](Options& o, V v) { o.metal.tessellated = v.on(); }},
    {"metal-bounds-checks", 0, "", "As --bounds-checks, but only for Metal",
     [](Options& o, V v) { o.metal.boundsChecks = v.on(); }},
    {"line-directives", 0, "", "Add #line directives that point at the HLSL",
     [](Options& o, V v) { o.text.lineDirectives = v.on(); }},
    {"minify", 0, "", "Shorten names and drop comments and spaces", [](Options& o, V v) { o.text.minify = v.on(); }},
};

constexpr Row kWebGpu[] = {
    {"storage-format", 0, "NAME=FORMAT", "The format of a writable texture or a typed buffer, as in result=rgba8unorm", setStorageFormat},
    {"unfilterable", 0, "NAME", "A texture whose format cannot be filtered, or a sampler that does not filter",
     [](Options& o, V v) { o.webGpu.unfilterable.push_back(v.text.str()); }},
};

constexpr Row kDirect3D[] = {
    {"root-signature-macro", 0, "NAME", "Take the root signature from this macro",
     [](Options& o, V v) { o.dxil.rootSignatureMacro = v.text; }},
    {"root-signature-version", 0, "1.0|1.1", "The version to write it in; 1.1 by default",
     [](Options& o, V v) { o.dxil.rootSignatureVersion = v.version(); }},
    {"strip-root-signature", 0, "", "Leave the root signature out of the container",
     [](Options& o, V v) { o.dxil.stripRootSignature = v.on(); }},
    {"strip-reflection", 0, "", "Leave the names and types of resources out of the container",
     [](Options& o, V v) { o.dxil.stripReflection = v.on(); }},
    {"reserve-unused-registers", 0, "", "Give no resource a register that an unused one names, as FXC did",
     [](Options& o, V v) { o.dxil.reserveUnusedRegisters = v.on(); }},
    {"resources-may-alias", 0, "", "Tell the driver that writable resources may share memory",
     [](Options& o, V v) { o.dxil.resourcesMayAlias = v.on(); }},
    {"all-resources-bound", 0, "", "Promise that every resource is bound",
     [](Options& o, V v) { o.dxil.allResourcesBound = v.on(); }},
    {"pack-optimised", 0, "", "Pack signatures tightly; both stages must declare the same one",
     [](Options& o, V v) { o.dxil.packOptimised = v.on(); }},
    {"denormals", 0, "any|preserve|ftz", "What 32-bit operations do with denormals",
     [](Options& o, V v) { v.index(); o.dxil.denormals = v.text.lower(); }},
    {"export", 0, "NAME[=FUNCTION]", "Put only the functions so named in a library, each under that name", addExports},
    {"export-shaders-only", 0, "", "Leave a library's exported functions out",
     [](Options& o, V v) { o.dxil.exportShadersOnly = v.on(); }},
    {"default-linkage", 0, "internal|external", "Whether a library exports the functions that lack 'export'",
     [](Options& o, V v) { o.dxil.exportsByDefault = v.index() != 0; }},
};
// clang-format on

struct Group {
  std::string_view name;
  std::span<const Row> rows;
};

constexpr Group kGroups[] = {{"Shader", kShader},    {"Language", kLanguage}, {"Layout and bindings", kBindings},
                             {"Stages", kInterface}, {"Vulkan", kVulkan},     {"OpenGL and Metal", kText},
                             {"WebGPU", kWebGpu},    {"Direct3D", kDirect3D}, {"Debugging", kDebugging}};

Setting settingOf(const Row& row, const Group& group) {
  return {row.name, row.letter, row.value, row.help, group.name};
}

std::pair<const Row*, const Group*> findRow(std::string_view name) {
  for (const Group& group : kGroups) {
    for (const Row& row : group.rows) {
      if (row.name == name) return {&row, &group};
    }
  }
  return {};
}

}  // namespace

std::vector<Setting> settings() {
  std::vector<Setting> all;
  for (const Group& group : kGroups) {
    for (const Row& row : group.rows) all.push_back(settingOf(row, group));
  }
  return all;
}

std::optional<Setting> findSetting(std::string_view name) {
  const auto [row, group] = findRow(name);
  return row ? std::optional(settingOf(*row, *group)) : std::nullopt;
}

void applySetting(Options& options, std::string_view name, std::string_view value) {
  if (const Row* row = findRow(name).first) return row->apply(options, {name, value, row->value});
  std::vector<std::string> names;
  for (const Setting& setting : settings()) names.emplace_back(setting.name);
  driver::usageError("unknown option '" + llvm::Twine(name) + "'" + driver::didYouMean(name, names));
}

std::string_view targetName(Target target) { return nthChoice(kTargets, static_cast<unsigned>(target)); }

std::string_view stageName(Stage stage) { return nthChoice(kStages, static_cast<unsigned>(stage)); }

std::string_view targetExtension(Target target) { return kExtensions[static_cast<unsigned>(target)]; }

std::optional<Target> targetOfFile(std::string_view path) {
  const std::string name = llvm::StringRef(path).lower();
  for (const auto& [index, extension] : llvm::enumerate(kExtensions)) {
    if (name.ends_with("." + std::string(extension))) return static_cast<Target>(index);
  }
  const llvm::StringRef extension = llvm::StringRef(name).rsplit('.').second;
  if (isOneOf(extension, "vert", "tesc", "tese", "geom", "frag", "comp")) return Target::Glsl;
  return llvm::StringSwitch<std::optional<Target>>(extension)
      .Case("spirv", Target::Spirv)
      .Case("spvasm", Target::Spirv)
      .Case("msl", Target::Msl)
      .Case("cso", Target::Dxil)
      .Default(std::nullopt);
}

StageName parseStageName(std::string_view text) {
  llvm::StringRef rest = text;
  const auto takeLastName = [&]() -> llvm::StringRef {
    size_t start = rest.size();
    while (start != 0 &&
           (llvm::isAlnum(rest[start - 1]) || rest[start - 1] == '_' || rest.take_front(start).ends_with("::")))
      start -= rest[start - 1] == ':' ? 2 : 1;
    if (start < 2 || start == rest.size() || rest[start - 1] != ':') return {};
    return std::exchange(rest, rest.take_front(start - 1)).drop_front(start);
  };
  StageName name{.entryPoint = takeLastName().str()};
  if (llvm::is_contained(llvm::split(kStages, '|'), name.entryPoint)) {
    if (const llvm::StringRef entryPoint = takeLastName(); !entryPoint.empty()) {
      name.stage = SettingValue{"stage", name.entryPoint, kStages}.choice<Stage>();
      name.entryPoint = entryPoint;
    }
  }
  name.path = rest;
  return name;
}

bool isBinary(Target target) { return target == Target::Spirv || target == Target::Dxil; }

}  // namespace hlsl2x
