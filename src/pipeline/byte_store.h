#pragma once

#include <cstdio>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace hlsl2x::pipeline {

/// Keeps bytes for later: in memory up to a bound, and past it in a nameless temporary file, which even a process that
/// is killed does not leave behind. Any number of threads may use it.
class ByteStore {
 public:
  struct Kept {
    std::string bytes;
    std::optional<std::fpos_t> position;  ///< In the file, if the bytes are there.
    size_t size = 0;
  };

  explicit ByteStore(size_t memoryBytes = size_t{16} << 20) : memoryLeft_(memoryBytes) {}

  /// If the file cannot be made or is full, they stay in memory.
  Kept put(std::string bytes);
  /// Nothing if the file cannot be read back.
  std::optional<std::string> take(Kept kept);

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::optional<std::fpos_t> append(const std::string& bytes);

  std::mutex mutex_;
  size_t memoryLeft_;
  std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace hlsl2x::pipeline
