#include "tests/drawing/garden.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numbers>

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::drawing {
namespace {

using Scalars = std::vector<double>;
using std::numbers::pi;

const View kCamera({0.4, 2.9, -7.4}, {0, 1.05, 0});
constexpr double kHalfHeight = 0.41, kHalfWidth = kHalfHeight * kWidth / kHeight;  // At a distance of one.
const Vector kToSun = unit({-0.62, 0.72, -0.3});
constexpr double kAmbient = 0.4, kGemGlow = 0.3, kBallMirror = 0.85;

constexpr double kFloorSize = 6, kTileSize = 1.5;
constexpr Vector kTiles[2][2] = {{{0.92, 0.88, 0.8}, {0.56, 0.64, 0.6}}, {{0.68, 0.6, 0.56}, {0.8, 0.84, 0.88}}};
constexpr Vector kBallCentre = {-2.3, 1.1, 0.3};
constexpr double kBallRadius = 1.1;

constexpr Vector kStalkFoot = {0.3, 0, 0.4}, kStalkColour = {0.35, 0.8, 0.4};
constexpr double kStalkRadius = 0.32, kBoneLength = 1.25, kBend = 0.55;
constexpr unsigned kBones = 3;

constexpr Vector kGemCorners[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
constexpr double kGemShades[] = {0.75, 0.7, 0.55, 0.3, 0.6, 0.4};
constexpr Vector kGemTints[] = {{1, 0.2, 0.2}, {1, 0.8, 0.2}, {0.2, 1, 0.6}, {0.4, 0.6, 1}, {1, 0.4, 1}};
constexpr double kGemSize = 0.48;
Vector gemCentre(size_t gem) { return {1.15 * static_cast<double>(gem) - 1.9, kGemSize, -2.4}; }

constexpr const char* kLabel[] = {"",
                                  " #   #     #  ##",
                                  " ##  # ### #   # # #",
                                  " # # # ##  #  #   #",
                                  " # # #   # # #   # #",
                                  " # # # ##  # ###",
                                  "",
                                  ""};

constexpr double kGaugeLeft = 280.5, kGaugeWidth = 64, kGaugeW = 2;

Vector skyColour(Vector direction) {
  const auto [x, y, z] = unit(direction);
  return {0.55 + 0.3 * x - 0.3 * y, 0.62 - 0.1 * y + 0.08 * z, 0.7 - 0.2 * x + 0.2 * y};
}

template <typename Word>
Bytes bytesOf(const Scalars& values) {
  const std::vector<Word> words(values.begin(), values.end());
  const auto* bytes = reinterpret_cast<const uint8_t*>(words.data());
  return {bytes, bytes + words.size() * sizeof(Word)};
}

Scalars matrix(std::initializer_list<std::array<double, 4>> rows) {
  Scalars scalars;
  for (const auto& row : rows) llvm::append_range(scalars, row);
  return scalars;
}

void addTexel(Texture& texture, Vector colour, double alpha = 1) {
  for (const double channel : {colour.x, colour.y, colour.z, alpha})
    texture.texels.push_back(std::lround(std::clamp(channel, 0.0, 1.0) * 255));
}

/// Four tiles, of which the last has a hole in its middle.
Texture floorTexture() {
  constexpr uint32_t kSize = 32, kTile = kSize / 2;
  Texture texture{kSize, kSize};
  for (uint32_t y = 0; y < kSize; ++y)
    for (uint32_t x = 0; x < kSize; ++x)
      addTexel(texture, kTiles[y / kTile][x / kTile], std::hypot(x - 23.5, y - 23.5) < 3 ? 0 : 1);
  return texture;
}

Texture skyTexture() {
  // Direct3D's faces, each with the directions in which its columns and its rows count up.
  constexpr Vector kFaces[6][3] = {{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                   {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
                                   {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};
  constexpr uint32_t kSize = 8;
  Texture texture{.width = kSize, .height = kSize, .isCube = true};
  for (const auto& [centre, across, down] : kFaces)
    for (uint32_t y = 0; y < kSize; ++y)
      for (uint32_t x = 0; x < kSize; ++x)
        addTexel(texture,
                 skyColour(centre + across * ((2 * x + 1.0) / kSize - 1) + down * ((2 * y + 1.0) / kSize - 1)));
  return texture;
}

Texture labelTexture() {
  Scalars rows;
  for (const std::string_view row : kLabel) {
    uint32_t bits = 0;
    for (size_t x = 0; x < row.size(); ++x) bits |= uint32_t{row[x] == '#'} << x;
    rows.push_back(bits);
  }
  return {1, std::size(kLabel), bytesOf<uint32_t>(rows), Format::R32Uint};
}

void addValues(Mesh& mesh, const std::string& semantic, const Scalars& values, bool isInteger = false) {
  Stream& stream = mesh.streams[semantic];
  stream.components = values.size();
  stream.isInteger = isInteger;
  llvm::append_range(stream.values, isInteger ? bytesOf<uint32_t>(values) : bytesOf<float>(values));
}

void addVertex(Mesh& mesh, Vector position, Vector normal, Vector colour = {1, 1, 1}, double u = 0, double v = 0) {
  addValues(mesh, "POSITION0", position.scalars());
  addValues(mesh, "NORMAL0", normal.scalars());
  addValues(mesh, "TEXCOORD0", {u, v});
  addValues(mesh, "COLOR0", colour.scalars());
}

void addInstance(Mesh& mesh, Vector centre, double size) {
  addValues(mesh, "PLACE0", {centre.x, centre.y, centre.z, size});
  Stream& places = mesh.streams["PLACE0"];
  places.isPerInstance = true;
  mesh.instances = places.values.size() / (4 * sizeof(float));
}

/// Its front is the side from which `u` runs to the right and `v` down. Both run from 0 to 1.
Mesh grid(uint32_t columns, uint32_t rows, const std::function<void(Mesh&, double u, double v)>& addPoint) {
  Mesh mesh;
  for (uint32_t row = 0; row <= rows; ++row)
    for (uint32_t column = 0; column <= columns; ++column) {
      addPoint(mesh, 1.0 * column / columns, 1.0 * row / rows);
      const uint32_t here = row * (columns + 1) + column, below = here + columns + 1;
      if (row < rows && column < columns)
        mesh.indices.insert(mesh.indices.end(), {here, here + 1, below, here + 1, below + 1, below});
    }
  return mesh;
}

Vector around(double turn) { return {std::cos(2 * pi * turn), 0, std::sin(2 * pi * turn)}; }

Mesh floorMesh() {
  Mesh floor = grid(1, 1, [](Mesh& mesh, double u, double v) {
    constexpr double kRepeats = kFloorSize / kTileSize;
    addVertex(mesh, {2 * u - 1, 0, 1 - 2 * v}, {0, 1, 0}, {1, 1, 1}, u * kRepeats, v * kRepeats);
  });
  addInstance(floor, {}, kFloorSize);
  return floor;
}

Mesh ballMesh() {
  Mesh ball = grid(48, 24, [](Mesh& mesh, double u, double v) {
    const Vector point = around(u) * std::sin(pi * v) + Vector{0, std::cos(pi * v), 0};
    addVertex(mesh, point, point);
  });
  addInstance(ball, kBallCentre, kBallRadius);
  return ball;
}

Mesh stalkMesh() {
  return grid(24, 30, [](Mesh& mesh, double u, double v) {
    const double along = (1 - v) * kBones, joint = std::clamp(along - 0.5, 0.0, kBones - 1.0);
    addVertex(mesh, around(u) * (v == 0 ? 0 : kStalkRadius) + Vector{0, along * kBoneLength, 0}, around(u),
              kStalkColour);
    addValues(mesh, "BLENDINDICES0", {std::floor(joint), std::ceil(joint)}, /*isInteger=*/true);
    addValues(mesh, "BLENDWEIGHT0", {joint - std::floor(joint)});
  });
}

/// Each bone leans further to the right, by `kBend`, from the end of the one before.
Vector boneDirection(unsigned bone) { return {std::sin(kBend * bone), std::cos(kBend * bone), 0}; }
Vector boneStart(unsigned bone) {
  return bone == 0 ? kStalkFoot : boneStart(bone - 1) + boneDirection(bone - 1) * kBoneLength;
}

Scalars boneMatrices() {
  Scalars scalars;
  for (unsigned bone = 0; bone < kBones; ++bone) {
    const Vector up = boneDirection(bone), origin = boneStart(bone) - up * (kBoneLength * bone);
    llvm::append_range(scalars, matrix({{up.y, up.x, 0, origin.x}, {-up.x, up.y, 0, origin.y}, {0, 0, 1, origin.z}}));
  }
  return scalars;
}

/// A face's first vertex is on the x axis.
Mesh gemsMesh() {
  Mesh gems;
  for (const auto [corner, shade] : llvm::zip_equal(kGemCorners, kGemShades))
    addVertex(gems, corner, corner, Vector{1, 1, 1} * shade);
  for (const uint32_t x : {0, 1})
    for (const uint32_t y : {2, 3})
      for (const uint32_t z : {4, 5}) {
        const bool isClockwise = (x + y + z) % 2 == 0;
        gems.indices.insert(gems.indices.end(), {x, isClockwise ? y : z, isClockwise ? z : y});
      }
  for (size_t gem = 0; gem < std::size(kGemTints); ++gem) addInstance(gems, gemCentre(gem), kGemSize);
  return gems;
}

/// Two strips, from row 6 to 22 and from 26 back to 18. The second faces away. Depth falls from 0.5 on the left to -0.5
/// on the right, and the clip distance from 1 to -1 between the first row and the last.
Mesh gaugeMesh() {
  Mesh gauge;
  for (const auto [from, to] : {std::pair{6.0, 22.0}, {26.0, 18.0}}) {
    const auto first = static_cast<uint32_t>(gauge.indices.size() / 6 * 4);
    for (const double v : {0, 1})
      for (const double u : {0, 1}) {
        const double x = (kGaugeLeft + u * kGaugeWidth) / kWidth * 2 - 1,
                     y = 1 - (from + v * (to - from)) / kHeight * 2;
        addValues(gauge, "POSITION0", {x * kGaugeW, y * kGaugeW, (0.5 - u) * kGaugeW, kGaugeW});
        addValues(gauge, "TEXCOORD0", {1 - 2 * v});
      }
    for (const uint32_t corner : {0, 1, 2, 1, 3, 2}) gauge.indices.push_back(first + corner);
  }
  return gauge;
}

void addTextures(Scene& scene) {
  Texture white, tints{std::size(kGemTints), 1};
  addTexel(white, {1, 1, 1});
  for (const Vector tint : kGemTints) addTexel(tints, tint);
  const Texture target{kWidth, kHeight}, multisampled{.width = kWidth, .height = kHeight, .samples = 4};
  scene.textures = {{"white", white},
                    {"tints", tints},
                    {"floor", floorTexture()},
                    {"sky", skyTexture()},
                    {"label", labelTexture()},
                    {"shadows", {512, 512, {}, Format::Depth32}},
                    {"depth", {.width = kWidth, .height = kHeight, .format = Format::Depth32, .samples = 4}},
                    {"colour samples", multisampled},
                    {"glow samples", multisampled},
                    {"colour", target},
                    {"glow", target},
                    {"picture", target}};
  scene.samplers = {{"tiling", {.repeats = true}}, {"clamped", {}}, {"shadowTest", {.compares = true}}};
}

void addPasses(Scene& scene) {
  constexpr double kNear = 0.5, kFar = 30, kSunWidth = 8.6, kSunDepth = 24;
  const View sun(kToSun * (kSunDepth / 2), {});
  const Scalars sunToClip = matrix({sun.row(sun.right, 1 / kSunWidth),
                                    sun.row(sun.up, 1 / kSunWidth),
                                    sun.row(sun.forward, 1 / kSunDepth),
                                    {0, 0, 0, 1}});
  const Scalars cameraToClip =
      matrix({kCamera.row(kCamera.right, 1 / kHalfWidth), kCamera.row(kCamera.up, 1 / kHalfHeight),
              kCamera.row(kCamera.forward, kFar / (kFar - kNear), -kNear * kFar / (kFar - kNear)),
              kCamera.row(kCamera.forward, 1)});
  Pass shadows{.depth = "shadows"}, main{{"colour samples", "glow samples"}, {"colour", "glow"}, "depth"};
  const auto add = [&](const std::string& kind, const std::string& mesh, double mirror = 0) {
    const bool isGems = mesh == "gems";
    const Draw draw{kind,
                    mesh,
                    {{"tints", isGems ? "tints" : "white"},
                     {"albedo", mesh == "floor" ? "floor" : "white"},
                     {"shadowMap", "shadows"},
                     {"sky", "sky"}},
                    {{"worldToClip", cameraToClip},
                     {"worldToShadow", sunToClip},
                     {"bones", boneMatrices()},
                     {"ambient", {kAmbient}},
                     {"toSun", kToSun.scalars()},
                     {"eye", kCamera.eye.scalars()},
                     {"faceted", {isGems ? 1.0 : 0.0}},
                     {"mirrorAndGlow", {mirror, isGems ? kGemGlow : 0}}}};
    main.draws.push_back(draw);
    shadows.draws.push_back(draw);
    shadows.draws.back().program += " shadow";
    shadows.draws.back().constants["worldToClip"] = sunToClip;
  };
  add("instanced", "gems");
  add("instanced", "ball", kBallMirror);
  add("skinned", "stalk");
  add("instanced", "floor");

  const Vector x = kCamera.right * kHalfWidth, y = kCamera.up * kHalfHeight, z = kCamera.forward;
  const Scalars screenToWorld = {x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z};
  main.draws.push_back({"gauge", "gauge"});
  main.draws.push_back({"sky", "screen", {{"sky", "sky"}}, {{"screenToWorld", screenToWorld}}});
  const Draw post{"post",
                  "screen",
                  {{"colour", "colour"}, {"glow", "glow"}, {"label", "label"}},
                  {{"screenToWorld", screenToWorld}, {"taps", {-2, 0, 2, 0, 0, -2, 0, 2}}}};
  scene.passes = {shadows, main, {.targets = {"picture"}, .draws = {post}}};
}

/// The ray through a pixel's centre. Direct3D's row 0 is at the top, where y is greatest.
Vector rayThrough(uint32_t x, uint32_t y) {
  return unit(kCamera.forward + kCamera.right * (((x + 0.5) / kWidth * 2 - 1) * kHalfWidth) +
              kCamera.up * ((1 - (y + 0.5) / kHeight * 2) * kHalfHeight));
}

Anchor anchorAt(std::string shows, Vector point, Vector colour) {
  const Vector seen = point - kCamera.eye;
  const double distance = dot(seen, kCamera.forward);
  return {std::move(shows), static_cast<uint32_t>((1 + dot(seen, kCamera.right) / distance / kHalfWidth) / 2 * kWidth),
          static_cast<uint32_t>((1 - dot(seen, kCamera.up) / distance / kHalfHeight) / 2 * kHeight), colour};
}

double lightOn(Vector normal) { return kAmbient + (1 - kAmbient) * std::max(dot(normal, kToSun), 0.0); }

/// The texture's row 0 starts at the far edge.
Vector tileAt(Vector point) {
  return kTiles[static_cast<int>((kFloorSize - point.z) / kTileSize) % 2]
               [static_cast<int>((kFloorSize + point.x) / kTileSize) % 2];
}

/// What the mirrored ball shows at the pixel that a point of it lies in.
Anchor reflectionNear(Vector normal) {
  Anchor anchor = anchorAt("a reflection of the cube map", kBallCentre + unit(normal) * kBallRadius, {});
  const Vector ray = rayThrough(anchor.x, anchor.y), toEye = kCamera.eye - kBallCentre;
  const double half = dot(toEye, ray);
  normal = unit(toEye + ray * (-half - std::sqrt(half * half - dot(toEye, toEye) + kBallRadius * kBallRadius)));
  anchor.colour = skyColour(ray - normal * (2 * dot(ray, normal))) * kBallMirror +
                  Vector{1, 1, 1} * (lightOn(normal) * (1 - kBallMirror));
  return anchor;
}

void addGaugeAnchors(std::vector<Anchor>& anchors) {
  const auto reading = [](uint32_t x) { return Vector{0.5 - (x + 0.5 - kGaugeLeft) / kGaugeWidth, kGaugeW / 8, 1}; };
  const auto sky = [&](const char* shows, uint32_t x, uint32_t y) {
    anchors.push_back({shows, x, y, skyColour(rayThrough(x, y))});
  };
  anchors.push_back({"SV_Position's z and w, the sign of ddy and SV_IsFrontFace", 290, 9, reading(290)});
  anchors.push_back(
      {"an edge that covers half of the samples", 280, 9, (reading(280) + skyColour(rayThrough(280, 9))) * 0.5});
  sky("clipping where z is below 0", 316, 9);
  sky("a clip distance", 290, 16);
  sky("the culling of a face that runs anticlockwise", 290, 24);
}

}  // namespace

Scene garden() {
  const std::string folder = "examples/scene/";
  const EntryPoint instanced{folder + "mesh.hlsl", "Instanced"}, skinned{folder + "mesh.hlsl", "Skinned"},
      lit{folder + "lit.hlsl", "Lit"}, depth{folder + "lit.hlsl", "DepthOnly"},
      screen{folder + "screen.hlsl", "Screen"};
  Scene scene;
  scene.programs = {{"instanced", {instanced, lit}},
                    {"skinned", {skinned, lit}},
                    {"instanced shadow", {instanced, depth}},
                    {"skinned shadow", {skinned, depth}},
                    {"sky", {screen, {folder + "sky.hlsl", "Sky"}}},
                    {"post", {screen, {folder + "post.hlsl", "Post"}}},
                    {"gauge", {{"tests/drawing/gauge.hlsl", "Place"}, {"tests/drawing/gauge.hlsl", "Show"}}}};
  scene.meshes = {{"floor", floorMesh()}, {"ball", ballMesh()},   {"stalk", stalkMesh()},
                  {"gems", gemsMesh()},   {"gauge", gaugeMesh()}, {"screen", {.indices = {0, 1, 2}}}};
  addTextures(scene);
  addPasses(scene);
  return scene;
}

std::vector<Anchor> anchorsOfGarden() {
  std::vector<Anchor> anchors = {{"a set bit of the label, by SV_Position", 4, 4, {1, 1, 1}}};
  for (const auto [x, y] : {std::pair{7u, 4u}, {200u, 8u}, {310u, 50u}})
    anchors.push_back({"the sky's face of the cube map", x, y, skyColour(rayThrough(x, y))});
  for (const Vector normal : {Vector{0, 0.3, -1}, {-0.8, 0.3, -0.6}, {-0.1, 0.9, -0.5}})
    anchors.push_back(reflectionNear(normal));

  for (const Vector point : {Vector{-0.75, 0, -3.3}, {0.75, 0, -3.3}, {3.7, 0, 3.7}})
    anchors.push_back(anchorAt("a tile in the sun", point, tileAt(point) * lightOn({0, 1, 0})));
  const Vector shade = kBallCentre - kToSun * (kBallCentre.y / kToSun.y) + Vector{0.6, 0, -0.4};
  anchors.push_back(anchorAt("the ball's shadow", shade, tileAt(shade) * kAmbient));
  Anchor hole = anchorAt("a pixel that is discarded", {-2.5 * kTileSize, 0, -1.5 * kTileSize}, {});
  hole.colour = skyColour(rayThrough(hole.x, hole.y));
  anchors.push_back(hole);

  const Vector nearTip = boneStart(kBones - 1) + boneDirection(kBones - 1) * (0.75 * kBoneLength);
  anchors.push_back(anchorAt("the skinned stalk's last bone", nearTip + Vector{0, 0, -kStalkRadius},
                             kStalkColour * lightOn({0, 0, -1})));
  for (size_t gem = 0; gem < std::size(kGemTints); ++gem) {
    const Vector face = {-1, 1, -1};
    anchors.push_back(anchorAt("an instance's tint, its face's first vertex, and the second target",
                               gemCentre(gem) + face * (kGemSize / 3),
                               kGemTints[gem] * (kGemShades[1] * lightOn(unit(face)) * (1 + kGemGlow))));
  }
  addGaugeAnchors(anchors);
  return anchors;
}

}  // namespace hlsl2x::drawing
