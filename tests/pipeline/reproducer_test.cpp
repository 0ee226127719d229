#include "pipeline/reproducer.h"

#include <gmock/gmock.h>

namespace hlsl2x::test {
namespace {

TEST(Reproducers, KeepTheFirstShaderThatHasAnInternalError) {
  FileCache files;
  driver::Session session(files);
  pipeline::Reproducers reproducers;
  std::string written;
  for (const auto& [text, status] : {std::pair("fine", Status::Success), std::pair("wrong", Status::ShaderError),
                                     std::pair("faulty", Status::InternalError), std::pair("later", Status::Success)}) {
    const Job job{.request = {.path = "a.hlsl", .text = text}, .files = {.reproducer = "one.hlsl"}};
    reproducers.prepare(session, files, job, [&](std::string bytes) { written = std::move(bytes); });
    reproducers.finish(job, status);
  }
  EXPECT_THAT(written, testing::EndsWith("\nfaulty\n"));
}

}  // namespace
}  // namespace hlsl2x::test
