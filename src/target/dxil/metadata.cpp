// The named metadata of DXIL.rst: versions, resources, signatures and the entry point's attributes.
#include "hlsl2x/options.h"
#include "target/dxil/metadata_builder.h"
#include "target/dxil/program.h"
#include "target/dxil/resource_symbols.h"
#include "target/dxil/type_annotations.h"

namespace hlsl2x::dxil {
namespace {

using llvm::Metadata;

/// The validator must be as new as the shader model, and we write what 1.8 and 1.9 expect.
constexpr uint32_t kFirstValidatorMinor = 8;
constexpr uint32_t kReorderCoherentTag = 4;

enum EntryTag : uint32_t {
  kFlagsTag = 0,
  kGeometryTag = 1,
  kDomainTag = 2,
  kHullTag = 3,
  kThreadsTag = 4,
  kDefaultSpaceTag = 5,
  kPayloadTag = 6,
  kAttributesTag = 7,
  kShaderKindTag = 8,
  kMeshTag = 9,
  kAmplificationTag = 10,
  kWaveSizeTag = 11,
  kWaveRangeTag = 23,
};
enum ElementTag : uint32_t { kStreamTag = 0, kIndexedColumnsTag = 2, kUsedColumnsTag = 3 };

class MetadataWriter : MetadataBuilder {
 public:
  /// With `annotations`, `module` is the one for reflection, and otherwise the program's own.
  MetadataWriter(Program& program, llvm::Module& module, TypeAnnotations* annotations)
      : MetadataBuilder(module), program_(program), annotations_(annotations), builder_(context), symbols_(module) {}

  void run() {
    const uint32_t minor = program_.minorModel();
    add("llvm.ident", node({text("hlsl2x")}));
    add("dx.version", numbers({1, program_.shaderModel % 10}));
    // Version 0.0 says that no validator is to see the module.
    add("dx.valver", program_.isForLinker() ? numbers({0, 0}) : numbers({1, std::max(kFirstValidatorMinor, minor)}));
    add("dx.shaderModel", node({text(profilePrefix(program_.stage())), i32(6), i32(minor)}));
    llvm::MDNode* bound = resources();
    if (bound) add("dx.resources", bound);
    if (program_.isLibrary) return addLibrary(bound);
    const Entry& entry = program_.entries.front();
    if (!annotations_) addViewIdState(entry.shader);
    addEntry(entry, entry.shader.entry->name, bound);
  }

 private:
  void addEntry(const Entry& entry, llvm::StringRef name, llvm::MDNode* bound) {
    add("dx.entryPoints",
        node({function(entry.function), text(name), signatures(entry.shader), bound, properties(entry)}));
  }

  /// The first entry point has no function, and stands for the whole library.
  void addLibrary(llvm::MDNode* bound) {
    List list = flagsOf(program_.flags);
    if (const std::optional<uint32_t> space = program_.context.options.bindings.defaultSpace)
      list.append({i32(kDefaultSpaceTag), numbers({*space})});
    add("dx.entryPoints", node({nullptr, text(""), nullptr, bound, nodeOrNull(list)}));
    for (const Entry& entry : program_.entries) {
      if (entry.shader.stage() == Stage::Library)
        function(entry.function);
      else
        addEntry(entry, entry.function->getName(), nullptr);
    }
    if (!annotations_ && program_.shaderModel >= kShaderModel6_6) addPayloadQualifiers();
  }

  /// Each stage has four bits, of which the first says that it reads the field, and the second that it writes it.
  void addPayloadQualifiers() {
    constexpr uint32_t kStructsTag = 0, kAccessTag = 0;
    List list = {i32(kStructsTag)};
    for (const auto& [type, record] : program_.qualifiedPayloads) {
      List fields;
      for (const ir::Field& field : record->fields) {
        const unsigned readers = field.annotations->payloadReaders, writers = field.annotations->payloadWriters;
        uint32_t access = 0;
        for (unsigned user = 0; (readers | writers) >> user != 0; ++user)
          access |= ((readers >> user & 1) | (writers >> user & 1) << 1) << 4 * user;
        fields.push_back(numbers({kAccessTag, access}));
      }
      list.append({value(llvm::UndefValue::get(type)), node(fields)});
    }
    if (list.size() > 1) add("dx.dxrPayloadAnnotations", node(list));
  }

  /// Reflection needs only its name.
  Metadata* function(llvm::Function* defined) {
    if (!annotations_) return value(defined);
    return value(llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                                        llvm::GlobalValue::ExternalLinkage, defined->getName(), module));
  }

  llvm::GlobalVariable* symbol(const Resource& resource) {
    llvm::GlobalVariable* loaded = annotations_ ? nullptr : resource.inLibrary;
    if (loaded && program_.shaderModel < kShaderModel6_6) return loaded;
    llvm::Type* annotated = annotations_ ? annotations_->typeOf(resource) : nullptr;
    llvm::GlobalVariable* declared =
        symbols_.declare(resource, annotated ? annotated : symbols_.typeOf(resource), resource.variable->name);
    if (loaded) declared->setMetadata(llvm::LLVMContext::MD_associated, node({value(loaded)}));
    return declared;
  }

  Metadata* extraProperties(const Resource& resource) {
    using Tag = llvm::dxil::ExtPropTags;
    List list;
    if (resource.elementType != ElementType::Invalid) list.append({i32(Tag::ElementType), i32(resource.elementType)});
    if (resource.shape == ResourceShape::StructuredBuffer)
      list.append({i32(Tag::StructuredBufferStride), i32(resource.size)});
    if (resource.isFeedback()) list.append({i32(Tag::SamplerFeedbackKind), i32(resource.object().parameter)});
    if (resource.hasWideAtomics) list.append({i32(Tag::Atomic64Use), i32(1)});
    if (resource.isReorderCoherent) list.append({i32(kReorderCoherentTag), i1(true)});
    return nodeOrNull(list);
  }

  Metadata* describeBinding(const Resource& resource) {
    const llvm::StringRef name = annotations_ || program_.isLibrary              ? resource.name()
                                 : program_.context.options.dxil.stripReflection ? ""
                                                                                 : resource.variable->name;
    List list = {i32(resource.id),      value(symbol(resource)),       text(name),
                 i32(resource.space()), i32(resource.firstRegister()), i32(resource.count)};
    switch (resource.resourceClass) {
      case ResourceClass::SRV: list.append({i32(resource.shape), i32(resource.sampleCount())}); break;
      case ResourceClass::UAV:
        list.append(
            {i32(resource.shape), i1(resource.isCoherent()), i1(resource.hasCounter), i1(resource.isOrdered())});
        break;
      case ResourceClass::CBuffer: list.push_back(i32(resource.size)); break;
      case ResourceClass::Sampler:
        list.push_back(i32(resource.object().kind == ir::ObjectKind::ComparisonSampler));
        break;
    }
    list.push_back(extraProperties(resource));
    return node(list);
  }

  llvm::MDNode* resources() {
    List classes;
    for (ResourceClass kind :
         {ResourceClass::SRV, ResourceClass::UAV, ResourceClass::CBuffer, ResourceClass::Sampler}) {
      List list;
      for (const Resource* resource : boundResources(program_.resources, kind))
        list.push_back(describeBinding(*resource));
      classes.push_back(nodeOrNull(list));
    }
    return nodeOrNull(classes);
  }

  Metadata* describeElement(const Element& element, size_t id) {
    List extra;
    if (element.stream != 0) extra.append({i32(kStreamTag), i32(element.stream)});
    if (element.indexedColumns != 0) extra.append({i32(kIndexedColumnsTag), i32(element.indexedColumns)});
    if (element.usedColumns != 0) extra.append({i32(kUsedColumnsTag), i32(element.usedColumns)});
    return node({i32(id), text(element.name), i8(elementTypeOf(element.scalar)), i8(element.kind),
                 numbers(element.indices), i8(element.interpolation), i32(element.rows), i8(element.columns),
                 i32(element.row), i8(element.column), nodeOrNull(extra)});
  }

  Metadata* signatures(const Shader& shader) {
    List all;
    for (const Signature& signature : shader.signatures.all) {
      List list;
      for (const Element& element : signature.elements) list.push_back(describeElement(element, list.size()));
      all.push_back(nodeOrNull(list));
    }
    return nodeOrNull(all);
  }

  List stageProperties(const Entry& entry) {
    const Shader& shader = entry.shader;
    const ir::EntryPoint& source = *shader.entry;
    switch (shader.stage()) {
      case Stage::Compute: return {i32(kThreadsTag), numbers(source.threadGroupSize)};
      case Stage::Geometry:
        return {i32(kGeometryTag), numbers({shader.inputPrimitive(), source.maxVertices, shader.streamMask(),
                                            shader.outputPrimitive(), source.instances})};
      case Stage::Domain: return {i32(kDomainTag), numbers({shader.domain(), source.inputControlPoints})};
      case Stage::Hull:
        return {i32(kHullTag), node({function(entry.patchConstantFunction), i32(source.inputControlPoints),
                                     i32(source.outputControlPoints), i32(shader.domain()), i32(shader.partitioning()),
                                     i32(shader.outputPrimitive()),
                                     value(llvm::ConstantFP::get(builder_.getFloatTy(), source.maxTessFactor))})};
      case Stage::Mesh:
        return {i32(kMeshTag),
                node({numbers(source.threadGroupSize), i32(source.maxVertices), i32(source.maxPrimitives),
                      i32(shader.outputPrimitive()), i32(shader.payloadBytes)})};
      case Stage::Amplification:
        return {i32(kAmplificationTag), node({numbers(source.threadGroupSize), i32(shader.payloadBytes)})};
      case Stage::AnyHit:
      case Stage::ClosestHit:
        return {i32(kPayloadTag), i32(shader.payloadBytes), i32(kAttributesTag), i32(shader.attributeBytes)};
      case Stage::Miss:
      case Stage::Callable: return {i32(kPayloadTag), i32(shader.payloadBytes)};
      default: return {};
    }
  }

  List flagsOf(Flags flags) { return flags.bits == 0 ? List() : List{i32(kFlagsTag), integer(64, flags.bits)}; }

  Metadata* properties(const Entry& entry) {
    const ir::EntryPoint& source = *entry.shader.entry;
    List list = flagsOf(entry.shader.flags);
    if (program_.isLibrary) list.append({i32(kShaderKindTag), i32(entry.shader.kind())});
    list.append(stageProperties(entry));
    if (source.waveSizeMin != 0 && program_.shaderModel >= kShaderModel6_8)
      list.append({i32(kWaveRangeTag), numbers({source.waveSizeMin, source.waveSizeMax, source.waveSizePreferred})});
    else if (source.waveSizeMin != 0)
      list.append({i32(kWaveSizeTag), numbers({source.waveSizeMin})});
    return nodeOrNull(list);
  }

  void addViewIdState(const Shader& shader) {
    if (!shader.viewIdState) return;
    const ViewIdState& state = *shader.viewIdState;
    const Signature& outputs = shader.signatures[SignatureKind::Output];
    const uint32_t thirdCount = shader.signatures[SignatureKind::PatchOrPrimitive].componentCount();
    llvm::SmallVector<uint32_t, 64> words = {shader.signatures[SignatureKind::Input].componentCount()};
    const auto append = [&](uint32_t heading, const Influence& influence, uint32_t components, bool withView) {
      words.push_back(heading);
      if (withView && shader.flags.has(Flag::ViewID)) appendWords(words, influence.ofViewId, components);
      for (const ComponentSet& affected : influence.ofInputs) appendWords(words, affected, components);
    };
    for (unsigned stream = 0; stream < shader.streamCount(); ++stream)
      append(outputs.componentCount(stream), state.onOutputs[stream], outputs.componentCount(stream), true);
    if (shader.stage() == Stage::Hull || shader.stage() == Stage::Mesh)
      append(thirdCount, state.onPatchOrPrimitive, thirdCount, true);
    if (shader.stage() == Stage::Domain) append(thirdCount, state.ofPatchConstants, outputs.componentCount(), false);
    if (!llvm::all_of(words, std::logical_not()))
      add("dx.viewIdState", node({value(llvm::ConstantDataArray::get(program_.llvmContext, words))}));
  }

  Program& program_;
  TypeAnnotations* annotations_;
  llvm::IRBuilder<> builder_;
  ResourceSymbols symbols_;
};

}  // namespace

void addMetadata(Program& program) { MetadataWriter(program, program.module, nullptr).run(); }

std::string writeReflection(Program& program) {
  // A struct's name must be free in the context, and a payload may have taken it in the program's.
  std::optional<llvm::LLVMContext> fresh;
  const bool hasPayloads = program.isLibrary || program.entries.front().shader.payloadBytes != 0;
  llvm::Module module("", hasPayloads ? fresh.emplace() : program.llvmContext);
  module.setTargetTriple(program.module.getTargetTriple());
  module.setDataLayout(program.module.getDataLayout());
  TypeAnnotations annotations(module);
  MetadataWriter(program, module, &annotations).run();
  annotations.finish();
  if (!program.isLibrary) addCounters(program, module);
  return writeBitcode(module);
}

}  // namespace hlsl2x::dxil
