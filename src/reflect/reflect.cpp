#include "reflect/reflect.h"

#include <algorithm>

#include <llvm/ADT/DenseMap.h>

#include "ir/fold.h"
#include "ir/host_needs.h"
#include "link/bindings.h"
#include "link/layout.h"
#include "reflect/requirements.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"

namespace hlsl2x::reflect {
namespace {

using namespace link;

using ir::ObjectKind;
using ir::ResourceRole;
using Shape = ReflectedType::Shape;

ComponentType componentTypeOf(ir::ScalarKind kind) {
  static_assert(static_cast<int>(ComponentType::Double) == static_cast<int>(ir::ScalarKind::Double));
  return static_cast<ComponentType>(ir::machineKind(kind));
}

double toNumber(ir::Scalar value, ir::ScalarKind kind) {
  return ir::convertScalar(value, kind, ir::ScalarKind::Double).asFloat();
}

std::vector<double> numbersOf(const ir::Expr* initialiser, const Layout& layout) {
  std::vector<double> numbers;
  const std::optional<ir::Constant> value = initialiser ? ir::evaluate(initialiser) : std::nullopt;
  if (!value) return numbers;
  forEachScalar(layout, 0, [&](ir::ScalarKind kind, uint32_t) {
    if (numbers.size() < value->size()) numbers.push_back(toNumber((*value)[numbers.size()], kind));
  });
  return numbers;
}

ResourceKind kindOf(const ir::Object& object, ResourceRole role) {
  if (role == ResourceRole::PushConstant) return ResourceKind::PushConstants;
  if (role == ResourceRole::ShaderRecord) return ResourceKind::ShaderRecord;
  if (role == ResourceRole::BufferSizes) return ResourceKind::BufferSizes;
  if (role == ResourceRole::ArgumentBuffer) return ResourceKind::ArgumentBuffer;
  if (role == ResourceRole::DrawParameters) return ResourceKind::DrawParameters;
  switch (object.kind) {
    case ObjectKind::Texture:
      if (object.dimension == ir::Dimension::Buffer) return ResourceKind::TypedBuffer;
      if (object.dimension == ir::Dimension::Subpass) return ResourceKind::SubpassInput;
      return object.combined ? ResourceKind::CombinedTextureSampler : ResourceKind::Texture;
    case ObjectKind::Sampler:
    case ObjectKind::ComparisonSampler: return ResourceKind::Sampler;
    case ObjectKind::ConstantBuffer: return ResourceKind::ConstantBuffer;
    case ObjectKind::TextureBuffer: return ResourceKind::TextureBuffer;
    case ObjectKind::StructuredBuffer: return ResourceKind::StructuredBuffer;
    case ObjectKind::ByteAddressBuffer: return ResourceKind::ByteAddressBuffer;
    case ObjectKind::AccelerationStructure: return ResourceKind::AccelerationStructure;
    default: internalError("a resource variable has a type that no descriptor binds");
  }
}

const ir::Variable& asDeclared(const ir::Variable& variable) {
  return variable.declared ? *variable.declared : variable;
}

ReflectedSlot reflectSlot(DescriptorSlot slot) { return {slot.set, slot.binding}; }

void reflectBinding(const ir::Binding& binding, ReflectedResource& resource) {
  resource.used = binding.used;
  resource.heap = binding.role == ResourceRole::Heap;
  if (binding.registerClass != 0 && binding.registerNumber != ir::kUnassigned)
    resource.hlslRegister = {binding.registerClass, binding.registerNumber, binding.space};
  if (binding.hasSlot) resource.slot = reflectSlot(binding.slot);
  if (binding.counterSlot) resource.counterSlot = reflectSlot(*binding.counterSlot);
  resource.inArgumentBuffer = binding.inArgumentBuffer;
  resource.samplerIndex = binding.samplerIndex;
  resource.sizeIndex = binding.sizeIndex;
  if (binding.pairedTexture) resource.texture = asDeclared(*binding.pairedTexture).name;
  if (binding.pairedSampler) resource.sampler = asDeclared(*binding.pairedSampler).name;
}

const char* nameOf(ir::Partitioning partitioning) {
  switch (partitioning) {
    case ir::Partitioning::Integer: return "integer";
    case ir::Partitioning::Pow2: return "pow2";
    case ir::Partitioning::FractionalEven: return "fractional_even";
    case ir::Partitioning::FractionalOdd: return "fractional_odd";
  }
  internalError("unknown partitioning");
}

ReflectedTessellation reflectTessellation(const ir::EntryPoint& entry) {
  using ir::Primitive;
  const bool isHull = entry.stage == Stage::Hull;
  const Primitive domain = entry.inputPrimitive, output = entry.outputPrimitive;
  // A domain shader's input is the hull shader's output.
  ReflectedTessellation result{.domain = domain == Primitive::Quad      ? "quad"
                                         : domain == Primitive::Isoline ? "isoline"
                                                                        : "tri",
                               .inputControlPoints = isHull ? entry.inputControlPoints : 0,
                               .outputControlPoints = isHull ? entry.outputControlPoints : entry.inputControlPoints,
                               .maxFactor = isHull ? entry.maxTessFactor : 0};
  if (output == Primitive::None) return result;
  result.partitioning = nameOf(entry.partitioning);
  result.outputTopology = output == Primitive::Point  ? "point"
                          : output == Primitive::Line ? "line"
                          : entry.clockwise           ? "triangle_cw"
                                                      : "triangle_ccw";
  return result;
}

TextureView viewOf(const ir::Object& texture, Target target) {
  using enum TextureView;
  const auto planar = [&] {
    if (texture.multisampled) return texture.arrayed ? Texture2DMultisampledArray : Texture2DMultisampled;
    return texture.arrayed ? Texture2DArray : Texture2D;
  };
  switch (texture.dimension) {
    case ir::Dimension::Buffer: return Buffer;
    case ir::Dimension::Texture1D:
      if (isOneOf(target, Target::Essl, Target::Wgsl) || (target == Target::Msl && texture.depth)) return planar();
      return texture.arrayed ? Texture1DArray : Texture1D;
    case ir::Dimension::Subpass:
    case ir::Dimension::Texture2D: return planar();
    case ir::Dimension::Texture3D: return Texture3D;
    case ir::Dimension::Cube: return texture.arrayed ? CubeArray : Cube;
  }
  internalError("unknown dimension");
}

/// OpenGL reads zeros from a texture whose filters do not suit it, even where it does not filter: from one of integers
/// unless they are nearest, and with no sampler by the texture's own defaults, which want a full chain of levels.
bool needsNearestSampler(const ir::Variable& pair) {
  const ir::Variable* texture = pair.binding->pairedTexture;
  if (texture == nullptr) return false;
  const ir::Type* type = asDeclared(*texture).type->withoutArrays();
  if (type->object.dimension == ir::Dimension::Buffer || type->object.multisampled) return false;
  return !ir::isFloat(ir::texelKind(type)) || (pair.binding->pairedSampler == nullptr && !type->object.combined);
}

ReflectedEntryPoint reflectEntryPoint(const ir::EntryPoint& entry, const Options& options) {
  ReflectedEntryPoint result{.name = entry.name.str(),
                             .outputName = entry.function->name.str(),
                             .stage = entry.stage,
                             .threadGroupSize = entry.threadGroupSize};
  if (isDirect3D(options.target)) result.outputName = result.name;
  if (options.target == Target::Spirv)
    result.outputName = options.vulkan.entryPointName.empty() ? result.name : options.vulkan.entryPointName;
  if (entry.stage == Stage::Hull || entry.stage == Stage::Domain) result.tessellation = reflectTessellation(entry);
  for (const ir::Variable* variable : entry.interface) {
    if (variable->varying == nullptr) continue;
    const ir::Varying& varying = *variable->varying;
    const bool located = varying.systemValue == ir::SystemValue::Target ||
                         (varying.systemValue == ir::SystemValue::None && varying.linkName.empty());
    (variable->storage == ir::Storage::Input ? result.inputs : result.outputs)
        .push_back({.semantic = varying.semantic.str(),
                    .semanticIndex = varying.semanticIndex,
                    .outputName = variable->name.str(),
                    .type = describe(variable->type),
                    .location = located ? std::optional(varying.location) : std::nullopt});
  }
  return result;
}

ReflectedConstant reflectConstant(const ir::Variable& variable) {
  const std::optional<ir::Constant> value = variable.initialiser ? ir::evaluate(variable.initialiser) : std::nullopt;
  return {.name = asDeclared(variable).name.str(),
          .id = variable.annotations->constantId.value_or(0),
          .component = componentTypeOf(variable.type->scalar),
          .defaultValue = value ? toNumber(value->front(), variable.type->scalar) : 0};
}

class ResourceReflector {
 public:
  ResourceReflector(const Options& options, const ir::HostNeeds& needs, std::vector<ReflectedStruct>& structs)
      : options_(options), needs_(needs), structs_(structs) {}

  ReflectedResource reflect(const ir::Variable& variable) {
    const ir::Binding& binding = *variable.binding;
    const ir::Variable& declared = asDeclared(variable);
    const ir::Type* type = declared.type->withoutArrays();
    ReflectedResource resource{.name = declared.name.str(),
                               .outputName = (binding.apiName.empty() ? variable.name : binding.apiName).str(),
                               .type = describe(type),
                               .kind = kindOf(type->object, binding.role),
                               .writable = type->object.writable(),
                               .count = descriptorCount(declared.type)};
    if (binding.role == ResourceRole::Block || binding.role == ResourceRole::Globals)
      resource.type = type->is(ObjectKind::TextureBuffer) ? "tbuffer" : "cbuffer";
    reflectBinding(binding, resource);
    if (type->is(ObjectKind::Texture)) reflectTexture(variable, resource);

    // What a pass added has storage types by now, which say nothing to the application.
    if (variable.declared == nullptr || !hasTypedContents(type)) return resource;
    const Layout& layout = layouts_.contentsOf(type, chosenRule(type, binding.role, options_));
    const bool structured = type->is(ObjectKind::StructuredBuffer);
    resource.contents = reflectType(structured ? *layout.element : layout);
    resource.stride = structured ? layout.stride : 0;
    if (!structured) resource.bufferSize = bufferSizeOf(variable, layout.size);
    return resource;
  }

 private:
  void reflectTexture(const ir::Variable& variable, ReflectedResource& resource) const {
    // A target without typed buffers has made them structured ones.
    const ir::Type* type = variable.type->withoutArrays();
    resource.view = type->is(ObjectKind::Texture) ? viewOf(type->object, options_.target) : TextureView::Buffer;
    resource.nearestSampler = needsNearestSampler(variable);
    const std::string format = needs_.imageFormats.lookup(variable.binding);
    if (format.empty()) return;
    const Api api = apiOf(options_.target);
    resource.format = api == Api::Vulkan   ? vulkanFormatFor(format)
                      : api == Api::OpenGl ? "GL_" + llvm::StringRef(format).upper()
                                           : format;
  }

  /// The block as the target declares it may end later than the source's, and WebGL and Metal check the length.
  uint32_t bufferSizeOf(const ir::Variable& variable, uint32_t size) {
    constexpr uint32_t kDirect3DViewSize = 256, kWordSize = 4;
    const Api api = apiOf(options_.target);
    const ir::Binding& binding = *variable.binding;
    if (api != Api::Direct3D && binding.used && hasTypedContents(variable.type)) {
      const Layout& declared = layouts_.contentsOf(variable.type, binding.rule);
      size = std::max<uint32_t>(size, llvm::alignTo(declared.size, api == Api::Metal ? declared.alignment : 1));
    }
    if (api == Api::Vulkan && binding.role == ResourceRole::PushConstant) return llvm::alignTo(size, kWordSize);
    const bool isView = api == Api::Direct3D && variable.type->withoutArrays()->is(ObjectKind::ConstantBuffer);
    return llvm::alignTo(size, isView ? kDirect3DViewSize : kRegisterSize);
  }

  ReflectedType reflectType(const Layout& outer) {
    HLSL2X_ENSURE_STACK(reflectType(outer));
    const Layout& layout = outer.innermost();
    const ir::Type* type = layout.type;
    ReflectedType result{.name = describe(type), .rows = type->rows, .columns = type->columns, .size = outer.size};
    for (const Layout* array = &outer; array != &layout; array = array->element)
      result.arrays.push_back({array->count, array->stride});
    if (type->isStruct()) {
      result.shape = Shape::Struct;
      result.structIndex = indexOf(layout);
      return result;
    }
    result.component = type->isObject() ? ComponentType::UInt64 : componentTypeOf(type->scalar);
    result.shape = type->isMatrix() ? Shape::Matrix : type->isVector() ? Shape::Vector : Shape::Scalar;
    if (type->isMatrix()) {
      result.rowMajor = layout.rowMajor;
      result.matrixStride = layout.stride;
    }
    return result;
  }

  uint32_t indexOf(const Layout& layout) {
    if (const auto found = indexOfLayout_.find(&layout); found != indexOfLayout_.end()) return found->second;
    const ir::Struct& record = *layout.type->record;
    ReflectedStruct result{.name = record.name.str(), .size = layout.size};
    for (auto [field, member] : llvm::zip_equal(record.fields, layout.members)) {
      if (!hasBytes(*member.layout)) continue;
      result.members.push_back({.name = field.name.str(),
                                .offset = member.offset,
                                .type = reflectType(*member.layout),
                                .defaultValue = numbersOf(field.defaultValue, *member.layout)});
      for (const ir::BitField& bits : field.bitFields)
        if (!bits.name.empty())
          result.members.back().bitFields.push_back(
              {bits.name.str(), bits.offset, bits.width, ir::isSigned(bits.type->scalar)});
    }

    // Two rules often agree on a struct.
    llvm::SmallVector<uint32_t, 2>& variants = variantsOf_[&record];
    const auto same = llvm::find_if(variants, [&](uint32_t index) { return structs_[index] == result; });
    if (same != variants.end()) return indexOfLayout_[&layout] = *same;
    variants.push_back(structs_.size());
    structs_.push_back(std::move(result));
    return indexOfLayout_[&layout] = variants.back();
  }

  const Options& options_;
  const ir::HostNeeds& needs_;
  std::vector<ReflectedStruct>& structs_;
  Layouts layouts_;
  llvm::DenseMap<const Layout*, uint32_t> indexOfLayout_;
  llvm::DenseMap<const ir::Struct*, llvm::SmallVector<uint32_t, 2>> variantsOf_;
};

}  // namespace

Reflection describe(const ir::Module& module, const Options& options, std::string_view output) {
  Reflection reflection{.target = options.target};
  for (const ir::EntryPoint* entry : module.entryPoints)
    if (entry->stage != Stage::Library) reflection.entryPoints.push_back(reflectEntryPoint(*entry, options));
  ResourceReflector reflector(options, *module.hostNeeds, reflection.structs);
  for (const ir::Variable* resource : module.resources) reflection.resources.push_back(reflector.reflect(*resource));
  for (const ir::Variable* global : module.globals)
    if (global->storage == ir::Storage::SpecConstant && global->annotations->constantId)
      reflection.constants.push_back(reflectConstant(*global));
  reflection.bindGroupLayouts = module.hostNeeds->bindGroupLayouts;
  reflection.requirements = requirementsOf({module, options, output, reflection});
  return reflection;
}

}  // namespace hlsl2x::reflect

namespace hlsl2x {

const ReflectedResource* Reflection::findResource(std::string_view name) const {
  const auto found = llvm::find_if(resources, [&](const ReflectedResource& resource) { return resource.name == name; });
  return found == resources.end() ? nullptr : &*found;
}

}  // namespace hlsl2x
