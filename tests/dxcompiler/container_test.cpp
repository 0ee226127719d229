#include "target/dxil/container.h"

#include <gmock/gmock.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamWriter.h>

#include "tests/dxcompiler/client.h"

namespace hlsl2x::dxcompiler {
namespace {

using testing::HasSubstr;

constexpr const char* kTextured = "Texture2D t : register(t2);\nfloat4 main() : SV_Target { return t[uint2(0, 0)]; }";

std::string textured(const std::string& flags = "") { return objectOf(*compile(kTextured, "-T ps_6_0 " + flags)); }

std::string rootSignature(const std::string& text) {
  return objectOf(*compile("#define RS \"" + text + "\"", "-T rootsig_1_1 -E RS"));
}

Ref<IDxcContainerBuilder> builderOf(const std::string& container) {
  auto builder = create<IDxcContainerBuilder>(kContainerBuilderClass);
  must(builder->load(blobOf(container).get()));
  return builder;
}

Ref<IDxcOperationResult> serialise(IDxcContainerBuilder& builder) {
  Ref<IDxcOperationResult> result;
  must(builder.serialise(result.receive()));
  return result;
}

Ref<IDxcOperationResult> validate(const std::string& container, uint32_t flags = 0) {
  Ref<IDxcOperationResult> result;
  must(create<IDxcValidator>(kValidatorClass)->validate(blobOf(container).get(), flags, result.receive()));
  return result;
}

TEST(ContainerReflection, FindsPartsAndReflectsTheCode) {
  const std::string container = textured();
  const auto reflection = create<IDxcContainerReflection>(kContainerReflectionClass);
  uint32_t index = 0;
  EXPECT_EQ(reflection->getPartCount(&index), Outcome::NotLoaded);
  EXPECT_EQ(reflection->load(blobOf(container.substr(0, 100)).get()), Outcome::BadArgument);
  must(reflection->load(blobOf(container).get()));
  EXPECT_EQ(reflection->findPart(fourCc("RTS0"), &index), Outcome::NotFound);
  must(reflection->findPart(fourCc("DXIL"), &index));
  Ref<IDxcBlob> part;
  EXPECT_EQ(reflection->getPartContents(index + 1, part.receive()), Outcome::OutOfBounds);
  must(reflection->getPartContents(index, part.receive()));
  EXPECT_EQ(contentsOf(*part), partOf(container, "DXIL"));

  Ref<ID3D12ShaderReflection> shader;
  EXPECT_EQ(reflection->getPartReflection(0, ID3D12ShaderReflection::kId, shader.receiveUntyped()),
            Outcome::NotImplemented);
  EXPECT_EQ(reflection->getPartReflection(index, ID3D12LibraryReflection::kId, shader.receiveUntyped()),
            Outcome::NoInterface);
  must(reflection->getPartReflection(index, ID3D12ShaderReflection::kId, shader.receiveUntyped()));
  BindingDescription binding{};
  must(shader->getBindingNamed("t", &binding));
  EXPECT_EQ(binding.firstRegister, 2U);
}

TEST(ContainerBuilder, RemovesAPartAndSignsAgain) {
  const auto builder = builderOf(textured());
  EXPECT_EQ(builder->removePart(fourCc("DXIL")), Outcome::BadArgument);
  EXPECT_EQ(builder->removePart(fourCc("ILDB")), Outcome::MissingPart);
  EXPECT_EQ(builder->addPart(fourCc("STAT"), blobOf("four").get()), Outcome::DuplicatePart);
  must(builder->removePart(fourCc("STAT")));
  const std::string stripped = objectOf(*serialise(*builder));
  EXPECT_EQ(partsOf(stripped), partsOf(textured("-Qstrip_reflect")));
  EXPECT_EQ(objectOf(*validate(stripped)), stripped);
}

TEST(ContainerBuilder, KeepsPrivateDataLastAndWhole) {
  const auto builder = builderOf(textured());
  must(builder->addPart(fourCc("PRIV"), blobOf("odd").get()));
  must(builder->addPart(fourCc("RTS0"), blobOf(partOf(rootSignature("DescriptorTable(SRV(t2))"), "RTS0")).get()));
  const std::string container = objectOf(*serialise(*builder));
  EXPECT_EQ(partsOf(container).back(), "PRIV");
  EXPECT_EQ(partOf(container, "PRIV"), "odd");
  EXPECT_EQ(objectOf(*validate(container)), container);

  Includes files(
      [](const std::string& path) { return path == "p" ? "odd" : rootSignature("DescriptorTable(SRV(t2))"); });
  EXPECT_EQ(objectOf(*compile(kTextured, "-T ps_6_0 -setprivate p -setrootsignature r", &files)), container);
  EXPECT_THAT(errorsOf(*compile(kTextured, "-T ps_6_0 -setprivate p")), HasSubstr("does not give 'p'"));
}

TEST(ContainerBuilder, RefusesARootSignatureThatDoesNotFit) {
  for (const char* text :
       {"DescriptorTable(SRV(t3))", "SRV(t2)", "DescriptorTable(SRV(t2), visibility = SHADER_VISIBILITY_VERTEX)"}) {
    const auto builder = builderOf(textured());
    must(builder->addPart(fourCc("RTS0"), blobOf(partOf(rootSignature(text), "RTS0")).get()));
    const Ref<IDxcOperationResult> result = serialise(*builder);
    EXPECT_EQ(statusOf(*result), Outcome::BadRootSignature) << text;
    EXPECT_THAT(errorsOf(*result), HasSubstr("t2, space0"));
  }
}

TEST(Validator, AcceptsOnlyWhatWeSignedAndNobodyChanged) {
  const std::string sound = textured("-Vd");
  EXPECT_EQ(objectOf(*validate(sound, kValidateInPlace)), sound);
  EXPECT_EQ(statusOf(*validate(rootSignature("CBV(b0), StaticSampler(s0)"), kValidateOnlyRootSignature)), Outcome::Ok);

  std::string changed = sound;
  changed.at(sound.find("SV_Target")) = 'X';
  EXPECT_THAT(errorsOf(*validate(changed)), HasSubstr("has changed"));
  // The builder must not be a way to have it signed.
  EXPECT_EQ(statusOf(*validate(objectOf(*serialise(*builderOf(changed))))), Outcome::CannotVerify);
  EXPECT_EQ(statusOf(*validate("not a container")), Outcome::BadContainer);
}

TEST(Validator, RefusesAnotherCompilersContainerEvenIfItIsSigned) {
  llvm::SmallVector<char> bitcode;
  {
    llvm::BitstreamWriter writer(bitcode);
    writer.Emit(0xDEC04342, 32);
    writer.EnterSubblock(llvm::bitc::MODULE_BLOCK_ID, 3);
    writer.ExitBlock();
  }
  const llvm::dxbc::ProgramHeader header{
      0x60, 0, 0, 0, {{'D', 'X', 'I', 'L'}, 0, 1, 0, sizeof header.Bitcode, static_cast<uint32_t>(bitcode.size())}};
  const std::string program =
      std::string(reinterpret_cast<const char*>(&header), sizeof header) + std::string(bitcode.begin(), bitcode.end());
  const Ref<IDxcOperationResult> result = validate(dxil::writeContainer(dxil::Part{"DXIL", program}));
  EXPECT_EQ(statusOf(*result), Outcome::Unsupported);
  EXPECT_THAT(errorsOf(*result), HasSubstr("another compiler's"));
}

}  // namespace
}  // namespace hlsl2x::dxcompiler
