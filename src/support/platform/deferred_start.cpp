#include "support/platform/deferred_start.h"

#ifdef __ELF__
using Initialiser = void (*)();
// They are null without the linker script.
extern "C" [[gnu::weak]] const Initialiser hlsl2xCommandLineStart[], hlsl2xLlvmStart[], hlsl2xKhronosStart[],
    hlsl2xDeferredEnd[];

namespace hlsl2x {
namespace {

bool runAll(const Initialiser* first, const Initialiser* end) {
  for (; first != end; ++first) (*first)();
  return true;
}

}  // namespace

void startCommandLineParser() {
  [[maybe_unused]] static const bool started = runAll(hlsl2xCommandLineStart, hlsl2xLlvmStart);
}

void startLlvm() { [[maybe_unused]] static const bool started = runAll(hlsl2xLlvmStart, hlsl2xKhronosStart); }

void startKhronosLibraries() {
  [[maybe_unused]] static const bool started = runAll(hlsl2xKhronosStart, hlsl2xDeferredEnd);
}

}  // namespace hlsl2x
#else
void hlsl2x::startCommandLineParser() {}
void hlsl2x::startLlvm() {}
void hlsl2x::startKhronosLibraries() {}
#endif
