#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "hlsl2x/diagnostic.h"
#include "pipeline/byte_store.h"
#include "pipeline/output_files.h"
#include "support/file_cache.h"

namespace hlsl2x::pipeline {

/// Writes the outputs of one run, and never over a file that the run reads.
///
/// Any compile may include any file, so what a run reads is known only at its end. Until then, only new files are
/// written. Files that would replace others wait for `finish`.
class Delivery {
 public:
  /// What becomes of a file that already has the right bytes. Make wants a new date from a command that it ran.
  enum class Unchanged : bool { LeftAlone, Dated };

  struct Receipt {
    std::vector<std::string> written;
    std::optional<Diagnostic> error;
    bool systemRefused = false;  ///< The error is the system's, so the same write may succeed later.
  };
  using Notify = std::function<void(Receipt)>;

  /// `inputs` must be what all the run's compiles read through.
  explicit Delivery(FileCache& inputs) : inputs_(inputs) {}

  /// Takes files of which all or none are to be written. Any number of threads may call it.
  void add(size_t order, std::vector<OutputFile> files, Unchanged unchanged, Notify notify);
  /// Once every compile has ended: writes what waited, and then calls each `notify`, in `order`, on this thread.
  void finish(unsigned threads);

 private:
  struct Member {
    std::string path;
    std::optional<llvm::sys::fs::UniqueID> identity;
    std::optional<ByteStore::Kept> waiting;
  };
  struct Group {
    size_t order;
    std::vector<Member> members;
    Notify notify;
    Receipt receipt;
    bool waits = false;
  };

  std::optional<Diagnostic> findInput(const Group& group) const;
  void writeWaiting(Group& group);

  FileCache& inputs_;
  ByteStore store_;
  std::mutex mutex_;
  std::vector<Group> groups_;
  bool hasStream_ = false;
};

}  // namespace hlsl2x::pipeline
