#pragma once

#include <memory>

#include "hlsl2x/compiler.h"
#include "support/file_cache.h"

namespace hlsl2x {
class SourceManager;
}

namespace hlsl2x::ir {
class Module;
}

namespace hlsl2x::driver {

struct FrontEnd;

/// A run of compiles on one worker (see workers.h). Each reuses the front end of the one before, if it can.
class Session {
 public:
  explicit Session(FileCache& files);
  ~Session();

  Result compile(const Request& request);

  /// Those of the last compile.
  const SourceManager& sources() const;

 private:
  class Compilation;

  FileCache& files_;
  std::unique_ptr<FrontEnd> front_;
  /// Freed by the next compile rather than by its own, so that a program may exit without freeing it at all.
  std::unique_ptr<ir::Module> lowered_;
};

/// Whether two requests could share a front end, as far as can be told before their source is read.
bool mayShareFrontEnd(const Request& first, const Request& second);

}  // namespace hlsl2x::driver
