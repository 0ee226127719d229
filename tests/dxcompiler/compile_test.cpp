#include "tests/support/compile.h"

#include <cfenv>
#include <map>
#include <thread>

#include <gmock/gmock.h>

#include "tests/dxcompiler/client.h"
#include "tests/support/files.h"

namespace hlsl2x::dxcompiler {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kPlain = "float4 main() : SV_Target { return 1; }\n";
constexpr const char* kTinted = "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return TINT; }\n";

Includes::Find from(const std::map<std::string, std::string>& files) {
  return
      [&files](const std::string& path) { return files.contains(path) ? std::optional(files.at(path)) : std::nullopt; };
}

TEST(Library, ExportsOnlyWhatDxcDoesAndRefusesTheClassesThatItLacks) {
  EXPECT_EQ(exported("LLVMContextCreate"), nullptr);
  using Create = Outcome(HLSL2X_COM_CALL*)(IMalloc*, const Guid&, const Guid&, void**);
  Ref<IDxcCompiler> compiler;
  must(reinterpret_cast<Create>(exported("DxcCreateInstance2"))(nullptr, kCompilerClass, IDxcCompiler::kId,
                                                                compiler.receiveUntyped()));
  EXPECT_EQ(query<IUnknown>(*compiler).get(), query<IUnknown>(*query<IDxcVersionInfo3>(*compiler)).get());
  EXPECT_FALSE(query<IDxcUtils>(*compiler));

  void* object = &object;
  constexpr Guid kLinkerClass = guid("ef6a8087-b0ea-4d56-9e45-d07e1a8b7806");
  EXPECT_EQ(createInstance(kLinkerClass, IUnknown::kId, &object), Outcome::NoSuchClass);
  EXPECT_EQ(object, nullptr);
  EXPECT_EQ(createInstance(kCompilerClass, IUnknown::kId, nullptr), Outcome::NullPointer);
}

TEST(Library, TellsItsVersion) {
  for (const Guid& classId : {kCompilerClass, kValidatorClass}) {
    const auto info = create<IDxcVersionInfo2>(classId);
    uint32_t major = 0, minor = 0, count = 1;
    char* commit = nullptr;
    must(info->getVersion(&major, &minor));
    must(info->getCommit(&count, &commit));
    EXPECT_EQ(commit, "hlsl2x-" + std::string(version()));
    platform::freeAsCaller(commit);
    EXPECT_EQ(major, 1U);
    EXPECT_EQ(statusOf(*compile(kPlain, "-T ps_6_" + std::to_string(minor))), Outcome::Ok);
  }
}

TEST(Compile, GivesTheBytesThatTheCommandGives) {
  for (const std::string flags : {"-T ps_6_0", "-T ps_6_6 -Qstrip_reflect", "-T ps_6_0 -spirv"})
    EXPECT_EQ(objectOf(*compile(kPlain, flags)), test::compileOrThrow(kPlain, "dxc " + flags)) << flags;
}

TEST(Compile, GivesEachOutputWithItsName) {
  const std::string source = std::string("[RootSignature(\"RootFlags(0)\")] ") + kPlain;
  const Ref<IDxcResult> result =
      compile(source, "-T ps_6_0 -Fo \xC3\xA9.dxil -Fe e.txt -Fre r.bin -Frs s.bin -Fsh h.bin");
  const std::string object = objectOf(*result);
  std::vector<std::wstring> names;
  for (uint32_t i = 0; i < result->outputCount(); ++i) names.push_back(nameOf(*result, result->outputAt(i)));
  EXPECT_THAT(names, ElementsAre(L"\u00E9.dxil", L"e.txt", L"h.bin", L"r.bin", L"s.bin", L""));
  EXPECT_EQ(result->primaryOutput(), OutputKind::Object);
  EXPECT_EQ(outputOf(*result, OutputKind::Hash), partOf(object, "HASH"));
  EXPECT_EQ(partOf(outputOf(*result, OutputKind::RootSignature), "RTS0"), partOf(object, "RTS0"));

  Ref<IDxcBlob> blob;
  EXPECT_FALSE(result->hasOutput(OutputKind::Pdb));
  EXPECT_EQ(result->getOutput(OutputKind::Pdb, IDxcBlob::kId, blob.receiveUntyped(), nullptr), Outcome::BadArgument);
  must(result->getOutput(OutputKind::Errors, IDxcBlob::kId, blob.receiveUntyped(), nullptr));
  EXPECT_EQ(blob->size(), 0U);
}

TEST(Compile, ReportsErrorsInTheResult) {
  const Ref<IDxcResult> wrongShader = compile("float4 main() : SV_Target { return nothing; }", "-T ps_6_0");
  EXPECT_EQ(statusOf(*wrongShader), Outcome::Failed);
  EXPECT_THAT(errorsOf(*wrongShader), StartsWith("hlsl.hlsl:1:36: error:"));
  EXPECT_EQ(outputOf(*wrongShader, OutputKind::Object), "");
  EXPECT_FALSE(wrongShader->hasOutput(OutputKind::Hash));

  for (const std::string flag : {"-fcgl", "-nonsense", "--version", "-Fc listing.txt"}) {
    const Ref<IDxcResult> wrongFlag = compile(kPlain, "-T ps_6_0 " + flag);
    EXPECT_EQ(statusOf(*wrongFlag), Outcome::BadArgument) << flag;
    EXPECT_THAT(errorsOf(*wrongFlag), HasSubstr("error:"));
  }
}

TEST(Compile, TakesTheFlagsThatEnginesGive) {
  for (const std::string flags :
       {"/Zpr /Gis /Ges /O3 -opt-disable structurize-loop-exits-for-unroll -Vd -Qstrip_reflect -Qstrip_debug",
        "-pack-optimized -res-may-alias -all_resources_bound -no-legacy-cbuf-layout -flegacy-macro-expansion -denorm "
        "ftz",
        "-spirv -fspv-reflect -fspv-preserve-bindings -fspv-preserve-interface -fspv-flatten-resource-arrays "
        "-fvk-bind-resource-heap 0 1 -enable-payload-qualifiers"})
    EXPECT_NE(objectOf(*compile(kPlain, "-T ps_6_6 " + flags)), "") << flags;
}

TEST(Compile, ReadsEveryFormOfUnicode) {
  const std::u32string text = U"#error \u00E9\U0001F600\n";
  const auto encoded = [&](const auto& units, bool isBigEndian) {
    std::string bytes;
    for (const uint32_t unit : units)
      for (size_t i = 0, size = sizeof units[0]; i < size; ++i)
        bytes += static_cast<char>(unit >> 8 * (isBigEndian ? size - 1 - i : i));
    return bytes;
  };
  const std::u16string halves = u"#error \u00E9\U0001F600\n";
  const std::string utf8 = "#error \xC3\xA9\xF0\x9F\x98\x80\n";
  const std::pair<std::string, CodePage> sources[] = {{utf8 + '\0', CodePage::Utf8},
                                                      {"\xEF\xBB\xBF" + utf8, CodePage::Unknown},
                                                      {encoded(halves + u'\0', false), CodePage::Utf16},
                                                      {encoded(halves, true), CodePage::Utf16BigEndian},
                                                      {encoded(u'\uFEFF' + halves, false), CodePage::Unknown},
                                                      {encoded(u'\uFEFF' + halves, true), CodePage::Utf8},
                                                      {encoded(text, false), CodePage::Utf32},
                                                      {encoded(text, true), CodePage::Utf32BigEndian},
                                                      {encoded(U'\uFEFF' + text, false), CodePage::Unknown}};
  const std::string expected = errorsOf(*compile(utf8, "-T ps_6_0"));
  EXPECT_THAT(expected, HasSubstr(utf8));
  for (const auto& [bytes, page] : sources)
    EXPECT_EQ(errorsOf(*compileBuffer(bufferOf(bytes, page), "-T ps_6_0")), expected);
  EXPECT_EQ(statusOf(*compileBuffer(bufferOf("odd", CodePage::Utf16), "-T ps_6_0")), Outcome::BadEncoding);

  const Ref<IDxcResult> wide = compile(utf8, "-T ps_6_0 -encoding wide");
  Ref<IDxcBlobWide> errors;
  must(wide->getOutput(OutputKind::Errors, IDxcBlobWide::kId, errors.receiveUntyped(), nullptr));
  EXPECT_NE(std::wstring(errors->text()).find(L"\u00E9\U0001F600"), std::wstring::npos);
}

TEST(Compile, IsNotChangedByTheCallersRounding) {
  const std::string source = "float4 main(float x : X) : SV_Target { return x * (1.0f / 3.0f) + sqrt(2.0f) + 0.1; }";
  const std::string usual = objectOf(*compile(source, "-T ps_6_0"));
  std::fesetround(FE_TOWARDZERO);
  const std::string rounded = objectOf(*compile(source, "-T ps_6_0"));
  EXPECT_EQ(std::fegetround(), FE_TOWARDZERO);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(rounded, usual);
}

TEST(Compile, ListsDependencies) {
  const std::map<std::string, std::string> files = {{"./tint.hlsli", "#define TINT 1"}};
  Includes includes(from(files));
  const Ref<IDxcResult> result = compile(kTinted, "a.hlsl -T ps_6_0 -M -Fo a.dxil", &includes);
  EXPECT_THAT(outputOf(*result, OutputKind::Text),
              testing::AllOf(StartsWith("a.dxil:"), HasSubstr("a.hlsl"), HasSubstr("tint.hlsli")));
  EXPECT_THAT(outputOf(*compile(kTinted, "-T ps_6_0 -H", &includes), OutputKind::Remarks), HasSubstr("tint.hlsli"));
}

TEST(IncludeHandler, GetsDxcsSpellingsOnTheCallersThread) {
  const std::map<std::string, std::string> files = {
      {"./shaders/../shared/a.h", "#pragma once\n#include \"b.h\"\nstatic int a;"},
      {"./shared/a.h", "#pragma once\n#include \"b.h\"\nstatic int a;"},
      {"./more/b.h", "#define TINT 1"}};
  const std::thread::id caller = std::this_thread::get_id();
  Includes includes([&](const std::string& path) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    return from(files)(path);
  });
  objectOf(*compile("#include \"..\\shared\\a.h\"\n#include <a.h>\nfloat4 main() : SV_Target { return TINT; }",
                    "shaders/main.hlsl -T ps_6_0 -I more -I shared", &includes));
  EXPECT_THAT(includes.asked, ElementsAre("./shaders/../shared/a.h", "./shaders/../shared/b.h", "./shaders/b.h",
                                          "./more/b.h", "./more/a.h", "./shared/a.h"));
}

TEST(IncludeHandler, EditsAreSeen) {
  std::map<std::string, std::string> files;
  Includes includes(from(files));
  for (const std::string tint : {"1", "2", "2", "1"}) {
    files["./tint.hlsli"] = "#define TINT " + tint;
    EXPECT_EQ(objectOf(*compile(kTinted, "-T ps_6_0", &includes)),
              objectOf(*compile("float4 main() : SV_Target { return " + tint + "; }", "-T ps_6_0")));
  }
  files.clear();
  EXPECT_EQ(statusOf(*compile(kTinted, "-T ps_6_0", &includes)), Outcome::Failed);
}

TEST(IncludeHandler, TheDefaultOneReadsTheDiskAndNoneReadsNothing) {
  const test::TemporaryFolder folder;
  folder.write("Tint.hlsli", "#define TINT 1");
  Ref<IDxcIncludeHandler> disk;
  must(utils()->createIncludeHandler(disk.receive()));
  Includes wrapper([&](const std::string& path) -> std::optional<std::string> {
    Ref<IDxcBlob> blob;
    return succeeded(disk->loadSource(Flags(path).data()[0], blob.receive())) ? std::optional(contentsOf(*blob))
                                                                              : std::nullopt;
  });
  const std::string flags = "-T ps_6_0 -I " + folder.path();
  EXPECT_EQ(objectOf(*compile(kTinted, flags, disk.get())), objectOf(*compile(kTinted, flags, &wrapper)));
  EXPECT_EQ(statusOf(*compile(kTinted, flags)), Outcome::Failed);
}

TEST(IncludeHandler, ItsFailuresEndOnlyTheCompile) {
  Includes malformed([](const std::string&) { return "\xFF\xFEx"; });
  EXPECT_THAT(errorsOf(*compile(kTinted, "-T ps_6_0", &malformed)), HasSubstr("cannot include 'tint.hlsli'"));

  Includes throwing([](const std::string&) -> std::optional<std::string> { throw 1; });
  EXPECT_THROW(compile(kTinted, "-T ps_6_0", &throwing), std::runtime_error);
}

TEST(Compile, OneObjectServesManyThreads) {
  const auto compiler = create<IDxcCompiler3>(kCompilerClass);
  const auto run = [&](size_t tint) {
    Includes includes([&](const std::string&) { return "#define TINT " + std::to_string(tint); });
    const Buffer source = bufferOf(kTinted);
    const Flags flags(tint % 2 == 0 ? "-T ps_6_0" : "-T ps_6_0 -spirv");
    Ref<IDxcResult> result;
    must(compiler->compile(&source, flags.data(), flags.size(), &includes, IDxcResult::kId, result.receiveUntyped()));
    return objectOf(*result);
  };
  std::vector<std::string> objects(8);
  std::vector<std::thread> threads;
  for (size_t i = 0; i < objects.size(); ++i) threads.emplace_back([&, i] { objects[i] = run(i); });
  for (std::thread& thread : threads) thread.join();
  for (size_t i = 0; i < objects.size(); ++i) EXPECT_EQ(objects[i], run(i));
}

TEST(OlderCompiler, TakesItsEntryPointProfileAndDefinesOverTheFlags) {
  const auto compiler = create<IDxcCompiler>(kCompilerClass);
  const auto source = blobOf("float4 main() : SV_Target { return A * B; }", CodePage::Utf8);
  const Flags flags("-E other -Tvs_6_0 -O3");
  const Define defines[] = {{L"A", nullptr}, {L"B", L"1"}};
  Ref<IDxcOperationResult> result;
  must(compiler->compileBlob(source.get(), L"a.hlsl", L"main", L"ps_6_0", flags.data(), flags.size(), defines, 2,
                             nullptr, result.receive()));
  EXPECT_EQ(objectOf(*result), objectOf(*compile(kPlain, "-T ps_6_0")));
  EXPECT_TRUE(query<IDxcResult>(*result));

  must(compiler->preprocess(source.get(), nullptr, nullptr, 0, defines, 2, nullptr, result.receive()));
  EXPECT_THAT(outputOf(*query<IDxcResult>(*result), OutputKind::Hlsl), HasSubstr("return 1 * 1;"));
  EXPECT_EQ(compiler->preprocess(nullptr, nullptr, nullptr, 0, nullptr, 0, nullptr, result.receive()),
            Outcome::BadArgument);
}

}  // namespace
}  // namespace hlsl2x::dxcompiler
