// The named metadata of DXIL.rst: versions, resources, signatures and the entry point's attributes.
#include "hlsl2x/options.h"
#include "target/dxil/metadata_builder.h"
#include "target/dxil/program.h"
#include "target/dxil/type_annotations.h"

namespace hlsl2x::dxil {
namespace {

using llvm::Metadata;

constexpr uint32_t kValidatorMinorVersion = 8;

enum EntryTag : uint32_t {
  kFlagsTag = 0,
  kGeometryTag = 1,
  kDomainTag = 2,
  kHullTag = 3,
  kThreadsTag = 4,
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
      : MetadataBuilder(module), program_(program), annotations_(annotations), builder_(context) {}

  void run() {
    const uint32_t minor = program_.shaderModel % 10;
    const bool isLibrary = program_.context.options.stage == Stage::Library || program_.entries.size() != 1;
    const llvm::StringRef profile = profilePrefix(isLibrary ? Stage::Library : program_.entries.front().shader.stage());
    add("llvm.ident", node({text("hlsl2x")}));
    add("dx.version", numbers({1, minor}));
    add("dx.valver", numbers({1, kValidatorMinorVersion}));
    add("dx.shaderModel", node({text(profile), i32(6), i32(minor)}));
    llvm::MDNode* bound = resources();
    if (bound) add("dx.resources", bound);
    for (const Entry& entry : program_.entries) {
      if (!annotations_) addViewIdState(entry.shader);
      add("dx.entryPoints", node({function(entry.function), text(entry.shader.entry->name), signatures(entry.shader),
                                  bound, properties(entry, isLibrary)}));
    }
  }

 private:
  Metadata* function(llvm::Function* defined) {
    if (!annotations_) return value(defined);
    return value(llvm::Function::Create(defined->getFunctionType(), llvm::GlobalValue::ExternalLinkage,
                                        defined->getName(), module));
  }

  /// The validator and reflection count a texel's components in it.
  llvm::Type* typeOf(const Resource& resource) {
    if (llvm::Type* annotated = annotations_ ? annotations_->typeOf(resource) : nullptr) return annotated;
    llvm::Type* contents = builder_.getInt32Ty();
    if (resource.isTyped()) {
      const ElementType element = resource.elementType;
      if (element == ElementType::I16 || element == ElementType::U16) contents = builder_.getInt16Ty();
      if (element == ElementType::F16) contents = builder_.getHalfTy();
      if (element == ElementType::F32 || element == ElementType::UNormF32 || element == ElementType::SNormF32)
        contents = builder_.getFloatTy();
      if (resource.components > 1) contents = llvm::FixedVectorType::get(contents, resource.components);
    } else if (resource.size > 4) {
      contents = llvm::ArrayType::get(contents, llvm::divideCeil(resource.size, 4));
    }
    llvm::Type*& record = records_[resource.variable->type->withoutArrays()];
    if (!record)
      record = llvm::StructType::create({contents}, "class." + describe(resource.variable->type->withoutArrays()));
    return record;
  }

  llvm::GlobalVariable* symbol(const Resource& resource) {
    llvm::Type* type = typeOf(resource);
    if (resource.variable->type->isArray())
      type = llvm::ArrayType::get(type, resource.count == kUnbounded ? 0 : resource.count);
    return new llvm::GlobalVariable(module, type, true, llvm::GlobalValue::ExternalLinkage, nullptr,
                                    resource.variable->name);
  }

  Metadata* extraProperties(const Resource& resource) {
    using Tag = llvm::dxil::ExtPropTags;
    List list;
    if (resource.elementType != ElementType::Invalid) list.append({i32(Tag::ElementType), i32(resource.elementType)});
    if (resource.shape == ResourceShape::StructuredBuffer)
      list.append({i32(Tag::StructuredBufferStride), i32(resource.size)});
    if (resource.isFeedback()) list.append({i32(Tag::SamplerFeedbackKind), i32(resource.object().parameter)});
    if (resource.hasWideAtomics) list.append({i32(Tag::Atomic64Use), i32(1)});
    return nodeOrNull(list);
  }

  Metadata* describeBinding(const Resource& resource) {
    const llvm::StringRef name = annotations_                                    ? resource.name()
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
      default: return {};
    }
  }

  Metadata* properties(const Entry& entry, bool isLibrary) {
    const ir::EntryPoint& source = *entry.shader.entry;
    List list;
    if (entry.shader.flags.bits != 0) list.append({i32(kFlagsTag), value(builder_.getInt64(entry.shader.flags.bits))});
    if (isLibrary) list.append({i32(kShaderKindTag), i32(entry.shader.kind())});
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
  llvm::DenseMap<const ir::Type*, llvm::Type*> records_;
};

}  // namespace

void addMetadata(Program& program) { MetadataWriter(program, program.module, nullptr).run(); }

std::string writeReflection(Program& program) {
  llvm::Module module("", program.llvmContext);
  module.setTargetTriple(program.module.getTargetTriple());
  module.setDataLayout(program.module.getDataLayout());
  TypeAnnotations annotations(module);
  MetadataWriter(program, module, &annotations).run();
  annotations.finish();
  addCounters(program, module);
  return writeBitcode(module);
}

}  // namespace hlsl2x::dxil
