#include <gmock/gmock.h>

#include "tests/dxcompiler/client.h"
#include "tests/dxcompiler/shaders.h"

namespace hlsl2x::dxcompiler {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

TEST(Debug, ThePdbIsAnOutputThatCanBeReadBack) {
  const Ref<IDxcResult> result = compile(kLit, "lit.hlsl -T ps_6_0 -Zi -Fd lit.pdb");
  const std::string container = objectOf(*result), pdb = outputOf(*result, OutputKind::Pdb);
  EXPECT_EQ(nameOf(*result, OutputKind::Pdb), L"lit.pdb");
  EXPECT_THAT(partsOf(container), Not(Contains("ILDB")));
  EXPECT_THAT(disassemble(container), HasSubstr("; shader debug name: lit.pdb\n"));

  Ref<IDxcBlob> hash, inner;
  must(utils()->getPdbContents(blobOf(pdb).get(), hash.receive(), inner.receive()));
  EXPECT_EQ(contentsOf(*hash), outputOf(*result, OutputKind::Hash).substr(4));
  EXPECT_EQ(partsOf(contentsOf(*inner)), partsOf(pdb));
  EXPECT_THAT(describe(*reflectionOf(pdb)->bufferAt(0)), HasSubstr("lights at 64, 120 bytes"));
  EXPECT_THAT(disassemble(pdb), testing::AllOf(HasSubstr("!DILocation(line: 11,"), HasSubstr("name: \"shade\"")));
}

TEST(Debug, IsEmbeddedIfAskedOrIfTheMethodCannotReturnIt) {
  EXPECT_THAT(partsOf(objectOf(*compile(kLit, "-T ps_6_0 -Zi"))), Not(Contains("ILDB")));
  EXPECT_THAT(partsOf(objectOf(*compile(kLit, "-T ps_6_0 -Zi -Qembed_debug"))), Contains("ILDB"));

  const auto compiler = create<IDxcCompiler2>(kCompilerClass);
  const auto source = blobOf(kLit);
  const Flags flags("-Zi");
  Ref<IDxcOperationResult> result;
  must(compiler->compileBlob(source.get(), nullptr, L"main", L"ps_6_0", flags.data(), 1, nullptr, 0, nullptr,
                             result.receive()));
  EXPECT_THAT(partsOf(objectOf(*result)), Contains("ILDB"));

  wchar_t* name = nullptr;
  Ref<IDxcBlob> pdb;
  must(compiler->compileWithDebug(source.get(), nullptr, L"main", L"ps_6_0", flags.data(), 1, nullptr, 0, nullptr,
                                  result.receive(), &name, pdb.receive()));
  EXPECT_THAT(partsOf(objectOf(*result)), Not(Contains("ILDB")));
  EXPECT_THAT(partsOf(contentsOf(*pdb)), Contains("ILDB"));
  EXPECT_TRUE(std::wstring_view(name).ends_with(L".pdb"));
  platform::freeAsCaller(name);
}

}  // namespace
}  // namespace hlsl2x::dxcompiler
