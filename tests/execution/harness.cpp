#include "tests/execution/harness.h"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <map>
#include <numeric>
#include <stdexcept>

#include <gtest/gtest.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "link/coordinates.h"
#include "tests/support/compile.h"
#include "tests/support/tools.h"

namespace hlsl2x::execution {
namespace {

struct RegisteredDevice {
  std::function<std::unique_ptr<Device>()> make;
  /// Never destroyed: drivers do not survive being shut down after their libraries' own exit handlers.
  Device* device = nullptr;
};

std::map<std::string, RegisteredDevice>& registry() {
  static auto* devices = new std::map<std::string, RegisteredDevice>;
  return *devices;
}

float asFloat(uint64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }

bool matches(const Value& wanted, uint64_t bits) {
  constexpr float kTolerance = 1e-3f;
  if (wanted.kind == Value::Kind::NearFloat)
    return std::fabs(asFloat(bits) - asFloat(wanted.bits)) <=
           kTolerance * std::max(1.0f, std::fabs(asFloat(wanted.bits)));
  return wanted.kind == Value::Kind::Ignored || bits == wanted.bits;
}

std::string show(const Value& like, uint64_t bits) {
  const std::string hex = "0x" + llvm::utohexstr(bits);
  if (like.kind == Value::Kind::Integer)
    return std::to_string(llvm::SignExtend64(bits, like.size * 8)) + " (" + hex + ")";
  if (like.size == 2) return hex;
  return testing::PrintToString(like.size == 8 ? std::bit_cast<double>(bits) : asFloat(bits)) + " (" + hex + ")";
}

std::string differences(const Expectation& expectation, const Bytes& bytes) {
  constexpr unsigned kMaxShown = 12;
  std::string text;
  size_t offset = 0;
  unsigned shown = 0;
  for (auto [index, wanted] : llvm::enumerate(expectation.values)) {
    if (offset + wanted.size > bytes.size())
      return text + expectation.name + " is shorter than what is expected of it\n";
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes[offset], wanted.size);
    if (!matches(wanted, bits) && ++shown <= kMaxShown)
      text += expectation.name + ", value " + std::to_string(index) + " at byte " + std::to_string(offset) +
              ": expected " + show(wanted, wanted.bits) + ", got " + show(wanted, bits) + "\n";
    offset += wanted.size;
  }
  return text;
}

}  // namespace

unsigned componentCount(Format format) {
  if (format == Format::RgbaFloat || format == Format::RgbaUint || format == Format::RgbaInt) return 4;
  return format == Format::RgFloat ? 2 : 1;
}

Resource& Job::resource(std::string_view name, uint32_t element) {
  for (Resource& candidate : resources)
    if (candidate.name == name && candidate.element == element) return candidate;
  throw std::runtime_error("the case gives no resource '" + std::string(name) + "[" + std::to_string(element) + "]'");
}

VertexAttribute& Draw::attribute(const ReflectedVarying& input) {
  for (VertexAttribute& candidate : attributes)
    if (candidate.semantic == input.semantic && candidate.semanticIndex == input.semanticIndex) return candidate;
  throw std::runtime_error("the case gives no attribute " + input.semantic + std::to_string(input.semanticIndex));
}

DeviceRegistration::DeviceRegistration(std::string name, std::function<std::unique_ptr<Device>()> make) {
  registry()[std::move(name)].make = std::move(make);
}

std::vector<std::string> deviceNames() {
  const auto names = llvm::make_first_range(registry());
  return {names.begin(), names.end()};
}

Device& deviceNamed(const std::string& name) {
  RegisteredDevice& entry = registry().at(name);
  if (entry.device == nullptr) entry.device = entry.make().release();
  return *entry.device;
}

std::vector<Result> compileStages(Case& testCase, const EntryPoints& entryPoints, const Device& device) {
  std::vector<Request> requests;
  for (const auto& [stage, name] : entryPoints) {
    Options& options = requests.emplace_back(test::makeRequest(testCase.source, testCase.arguments)).options;
    options.stage = stage;
    options.entryPoint = name;
    device.configure(options);
    testCase.job.draw.shadersFlipY = link::coordinatesOf(options).flipY;
  }
  return testCase.isLinked ? Compiler().link(requests) : Compiler().compile(requests);
}

void checkCase(Case testCase, const std::string& deviceName) {
  Device& device = deviceNamed(deviceName);
  const std::vector<Result> results =
      compileStages(testCase,
                    testCase.isDraw ? EntryPoints{{Stage::Vertex, "vertexMain"}, {Stage::Pixel, "pixelMain"}}
                                    : EntryPoints{{Stage::Compute, "main"}},
                    device);
  if (llvm::is_contained(testCase.refusedBy, deviceName)) {
    EXPECT_TRUE(llvm::any_of(results, [](const Result& result) { return result.status == Status::ShaderError; }))
        << "the case says that this target refuses it";
    return;
  }

  Job& job = testCase.job;
  for (const Result& result : results) {
    ASSERT_TRUE(result) << formatDiagnostics(result.diagnostics);
    job.shaders.push_back({result.output, *result.reflection});
  }
  if (llvm::is_contained(testCase.skippedBy, deviceName)) GTEST_SKIP() << "compiled, but the case does not run here";
  for (const std::string& feature : testCase.needs)
    if (!device.has(feature)) GTEST_SKIP() << "compiled, but the device lacks " << feature;

  REQUIRE_TOOL(device.missingTool() == nullptr, device.missingTool());
  ASSERT_NO_THROW(device.run(job));
  for (const Expectation& expectation : testCase.expectations) {
    const Resource* resource =
        expectation.name == "pixels" ? nullptr : &job.resource(expectation.name, expectation.element);
    const std::string text = differences(expectation, resource ? resource->bytes : job.draw.pixels);
    if (!text.empty()) ADD_FAILURE() << text;
    if (resource && expectation.counter) {
      EXPECT_EQ(resource->counter, *expectation.counter) << "the counter of " << expectation.name;
    }
  }
}

std::vector<unsigned> propertySeeds(unsigned usualCount) {
  const char* wanted = std::getenv("HLSL2X_SEEDS");
  std::vector<unsigned> seeds(wanted ? std::stoul(wanted) : usualCount);
  std::iota(seeds.begin(), seeds.end(), 1);
  return seeds;
}

}  // namespace hlsl2x::execution
