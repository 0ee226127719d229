// Each thread is a coroutine. In a SIMD group, those that are least far through the kernel run first, and they stop at
// every basic block; so threads that have diverged meet again where their paths join, as on a GPU.
#include "tests/execution/metal_threads.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include <ucontext.h>
#ifdef __SSE__
#include <pmmintrin.h>
#endif

namespace hlsl2x::execution {
namespace {

using metal_cpu::kSimdWidth;

constexpr size_t kStackSize = size_t{256} * 1024;

struct Lane {
  enum class State : uint8_t { Runnable, Exchanging, AtBarrier, Done };

  metal_cpu::Thread ids = {};
  const metal_cpu::Runtime* runtime = nullptr;
  ucontext_t context = {};
  std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(kStackSize);
  State state = State::Runnable;
  const void* firstFrame = nullptr;
  /// The return addresses, outermost first. The kernel is built without optimisation, so they grow as the source does.
  std::vector<uintptr_t> position;
  std::array<unsigned char, 16> offered = {};
  metal_cpu::Exchange* exchange = nullptr;
  bool failedLastExchange = false;
};

class Threadgroup {
 public:
  Threadgroup(metal_cpu::RunThread* kernel, std::span<metal_cpu::Runtime* const> runtimes, std::array<uint32_t, 3> size)
      : kernel_(kernel), size_(size), lanes_(size_t{size[0]} * size[1] * size[2]) {
    running = this;
    for (metal_cpu::Runtime* runtime : runtimes) addFunctions(*runtime);
    for (size_t index = 0; index < lanes_.size(); ++index) lanes_[index].runtime = runtimes[index % runtimes.size()];
  }

  static unsigned runningLane() { return running->lane_->ids.thread_index_in_simdgroup; }

  static void addFunctions(metal_cpu::Runtime& runtime) {
    runtime.barrier = [] { running->pause(Lane::State::AtBarrier, nullptr); };
    runtime.step = [](void* frame) { running->pause(Lane::State::Runnable, frame); };
    runtime.exchange = [](const void* value, unsigned bytes, metal_cpu::Exchange& exchange, void* frame) {
      std::memcpy(running->lane_->offered.data(), value, bytes);
      running->lane_->exchange = &exchange;
      running->pause(Lane::State::Exchanging, frame);
    };
    runtime.failsSpuriously = [] { return running->lane_->failedLastExchange ^= true; };
  }

  void run(std::array<uint32_t, 3> group) {
    for (uint32_t index = 0; index < lanes_.size(); ++index) start(lanes_[index], index, group);
    for (bool waiting = true; waiting;) {
      for (bool advanced = true; advanced;) {
        advanced = false;
        for (size_t first = 0; first < lanes_.size(); first += kSimdWidth)
          advanced |= advance(std::span(lanes_).subspan(first, std::min<size_t>(kSimdWidth, lanes_.size() - first)));
      }
      waiting = false;
      for (Lane& lane : lanes_) {
        if (lane.state != Lane::State::AtBarrier) continue;
        lane.state = Lane::State::Runnable;
        waiting = true;
      }
    }
  }

 private:
  /// Neither a coroutine's start nor the runtime's functions take a pointer of ours.
  static inline thread_local Threadgroup* running = nullptr;

  static void runLane() {
    Lane& lane = *running->lane_;
    lane.firstFrame = __builtin_frame_address(0);
#ifdef __SSE__
    // A GPU takes denormal floats for zero. The setting belongs to the coroutine.
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    running->kernel_(lane.runtime, &lane.ids);
    lane.state = Lane::State::Done;
  }

  void start(Lane& lane, uint32_t index, std::array<uint32_t, 3> group) {
    const std::array<uint32_t, 3> position = {index % size_[0], index / size_[0] % size_[1],
                                              index / size_[0] / size_[1]};
    for (unsigned axis = 0; axis < 3; ++axis) {
      lane.ids.thread_position_in_threadgroup[axis] = position[axis];
      lane.ids.threadgroup_position_in_grid[axis] = group[axis];
      lane.ids.thread_position_in_grid[axis] = group[axis] * size_[axis] + position[axis];
    }
    lane.ids.thread_index_in_threadgroup = index;
    lane.ids.thread_index_in_simdgroup = index % kSimdWidth;
    lane.ids.threads_per_simdgroup = kSimdWidth;
    lane.state = Lane::State::Runnable;
    lane.position.clear();
    getcontext(&lane.context);
    lane.context.uc_stack.ss_sp = lane.stack.get();
    lane.context.uc_stack.ss_size = kStackSize;
    lane.context.uc_link = &scheduler_;
    makecontext(&lane.context, runLane, 0);
  }

  void pause(Lane::State state, void* frame) {
    Lane& lane = *lane_;
    lane.state = state;
    lane.position.clear();
    // A frame starts with the caller's frame and the address to return to.
    for (auto* link = static_cast<void**>(frame); link != nullptr && link != lane.firstFrame;
         link = static_cast<void**>(link[0]))
      lane.position.push_back(reinterpret_cast<uintptr_t>(link[1]));
    std::ranges::reverse(lane.position);
    swapcontext(&lane.context, &scheduler_);
  }

  /// Runs the lanes that are furthest behind until each pauses again. False if none can run.
  bool advance(std::span<Lane> simdGroup) {
    std::vector<Lane*> active;
    for (Lane& lane : simdGroup) {
      if (lane.state == Lane::State::AtBarrier || lane.state == Lane::State::Done) continue;
      if (!active.empty() && lane.position < active.front()->position) active.clear();
      if (active.empty() || lane.position == active.front()->position) active.push_back(&lane);
    }
    if (!active.empty() && active.front()->state == Lane::State::Exchanging) share(active);
    for (Lane* lane : active) {
      lane_ = lane;
      swapcontext(&scheduler_, &lane->context);
    }
    return !active.empty();
  }

  static void share(std::span<Lane* const> active) {
    metal_cpu::Exchange all = {};
    for (const Lane* lane : active) {
      all.active |= 1U << lane->ids.thread_index_in_simdgroup;
      std::ranges::copy(lane->offered, all.values[lane->ids.thread_index_in_simdgroup]);
    }
    for (const Lane* lane : active) {
      all.own = lane->ids.thread_index_in_simdgroup;
      *lane->exchange = all;
    }
  }

  metal_cpu::RunThread* kernel_;
  std::array<uint32_t, 3> size_;
  std::vector<Lane> lanes_;
  Lane* lane_ = nullptr;
  ucontext_t scheduler_ = {};
};

}  // namespace

void dispatchOnCpu(metal_cpu::RunThread* kernel, metal_cpu::Runtime& runtime, std::array<uint32_t, 3> groups,
                   std::array<uint32_t, 3> groupSize) {
  Threadgroup threadgroup(kernel, std::array{&runtime}, groupSize);
  for (uint32_t z = 0; z < groups[2]; ++z)
    for (uint32_t y = 0; y < groups[1]; ++y)
      for (uint32_t x = 0; x < groups[0]; ++x) threadgroup.run({x, y, z});
}

void runLanes(metal_cpu::RunThread* function, std::span<metal_cpu::Runtime* const> runtimes) {
  Threadgroup(function, runtimes, {static_cast<uint32_t>(runtimes.size()), 1, 1}).run({0, 0, 0});
}

unsigned runningLane() { return Threadgroup::runningLane(); }

}  // namespace hlsl2x::execution
