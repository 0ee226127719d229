#include "pipeline/reproducer.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

TEST(Reproducers, KeepTheFirstShaderThatHasAnInternalError) {
  FileCache files;
  driver::Session session(files, nullptr);
  pipeline::Reproducers reproducers(files);
  const TemporaryFolder folder;
  for (const auto& [text, status] : {std::pair("fine", Status::Success), std::pair("wrong", Status::ShaderError),
                                     std::pair("faulty", Status::InternalError), std::pair("later", Status::Success)}) {
    const Job job{.request = {.path = "a.hlsl", .text = text}, .files = {.reproducer = folder.path("one.hlsl")}};
    reproducers.prepare(session, job, 0);
    reproducers.finish(job, status);
  }
  EXPECT_THAT(folder.read("one.hlsl"), testing::EndsWith("\nfaulty\n"));
}

}  // namespace
}  // namespace hlsl2x::test
