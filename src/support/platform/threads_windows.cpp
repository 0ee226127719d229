#ifndef HLSL2X_NO_THREADS
#include <cerrno>
#include <vector>

#include <process.h>

#include "support/platform/stack_switch.h"
#include "support/platform/win32.h"

namespace hlsl2x::platform {

std::error_code startAndJoin(size_t count, ThreadStart start) {
  const auto run = [](void* argument) -> unsigned {
    static_cast<const ThreadStart*>(argument)->run();
    return 0;
  };
  std::vector<HANDLE> threads;
  threads.reserve(count);
  while (threads.size() < count) {
    const uintptr_t thread = _beginthreadex(nullptr, static_cast<unsigned>(start.stackBytes), run, &start,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
    if (thread == 0) break;
    threads.push_back(reinterpret_cast<HANDLE>(thread));
  }
  const int error = threads.empty() && count != 0 ? errno : 0;
  for (const HANDLE thread : threads) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
  }
  return {error, std::generic_category()};
}

}  // namespace hlsl2x::platform
#endif
