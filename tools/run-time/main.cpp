// Runs two builds of one compute shader on lavapipe, on the same made-up data, and compares their cost and results.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "machine.h"

namespace hlsl2x::runtime {
namespace {

struct Subject {
  const char* path = nullptr;
  Words module;
  std::string entry;
  VkPipeline pipeline = {};
  double creation = 0;
  double run = INFINITY;
  Words results;
};

Words readModule(const char* path) {
  Words words(std::filesystem::file_size(path) / 4);
  if (!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(words.data()), words.size() * 4))
    throw std::runtime_error(std::string("cannot read ") + path);
  return words;
}

/// Of the whole process, which other programs disturb less than they do the clock on the wall.
template <typename Work>
double cpuMilliseconds(Work work) {
  const std::clock_t start = std::clock();
  work();
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// The same words, or floats that rounding can explain.
bool agree(uint32_t left, uint32_t right) {
  const auto a = std::bit_cast<float>(left);
  const auto b = std::bit_cast<float>(right);
  const bool integers = std::fpclassify(a) == FP_SUBNORMAL || std::fpclassify(b) == FP_SUBNORMAL;
  return left == right || (std::isnan(a) && std::isnan(b)) ||
         (!integers && std::abs(a - b) <= 1e-3F * std::max(std::abs(a), 1.0F));
}

void compare(std::array<Subject, 2> subjects, uint32_t side, int rounds) {
  Interface interface;
  for (Subject& subject : subjects) subject.entry = interface.add(subject.module = readModule(subject.path));
  Machine machine(interface);
  machine.reset();
  const Words before = machine.results();

  // The first pipeline of a process also pays for starting LLVM, so each is made twice.
  for (int pass = 0; pass < (rounds > 1 ? 2 : 1); ++pass) {
    for (Subject& subject : subjects) {
      // Lavapipe generates the machine code at the first dispatch.
      subject.creation = cpuMilliseconds([&] {
        subject.pipeline = machine.createPipeline(subject.module, subject.entry);
        machine.dispatch(subject.pipeline, 1);
      });
    }
  }
  for (int round = 0; round < rounds; ++round) {
    for (Subject& subject : subjects) {
      machine.reset();
      subject.run = std::min(subject.run, cpuMilliseconds([&] { machine.dispatch(subject.pipeline, side); }));
      if (round == 0) subject.results = machine.results();
    }
  }

  for (const Subject& subject : subjects)
    std::printf("%8zu bytes %9.1f ms to create %9.2f ms to run  %s\n", subject.module.size() * 4, subject.creation,
                subject.run, subject.path);
  size_t written = 0, different = 0;
  for (size_t i = 0; i < before.size(); ++i) {
    written += subjects[0].results[i] != before[i] ? 1 : 0;
    different += agree(subjects[0].results[i], subjects[1].results[i]) ? 0 : 1;
  }
  std::printf("%zu words written, %zu differ\n", written, different);
}

}  // namespace
}  // namespace hlsl2x::runtime

int main(int count, char** arguments) {
  if (count < 3 || count > 5) {
    std::fputs("usage: run-time FIRST.spv SECOND.spv [GROUPS_A_SIDE [ROUNDS]]\n", stderr);
    return 2;
  }
  // One thread makes the order of groups, and so the results, repeatable. A cache would hide the cost of creation.
  setenv("LP_NUM_THREADS", "0", 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  try {
    hlsl2x::runtime::compare({{{.path = arguments[1]}, {.path = arguments[2]}}},
                             count > 3 ? std::stoul(arguments[3]) : 32,
                             count > 4 ? std::max(std::stoi(arguments[4]), 1) : 15);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "run-time: %s\n", error.what());
    return 1;
  }
}
