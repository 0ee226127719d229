// WebAssembly has two stacks. The one in memory holds variables whose address is taken, and is switched here. The
// engine's own holds the calls, and cannot be measured or changed: tools/web deals with its running out.
#include <cstdint>
#include <cstdlib>

#include <emscripten/stack.h>

#include "support/platform/stack_switch.h"

extern "C" void _emscripten_stack_restore(uintptr_t position);

bool hlsl2x::platform::switchStack(size_t bytes, llvm::function_ref<void()> routine) {
  constexpr size_t kStackAlignment = 16;
  void* stack = std::aligned_alloc(kStackAlignment, bytes);
  if (!stack) return false;
  const uintptr_t outer = emscripten_stack_get_current();
  _emscripten_stack_restore(reinterpret_cast<uintptr_t>(stack) + bytes);
  routine();
  _emscripten_stack_restore(outer);
  std::free(stack);
  return true;
}
