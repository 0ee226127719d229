// What a kernel that check-msl has built for the CPU asks of the program that runs it.
#pragma once

namespace metal_cpu {

constexpr unsigned kSimdWidth = 32;

struct Texture;
struct Sampler;

struct Exchange {
  unsigned own;     ///< The caller's lane.
  unsigned active;  ///< A bit for each lane that takes part.
  unsigned char values[kSimdWidth][16];
};

/// Four components of 32 bits, of the texture's kind.
struct Texel {
  unsigned bits[4];
};

/// The operands of a texture function; each reads those that it has.
struct Access {
  const Texture* texture;
  const Sampler* sampler;
  float position[3];
  unsigned texel[3];
  unsigned layer;
  float level;
  bool hasGradients;
  float gradients[2][3];
  float minLevel;
  bool compares;
  float reference;
  int offset[3];
  unsigned component;
};

/// The attributes that a kernel's parameters may have, besides those of resources.
struct Thread {
  unsigned thread_position_in_grid[3];
  unsigned thread_position_in_threadgroup[3];
  unsigned threadgroup_position_in_grid[3];
  unsigned thread_index_in_threadgroup;
  unsigned thread_index_in_simdgroup;
  unsigned threads_per_simdgroup;
};

struct Runtime {
  void* buffer[31];
  const Texture* texture[128];
  const Sampler* sampler[16];

  void (*barrier)();
  /// Called on entering each basic block, if the kernel has SIMD-group functions. `frame` is the caller's frame.
  void (*step)(void* frame);
  void (*exchange)(const void* value, unsigned size, Exchange& lanes, void* frame);
  /// Whether a weak compare-and-exchange fails this time for no reason, as it may.
  bool (*failsSpuriously)();

  Texel (*sample)(const Access&);
  Texel (*gather)(const Access&);
  Texel (*read)(const Access&);
  void (*write)(const Access&, Texel);
  /// 0 to 2 are the axes, 3 the layers and 4 the levels.
  unsigned (*extent)(const Texture*, unsigned which, unsigned level);
};

/// The type of the symbol `run_thread`.
using RunThread = void(const Runtime*, const Thread*);

}  // namespace metal_cpu
