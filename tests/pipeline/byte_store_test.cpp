#include "pipeline/byte_store.h"

#include <vector>

#include <gtest/gtest.h>

namespace hlsl2x::test {
namespace {

TEST(ByteStore, GivesBackWhatWentPastItsMemory) {
  pipeline::ByteStore store(/*memoryBytes=*/4);
  const std::vector<std::string> texts = {"abc", std::string("\0\r\n\x1A", 4), "", std::string(100000, 'x'), "last"};
  std::vector<pipeline::ByteStore::Kept> kept;
  for (const std::string& text : texts) {
    kept.push_back(store.put(text));
    EXPECT_EQ(store.take(kept.front()), "abc");
    EXPECT_EQ(store.take(kept.back()), text);
  }
  EXPECT_TRUE(kept[3].bytes.empty());
  for (size_t index = texts.size(); index-- > 0;) EXPECT_EQ(store.take(kept[index]), texts[index]);
}

}  // namespace
}  // namespace hlsl2x::test
