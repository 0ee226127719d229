#pragma once

#include <memory>
#include <span>
#include <vector>

#include "hlsl2x/compiler.h"
#include "support/file_cache.h"

namespace hlsl2x::driver {

class Compilation;
struct FrontEnd;
struct SharedWork;

/// A run of compiles on one worker (see workers.h). Each reuses the front end of the one before, if it can.
class Session {
 public:
  /// `shared` may be null, which is quicker for a single compile.
  Session(FileCache& files, SharedWork* shared);
  ~Session();

  Result compile(const Request& request);
  /// See Compiler::link.
  std::vector<Result> link(std::span<const Request> stages);

  /// That of the last compile, or of a stage of the last program.
  const FrontEnd& front(size_t stage = 0) const { return *fronts_[stage]; }

 private:
  FileCache& files_;
  SharedWork* shared_;
  std::vector<std::shared_ptr<FrontEnd>> fronts_;
  /// Freed by the next compile rather than by its own, so that a program may exit without freeing it at all.
  std::unique_ptr<Compilation> last_;
};

/// Whether two requests could share a front end, as far as can be told before their source is read.
bool mayShareFrontEnd(const Request& first, const Request& second);

}  // namespace hlsl2x::driver
