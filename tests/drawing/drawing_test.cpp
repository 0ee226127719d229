// One scene, written as for Direct3D, gives one picture on every API. The hosts bind and enable only what reflection
// says. With HLSL2X_PICTURES set to a folder, each picture is saved there.
#include <algorithm>
#include <cstdlib>
#include <functional>

#include <gmock/gmock.h>

#include "tests/drawing/garden.h"
#include "tests/drawing/vulkan_device.h"
#include "tests/support/browser.h"
#include "tests/support/compile.h"
#include "tests/support/files.h"
#include "tests/support/tools.h"
#include "tests/support/webgpu.h"

namespace hlsl2x::drawing {
namespace {

// Of 255. Rasterisers may differ in a sample at an edge, and filters in their last bits.
constexpr int kAnchorTolerance = 4, kPixelTolerance = 3;
constexpr double kMostUnequalPixels = 0.005;

struct Host {
  const char* name;
  Bytes (*draw)(const Scene&, const Programs&);
  const char* arguments;
};

const Host kHosts[] = {
    {"Vulkan12", drawWithVulkan, ""},
    {"Vulkan10WithANegativeViewport", drawWithVulkan, "--vulkan-version 1.0 --flip-y=false"},
    {"OpenGl33", drawWithOpenGl, "--target glsl --glsl-version 330"},
    {"OpenGl45", drawWithOpenGl, "--target glsl"},
    {"OpenGl45WithClipControl", drawWithOpenGl, "--target glsl --flip-y=false --depth-range zero-to-one"},
    {"OpenGlEs30", drawWithOpenGl, "--target essl --glsl-version 300"},
    {"OpenGlEs31", drawWithOpenGl, "--target essl"},
    {"WebGl2", drawWithWebGl, "--target webgl2"},
    {"WebGpu", drawWithWebGpu, "--target wgsl"},
};
const Host& kVulkan = kHosts[0];
const Host& kOpenGl = kHosts[2];

enum class Compiled : uint8_t { Apart, AsPrograms };

const Scene& scene() {
  static const Scene kScene = garden();
  return kScene;
}

Programs compileScene(const Host& host, Compiled compiled) {
  const Compiler compiler;
  Programs programs;
  for (const auto& [name, stages] : scene().programs) {
    std::vector<Request> requests;
    for (const EntryPoint& stage : stages) {
      std::string arguments = std::string(host.arguments) + " -E " + stage.name;
      // Vulkan's and WebGPU's bindings follow the registers, so a stage that is compiled alone must be told to keep
      // clear of another's.
      if ((host.draw == drawWithVulkan || host.draw == drawWithWebGpu) && compiled == Compiled::Apart &&
          !requests.empty())
        arguments += " --shift b=10 --shift t=20 --shift s=30";
      const std::string path = test::sourcePath(stage.file);
      requests.push_back(test::makeRequest(test::readFile(path), arguments));
      requests.back().path = path;
    }
    for (const Result& result : compiled == Compiled::Apart ? compiler.compile(requests) : compiler.link(requests)) {
      if (!result || !result.diagnostics.empty()) throw std::runtime_error(formatDiagnostics(result.diagnostics));
      programs[name].push_back({result.output, *result.reflection});
    }
  }
  return programs;
}

const Bytes& referencePicture() {
  static const Bytes kPicture = kOpenGl.draw(scene(), compileScene(kOpenGl, Compiled::Apart));
  return kPicture;
}

size_t countUnequalPixels(const Bytes& picture, int tolerance) {
  const Bytes& reference = referencePicture();
  const auto isClose = [&](int a, int b) { return std::abs(a - b) <= tolerance; };
  size_t count = 0;
  for (size_t at = 0; at < reference.size(); at += 4)
    count += !std::equal(&reference[at], &reference[at] + 4, &picture.at(at), isClose);
  return count;
}

void save(const Bytes& picture, const std::string& name) {
  const char* folder = std::getenv("HLSL2X_PICTURES");
  if (folder == nullptr) return;
  std::string file = "P6 " + std::to_string(kWidth) + " " + std::to_string(kHeight) + " 255\n";
  for (size_t at = 0; at < picture.size(); at += 4) file.append(&picture[at], &picture[at + 3]);
  test::writeFile(folder + ("/" + name + ".ppm"), file);
}

using Way = std::tuple<Host, Compiled>;

std::string nameOf(const Way& way) {
  return std::get<Host>(way).name + std::string(std::get<Compiled>(way) == Compiled::Apart ? "Apart" : "AsPrograms");
}

class Garden : public testing::TestWithParam<Way> {};

TEST_P(Garden, IsDirect3DsPicture) {
  const auto& [host, compiled] = GetParam();
  if (host.draw == drawWithVulkan) REQUIRE_TOOL(hasValidationLayers(), "vulkan-validationlayers");
  if (host.draw == drawWithWebGl) REQUIRE_TOOL(test::hasBrowser(), "chromium");
  if (host.draw == drawWithWebGpu) REQUIRE_TOOL(test::hasWebGpu(), test::kWebGpuTool);
  const Bytes picture = host.draw(scene(), compileScene(host, compiled));
  save(picture, nameOf(GetParam()));
  for (const Anchor& anchor : anchorsOfGarden())
    for (size_t channel = 0; channel < 3; ++channel)
      EXPECT_NEAR(picture.at((anchor.y * kWidth + anchor.x) * 4 + channel),
                  std::min(anchor.colour.scalars()[channel], 1.0) * 255, kAnchorTolerance)
          << anchor.shows << ", at " << anchor.x << ", " << anchor.y;
  EXPECT_LE(countUnequalPixels(picture, kPixelTolerance), kMostUnequalPixels * kWidth * kHeight);
}

INSTANTIATE_TEST_SUITE_P(On, Garden,
                         testing::Combine(testing::ValuesIn(kHosts),
                                          testing::Values(Compiled::Apart, Compiled::AsPrograms)),
                         [](const testing::TestParamInfo<Way>& info) { return nameOf(info.param); });

Bytes drawWithout(const Host& host, const std::function<void(Reflection&)>& forget) {
  Programs programs = compileScene(host, Compiled::Apart);
  for (auto& [name, program] : programs)
    for (Shader& shader : program) forget(shader.reflection);
  return host.draw(scene(), programs);
}

TEST(Forgetting, StateChangesThePicture) {
  for (const std::string value : {"GL_FIRST_VERTEX_CONVENTION", "GL_TEXTURE_CUBE_MAP_SEAMLESS"}) {
    const Bytes picture = drawWithout(kOpenGl, [&](Reflection& reflection) {
      std::erase_if(reflection.requirements.state, [&](const ReflectedSetting& state) { return state.value == value; });
    });
    EXPECT_GT(countUnequalPixels(picture, 0), 100u) << value;
  }
}

TEST(Forgetting, ANearestSamplerChangesThePicture) {
  const Bytes picture = drawWithout(kOpenGl, [](Reflection& reflection) {
    for (ReflectedResource& resource : reflection.resources) resource.nearestSampler = false;
  });
  EXPECT_GT(countUnequalPixels(picture, kPixelTolerance), kMostUnequalPixels * kWidth * kHeight);
}

TEST(Forgetting, FeaturesIsAnErrorOfValidation) {
  REQUIRE_TOOL(hasValidationLayers(), "vulkan-validationlayers");
  EXPECT_THAT([] { drawWithout(kVulkan, [](Reflection& reflection) { reflection.requirements.features.clear(); }); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("(ClipDistance) was declared")));
}

}  // namespace
}  // namespace hlsl2x::drawing
