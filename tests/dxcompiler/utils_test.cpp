#include <gmock/gmock.h>

#include "tests/dxcompiler/client.h"
#include "tests/support/files.h"

namespace hlsl2x::dxcompiler {
namespace {

TEST(Blobs, ACopyOfTextGainsANulAndAPinnedOneDoesNot) {
  const std::string text = "\xEF\xBB\xBFtext";
  const Ref<IDxcBlobUtf8> copy = query<IDxcBlobUtf8>(*blobOf(text, CodePage::Utf8));
  ASSERT_TRUE(copy);
  EXPECT_STREQ(copy->text(), "text");
  EXPECT_EQ(copy->size(), 5U);
  EXPECT_EQ(copy->length(), 4U);
  EXPECT_EQ(contentsOf(*blobOf(text)), text);

  Ref<IDxcBlobEncoding> pinned;
  must(create<IDxcLibrary>(kUtilsClass)->pinBlob(&text[3], 2, CodePage::Utf8, pinned.receive()));
  EXPECT_EQ(pinned->data(), &text[3]);
  EXPECT_FALSE(query<IDxcBlobUtf8>(*pinned));
  ComBool isKnown = false;
  CodePage page = CodePage::Unknown;
  must(pinned->getEncoding(&isKnown, &page));
  EXPECT_TRUE(isKnown && page == CodePage::Utf8);

  Ref<IDxcBlobWide> wide;
  must(utils()->getAsWide(pinned.get(), wide.receive()));
  EXPECT_STREQ(wide->text(), L"te");
  EXPECT_EQ(wide->length(), 2U);
}

TEST(Blobs, ASliceKeepsAnAdoptedBlobUntilItIsReleased) {
  struct Allocator final : Object<IMalloc> {
    void* HLSL2X_COM_CALL allocate(size_t) override { return nullptr; }
    void* HLSL2X_COM_CALL reallocate(void*, size_t) override { return nullptr; }
    void HLSL2X_COM_CALL deallocate(void* memory) override { freed = memory; }
    void* freed = nullptr;
  };
  const Ref<Allocator> allocator = make<Allocator>();
  const std::string bytes = "abcdef";
  Ref<IDxcBlobEncoding> whole;
  Ref<IDxcBlob> slice;
  must(utils()->adoptBlob(bytes.data(), allocator.get(), 6, CodePage::Unknown, whole.receive()));
  EXPECT_EQ(utils()->sliceBlob(whole.get(), 4, UINT32_MAX, slice.receive()), Outcome::BadArgument);
  must(utils()->sliceBlob(whole.get(), 2, 3, slice.receive()));
  whole = {};
  EXPECT_EQ(contentsOf(*slice), "cde");
  EXPECT_EQ(allocator->freed, nullptr);
  slice = {};
  EXPECT_EQ(allocator->freed, bytes.data());
}

TEST(Blobs, ComeFromFilesAndGoToStreams) {
  const test::TemporaryFolder folder;
  const Flags paths(folder.write("\xC3\xA9.bin", "abcdef") + " " + folder.path("absent"));
  Ref<IDxcBlobEncoding> blob;
  EXPECT_EQ(utils()->loadFile(paths.data()[1], nullptr, blob.receive()), Outcome::FileNotFound);
  must(create<IDxcLibrary>(kUtilsClass)->loadFile(paths.data()[0], nullptr, blob.receive()));

  Ref<IStream> stream;
  must(utils()->createStream(blob.get(), stream.receive()));
  StreamStatus status{};
  must(stream->getStatus(&status, 0));
  EXPECT_EQ(status.size, 6U);
  EXPECT_EQ(stream->seek(-7, SeekFrom::End, nullptr), Outcome::BadArgument);
  must(stream->seek(-2, SeekFrom::End, nullptr));
  char read[4] = {};
  ComULong count = 0;
  EXPECT_EQ(stream->read(read, 3, &count), Outcome::False);
  EXPECT_EQ(std::string(read, count), "ef");
}

TEST(Arguments, AreBuiltInDxcsOrder) {
  const Flags flags("-I /Engine /Eother -Zi");
  const Define define{L"A", L"b c"};
  Ref<IDxcCompilerArgs> arguments;
  must(utils()->buildArguments(L"a.hlsl", L"main", nullptr, flags.data(), flags.size(), &define, 1,
                               arguments.receive()));
  const char* more = "-O3";
  must(arguments->addUtf8(&more, 1));
  EXPECT_THAT(std::vector<std::wstring>(arguments->words(), arguments->words() + arguments->count()),
              testing::ElementsAre(L"a.hlsl", L"-E", L"main", L"-I", L"/Engine", L"-Zi", L"-D", L"A=b c", L"-O3"));
  EXPECT_EQ(create<IDxcCompilerArgs>(kArgumentsClass)->add(nullptr, 1), Outcome::BadArgument);
}

}  // namespace
}  // namespace hlsl2x::dxcompiler
