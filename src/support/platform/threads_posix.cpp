#ifndef HLSL2X_NO_THREADS
#include <vector>

#include <pthread.h>

#include "support/platform/stack_switch.h"

namespace hlsl2x::platform {

std::error_code startAndJoin(size_t count, ThreadStart start) {
  const auto run = [](void* argument) -> void* {
    static_cast<const ThreadStart*>(argument)->run();
    return nullptr;
  };
  std::vector<pthread_t> threads;
  threads.reserve(count);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int error = pthread_attr_setstacksize(&attributes, start.stackBytes);
  while (error == 0 && threads.size() < count) {
    pthread_t thread{};
    error = pthread_create(&thread, &attributes, run, &start);
    if (error == 0) threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  return {threads.empty() ? error : 0, std::generic_category()};
}

}  // namespace hlsl2x::platform
#endif
