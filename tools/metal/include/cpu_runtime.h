// What a function that check-msl has built for the CPU asks of the program that runs it.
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
  float level;  ///< With gradients, the bias.
  bool hasGradients;
  float gradients[2][3];
  float minLevel;
  bool compares;
  float reference;
  int offset[3];
  unsigned component;
};

/// An input or output of a vertex or fragment function. A double holds each of their scalar types exactly.
struct Numbers {
  double values[4];
};

struct Varying {
  const char* attribute;  ///< As written, such as "position" or "user(TEXCOORD0)".
  const char* type;
  bool flat, noPerspective;
  float offset[2];  ///< Where to interpolate, from the pixel's centre.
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

  // Null for a kernel.
  Numbers (*input)(const Varying&);
  void (*output)(const Varying&, Numbers);
  /// Only drops the fragment's outputs. As on Apple's GPUs, its writes go on, and it does not count as a helper.
  void (*discard)();
  bool (*isHelper)();
  bool hasDerivatives;

  Texel (*sample)(const Access&);
  Texel (*gather)(const Access&);
  float (*level)(const Access&);  ///< Before it is clamped.
  Texel (*read)(const Access&);
  void (*write)(const Access&, Texel);
  /// 0 to 2 are the axes, 3 the layers and 4 the levels.
  unsigned (*extent)(const Texture*, unsigned which, unsigned level);
};

/// The type of the symbol `run_thread`.
using RunThread = void(const Runtime*, const Thread*);

}  // namespace metal_cpu
