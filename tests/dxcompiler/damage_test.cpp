// Whatever a blob holds, each reader gives a failure code or an answer that can be walked.
#include <random>

#include <gtest/gtest.h>

#include "tests/dxcompiler/client.h"
#include "tests/dxcompiler/shaders.h"

namespace hlsl2x::dxcompiler {
namespace {

/// Returns how many of the readers took it.
unsigned readInEveryWay(const std::string& bytes) {
  const Buffer buffer = bufferOf(bytes);
  const auto blob = blobOf(bytes);
  unsigned taken = 0;
  Ref<IUnknown> reflection;
  if (succeeded(utils()->createReflection(&buffer, IUnknown::kId, reflection.receiveUntyped()))) {
    ++taken;
    ShaderDescription described{};
    const auto shader = query<ID3D12ShaderReflection>(*reflection);
    if (shader) must(shader->describe(&described));
    for (uint32_t i = 0; i < described.buffers; ++i) EXPECT_NE(describe(*shader->bufferAt(i)), "");
  }
  Ref<IDxcBlobEncoding> listing;
  taken += succeeded(create<IDxcCompiler>(kCompilerClass)->disassembleBlob(blob.get(), listing.receive()));
  Ref<IDxcOperationResult> result;
  must(create<IDxcValidator>(kValidatorClass)->validate(blob.get(), kValidateOnlyRootSignature, result.receive()));
  const auto builder = create<IDxcContainerBuilder>(kContainerBuilderClass);
  if (succeeded(builder->load(blob.get()))) must(builder->serialise(result.receive()));
  return taken;
}

void damage(std::string& bytes, std::mt19937& random) {
  const size_t at = random() % bytes.size();
  switch (random() % 8) {
    case 0: bytes.resize(at + 1); break;
    case 1: bytes.replace(at / 4 * 4, 4, 4, '\xFF'); break;
    case 2: bytes[at % 256] = static_cast<char>(random()); break;
    default: bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
  }
}

void checkDamaged(const std::string& sound) {
  constexpr int kRounds = 200;
  std::mt19937 random(18);
  int refused = 0;
  const unsigned takers = readInEveryWay(sound);
  for (int round = 0; round < kRounds; ++round) {
    std::string bytes = sound;
    damage(bytes, random);
    refused += readInEveryWay(bytes) < takers;
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, kRounds);
}

TEST(Damage, ToAShader) {
  const std::string rootSignature =
      "#define RS \"CBV(b1, space = 2), SRV(t4), StaticSampler(s3), "
      "DescriptorTable(SRV(t0, space = 1, numDescriptors = unbounded))\"\n";
  const Ref<IDxcResult> result = compile(rootSignature + kLit, "-T ps_6_6 -rootsig-define RS");
  checkDamaged(objectOf(*result));
  checkDamaged(outputOf(*result, OutputKind::Reflection));
}

TEST(Damage, ToALibrary) { checkDamaged(objectOf(*compile(kRays, "-T lib_6_6"))); }

TEST(Damage, ToAPdb) { checkDamaged(outputOf(*compile(kLit, "-T ps_6_0 -Zi"), OutputKind::Pdb)); }

}  // namespace
}  // namespace hlsl2x::dxcompiler
