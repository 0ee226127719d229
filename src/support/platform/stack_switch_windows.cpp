#include "support/platform/stack_switch.h"
#include "support/platform/win32.h"

namespace hlsl2x::platform {

bool switchStack(size_t bytes, llvm::function_ref<void()> routine) {
  struct Switch {
    llvm::function_ref<void()> routine;
    void* caller;
  };
  // An engine's job system may have made this thread a fiber already.
  const bool wasFiber = IsThreadAFiber() != 0;
  Switch state{routine, wasFiber ? GetCurrentFiber() : ConvertThreadToFiberEx(nullptr, FIBER_FLAG_FLOAT_SWITCH)};
  if (!state.caller) return false;
  const auto start = [](void* argument) {
    const auto& started = *static_cast<const Switch*>(argument);
    started.routine();
    SwitchToFiber(started.caller);
  };
  void* fiber = CreateFiberEx(0, bytes, FIBER_FLAG_FLOAT_SWITCH, start, &state);
  if (fiber) {
    SwitchToFiber(fiber);
    DeleteFiber(fiber);
  }
  if (!wasFiber) ConvertFiberToThread();
  return fiber != nullptr;
}

}  // namespace hlsl2x::platform
