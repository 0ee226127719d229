#include "support/platform/process.h"

#include <cstdlib>

#include <llvm/Support/ErrorHandling.h>

namespace hlsl2x::platform {

void catchLlvmOutOfMemory(const char* report, int status) {
  static struct Ending {
    const char* report;
    int status;
  } ending;
  ending = {report, status};
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) {
    std::fputs(ending.report, stderr);
    std::fflush(stderr);
    std::_Exit(ending.status);
  });
}

}  // namespace hlsl2x::platform
