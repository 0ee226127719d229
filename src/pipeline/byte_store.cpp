#include "pipeline/byte_store.h"

#include "support/platform/files.h"

namespace hlsl2x::pipeline {

ByteStore::Kept ByteStore::put(std::string bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes.size() <= memoryLeft_)
    memoryLeft_ -= bytes.size();
  else if (const std::optional<std::fpos_t> position = append(bytes))
    return {.position = position, .size = bytes.size()};
  bytes.shrink_to_fit();
  return {.bytes = std::move(bytes)};
}

std::optional<std::fpos_t> ByteStore::append(const std::string& bytes) {
  if (!file_) {
    file_.reset(platform::openScratchFile());
    if (!file_) return std::nullopt;
    // So that a write that fails says so at once.
    std::setvbuf(file_.get(), nullptr, _IONBF, 0);
  }
  std::fpos_t position{};
  if (std::fseek(file_.get(), 0, SEEK_END) != 0 || std::fgetpos(file_.get(), &position) != 0 ||
      std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size())
    return std::nullopt;
  return position;
}

std::optional<std::string> ByteStore::take(Kept kept) {
  if (!kept.position) return std::move(kept.bytes);
  std::string bytes(kept.size, '\0');
  const std::scoped_lock lock(mutex_);
  if (std::fsetpos(file_.get(), &*kept.position) != 0 ||
      std::fread(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size())
    return std::nullopt;
  return bytes;
}

}  // namespace hlsl2x::pipeline
