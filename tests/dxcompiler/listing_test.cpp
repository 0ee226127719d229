#include <gmock/gmock.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/BinaryFormat/DXContainer.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include "tests/dxcompiler/client.h"
#include "tests/dxcompiler/shaders.h"
#include "tests/support/compile.h"
#include "tests/support/files.h"

namespace hlsl2x::dxcompiler {
namespace {

using testing::HasSubstr;

std::string printed(const llvm::Module& module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  module.print(out, nullptr);
  return text.substr(text.find("target datalayout"));
}

using Listing = testing::TestWithParam<std::string>;

TEST_P(Listing, MeansToLlvmWhatTheBitcodeMeans) {
  const std::string source = test::readFile(test::sourcePath("tests/dxil/" + GetParam()));
  const std::string flags = GetParam().starts_with("libraries/") ? "-T lib_6_9" : test::directive(source, "args");
  const std::string container = test::compileOrThrow(source, "--target dxil " + flags);
  const std::string bitcode = partOf(container, "DXIL").substr(sizeof(llvm::dxbc::ProgramHeader));
  llvm::LLVMContext first, second;
  llvm::SMDiagnostic error;
  const auto parsed = llvm::parseAssemblyString(disassemble(container), error, first);
  ASSERT_TRUE(parsed) << error.getMessage().str() << ": " << error.getLineContents().str();
  EXPECT_EQ(printed(*parsed), printed(*llvm::cantFail(llvm::parseBitcodeFile({bitcode, "shader"}, second))));
}

INSTANTIATE_TEST_SUITE_P(, Listing, testing::ValuesIn(test::listFiles(test::sourcePath("tests/dxil"), ".hlsl")),
                         [](const auto& shader) { return test::testName(shader.param); });

TEST(Disassemble, StartsWithTheTablesAndKeepsTypedPointers) {
  const std::string container = objectOf(*compile(kLit, "-T ps_6_0"));
  const std::string listing = disassemble(container);
  EXPECT_THAT(listing, HasSubstr("; TEXCOORD                 3   xy          1     NONE   float   x   \n"));
  EXPECT_THAT(
      listing,
      HasSubstr("; Frame                             cbuffer      NA          NA     CB0     cb1,space2     1\n"));
  EXPECT_THAT(listing, HasSubstr(";           column_major float2x3 rotation;           ; Offset:   80\n"));
  EXPECT_THAT(listing, HasSubstr("%dx.types.Handle = type { i8* }\n"));
  EXPECT_THAT(disassemble(partOf(container, "DXIL")),
              testing::EndsWith(listing.substr(listing.find("target datalayout"))));

  Ref<IDxcBlobEncoding> text;
  const auto compiler = create<IDxcCompiler>(kCompilerClass);
  must(compiler->disassembleBlob(blobOf(container).get(), text.receive()));
  EXPECT_EQ(contentsOf(*text), listing + '\0');
  EXPECT_EQ(compiler->disassembleBlob(blobOf("no program").get(), text.receive()), Outcome::BadContainer);
}

}  // namespace
}  // namespace hlsl2x::dxcompiler
