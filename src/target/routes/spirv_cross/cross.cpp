#include "target/routes/spirv_cross/cross.h"

#include <spirv_glsl.hpp>
#include <spirv_msl.hpp>

#include "target/routes/finish_module.h"
#include "target/routes/library_stack.h"
#include "target/routes/messages.h"
#include "target/routes/spirv_cross/legacy_glsl.h"
#include "target/spirv/words.h"
#include "target/spirv/write_module.h"

namespace hlsl2x::routes {
namespace {

using namespace spirv;
using spirv_cross::Compiler;
using spirv_cross::Resource;

/// Ties SPIRV-Cross's variables back to the tree's, so that reflection can say what it made of them.
class ResourceMap {
 public:
  ResourceMap(const Compiler& compiler, ir::Module& module) {
    llvm::StringMap<ir::Variable*> byName;
    for (ir::Variable* resource : module.resources) byName[resource->name] = resource;
    const spirv_cross::ShaderResources all = compiler.get_shader_resources();
    for (const auto* kind : {&all.uniform_buffers, &all.storage_buffers, &all.push_constant_buffers,
                             &all.sampled_images, &all.separate_images, &all.separate_samplers, &all.storage_images,
                             &all.subpass_inputs, &all.acceleration_structures}) {
      for (const Resource& resource : *kind) {
        llvm::StringRef name = compiler.get_name(resource.id);
        const bool isCounter = name.consume_front("counter.var.");
        if (ir::Variable* variable = byName.lookup(name)) entries.push_back({resource, variable, isCounter});
      }
    }
  }

  const ir::Variable* variableOf(uint32_t id) const {
    const auto found = llvm::find_if(entries, [&](const Entry& entry) { return entry.resource.id == id; });
    return found == entries.end() ? nullptr : found->variable;
  }

  struct Entry {
    Resource resource;
    ir::Variable* variable;
    bool isCounter;
  };
  std::vector<Entry> entries;
};

/// OpenGL before 4.1 links stages by name, so both sides of a varying get the same one.
void nameVaryings(Compiler& compiler, Stage stage) {
  const spirv_cross::ShaderResources all = compiler.get_shader_resources();
  const auto rename = [&](const auto& resources, const char* prefix) {
    for (const Resource& resource : resources) {
      const llvm::StringRef semantic = llvm::StringRef(resource.name).rsplit('.').second;
      const bool hasIndex = !semantic.empty() && llvm::isDigit(semantic.back());
      compiler.set_name(resource.id, prefix + semantic.upper() + (hasIndex ? "" : "0"));
    }
  };
  if (stage == Stage::Vertex || stage == Stage::Pixel) {
    rename(all.stage_inputs, stage == Stage::Vertex ? "a_" : "v_");
    rename(all.stage_outputs, stage == Stage::Pixel ? "o_" : "v_");
  }
}

/// OpenGL has no separate samplers. Each pair is named after both halves, and joins the module's resources.
std::vector<ResourceMap::Entry> pairSamplers(Compiler& compiler, const ResourceMap& map, ir::Module& module) {
  compiler.build_dummy_sampler_for_combined_images();
  compiler.build_combined_image_samplers();
  std::vector<ResourceMap::Entry> pairs;
  for (const spirv_cross::CombinedImageSampler& pair : compiler.get_combined_image_samplers()) {
    const ir::Variable* texture = map.variableOf(pair.image_id);
    const ir::Variable* sampler = map.variableOf(pair.sampler_id);
    if (!texture) continue;
    const llvm::StringRef name = sampler ? module.arena.save(texture->name + "_" + sampler->name) : texture->name;
    compiler.set_name(pair.combined_id, name.str());
    ir::Variable* variable = module.addVariable(name, texture->type, ir::Storage::Resource, texture->range);
    *variable->binding = {.used = true, .pairedTexture = texture, .pairedSampler = sampler};
    pairs.push_back({{.id = pair.combined_id}, variable, false});
  }
  return pairs;
}

std::string toGlsl(lower::Context& context, llvm::StringRef module) {
  const Options& options = context.options;
  spirv_cross::CompilerGLSL compiler(wordsOf(module));
  spirv_cross::CompilerGLSL::Options settings;
  settings.es = options.target == Target::Essl;
  settings.version = options.openGl.version != 0 ? options.openGl.version : settings.es ? 310 : 450;
  settings.vulkan_semantics = options.target == Target::VulkanGlsl;
  settings.enable_420pack_extension = false;
  settings.emit_push_constant_as_uniform_buffer = !isLegacyGlsl(options);
  settings.relax_nan_checks = isLegacyGlsl(options);
  settings.vertex.support_nonzero_base_instance = false;
  settings.fragment.default_float_precision = spirv_cross::CompilerGLSL::Options::Highp;
  compiler.set_common_options(settings);
  if (settings.vulkan_semantics) return compiler.compile();
  const ir::EntryPoint& shader = *context.module.entryPoints.front();
  if (!settings.es && settings.version < 410 && readsPrimitives(shader.stage))
    context.diagnostics.fatal(shader.function->range, CrossRefused,
                              "before GLSL 4.10 stages link by name, which only --via direct arranges for this stage");

  const ResourceMap map(compiler, context.module);
  std::vector<ResourceMap::Entry> entries = pairSamplers(compiler, map, context.module);
  llvm::append_range(entries, map.entries);
  nameVaryings(compiler, context.module.entryPoints.front()->stage);
  // The application finds each by name, and chooses its unit.
  for (const ResourceMap::Entry& entry : entries) compiler.unset_decoration(entry.resource.id, spv::DecorationBinding);
  std::string text = compiler.compile();

  for (ir::Variable* resource : context.module.resources) resource->binding->hasSlot = false;
  for (const auto& [resource, variable, isCounter] : entries) {
    const bool isBlock = !isLegacyGlsl(options) && !variable->type->withoutArrays()->is(ir::ObjectKind::Texture) &&
                         resource.base_type_id &&
                         compiler.get_type(resource.base_type_id).basetype == spirv_cross::SPIRType::Struct;
    if (!isCounter)
      variable->binding->apiName = context.module.arena.save(
          isBlock ? compiler.get_remapped_declared_block_name(resource.id) : compiler.get_name(resource.id));
  }
  return text;
}

/// SPIRV-Cross reads the size of each buffer from a table, at the buffer's own index.
void addBufferSizes(ir::Module& module, uint32_t index) {
  for (ir::Variable* resource : module.resources) {
    const ir::Type* type = resource->type->withoutArrays();
    if (resource->binding->hasSlot &&
        (type->is(ir::ObjectKind::StructuredBuffer) || type->is(ir::ObjectKind::ByteAddressBuffer)))
      resource->binding->sizeIndex = resource->binding->slot.binding;
  }
  const ir::Type* table = module.objectType({.kind = ir::ObjectKind::StructuredBuffer}, ir::uintType());
  *module.addVariable("spvBufferSizeConstants", table, ir::Storage::Resource)->binding = {
      .role = ir::ResourceRole::BufferSizes, .slot = {0, index}, .hasSlot = true, .used = true};
}

std::string toMsl(lower::Context& context, llvm::StringRef module) {
  using Settings = spirv_cross::CompilerMSL::Options;
  const MetalOptions& metal = context.options.metal;
  spirv_cross::CompilerMSL compiler(wordsOf(module));
  Settings settings;
  settings.platform = metal.platform == MetalOptions::Platform::Ios ? Settings::iOS : Settings::macOS;
  settings.set_msl_version(metal.version / 10, metal.version % 10);
  settings.texture_buffer_native = true;
  settings.capture_output_to_buffer = metal.tessellated && context.module.entryPoints.front()->stage == Stage::Vertex;
  compiler.set_msl_options(settings);

  // A post-tessellation function declares the size of its patch.
  const ir::EntryPoint& entry = *context.module.entryPoints.front();
  if (entry.stage == Stage::Domain)
    compiler.set_execution_mode(spv::ExecutionModeOutputVertices, entry.inputControlPoints);
  const ResourceMap map(compiler, context.module);
  std::string text = compiler.compile();

  for (ir::Variable* resource : context.module.resources) resource->binding->hasSlot = false;
  for (const auto& [resource, variable, isCounter] : map.entries) {
    const uint32_t index = compiler.get_automatic_msl_resource_binding(resource.id);
    if (index == UINT32_MAX) continue;
    (isCounter ? variable->binding->counterSlot.emplace() : variable->binding->slot) = {0, index};
    variable->binding->hasSlot |= !isCounter;
  }
  if (compiler.needs_buffer_size_buffer()) addBufferSizes(context.module, settings.buffer_size_buffer_index);
  return text;
}

void crossCompile(lower::Context& context, std::string& output) {
  try {
    output = context.options.target == Target::Msl ? toMsl(context, output) : toGlsl(context, output);
  } catch (const spirv_cross::CompilerError& error) {
    context.diagnostics.fatal(context.module.entryPoints.front()->function->range, CrossRefused, error.what());
  }
}

void refuseUnboundedArrays(lower::Context& context) {
  for (const ir::Variable* global : context.module.globals)
    if (global->binding && global->type->isArray() && global->type->length == 0)
      context.diagnostics.fatal(global->range, CrossRefused,
                                "'" + global->name.str() + "' is an array without a length");
}

Consumer crossConsumer(const Options& options) {
  Consumer consumer = vulkanConsumer(options);
  consumer.buffers.anyLayout = false;
  consumer.buffers.constantRule = ir::LayoutRule::Std140;
  consumer.buffers.storageRule = consumer.buffers.pushConstantRule = ir::LayoutRule::Std430;
  if (options.target == Target::VulkanGlsl) return consumer;
  consumer.lastPass = refuseUnboundedArrays;
  if (options.target == Target::Msl) {
    consumer.bounds.textures = consumer.bounds.imageReads = consumer.bounds.imageWrites = false;
    return consumer;
  }

  const bool isEs = options.target == Target::Essl;
  const unsigned version = options.openGl.version != 0 ? options.openGl.version : 450;
  consumer.bounds = {.imageReads = isEs,
                     .imageWrites = false,
                     .hasLevelCount = !isEs && version >= 430,
                     .hasSampleCount = !isEs && version >= 450,
                     .hasUnsigned = !isLegacyGlsl(options)};
  consumer.wrap.vertexIdCountsBase = consumer.wrap.instanceIdCountsBase = false;
  consumer.buffers.pushConstantRule = ir::LayoutRule::Std140;
  consumer.buffers.offsets = lower::BufferDialect::Reach::Nowhere;
  consumer.buffers.columnMajor = lower::BufferDialect::Reach::BlockMembers;
  consumer.wrap.linksByName =
      options.openGl.version != 0 && options.openGl.version < (options.target == Target::Essl ? 310 : 410);
  if (!isLegacyGlsl(options)) return consumer;
  consumer.hasWholeIntegers = false;

  // Uniforms are set one by one, so they have no layout to restate.
  consumer.buffers.anyLayout = true;
  consumer.buffers.offsets = consumer.buffers.columnMajor = lower::BufferDialect::Reach::Anywhere;
  consumer.chooseBody = legacyBody;
  consumer.lastPass = prepareLegacyGlsl;
  return consumer;
}

}  // namespace

std::string generateThroughSpirvCross(lower::Context& outer) {
  const std::vector<ir::EntryPoint*>& entries = outer.module.entryPoints;
  if (entries.size() > 1) outer.diagnostics.fatal(entries[1]->function->range, CrossNeedsOneEntry);

  // Whatever Vulkan version the options name, no Vulkan driver sees this module.
  Options options = outer.options;
  options.vulkan = {.version = 12,
                    .optimise = options.vulkan.optimise,
                    .verify = options.vulkan.verify,
                    .trustInlineSpirv = options.vulkan.trustInlineSpirv};
  options.debugInfo = false;
  lower::Context context{outer.module,         options,        outer.diagnostics, outer.sources,
                         outer.compileLibrary, outer.passEnded};

  std::string output = finishModule(context, lowerAndWrite(context, crossConsumer(options)));
  context.run("crossCompile", {.undoes = lower::Form::Bound},
              [&](lower::Context&) { runWithStackFor(output.size(), [&] { crossCompile(context, output); }); });
  return output;
}

}  // namespace hlsl2x::routes
