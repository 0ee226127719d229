// What the container says about a shader, besides its code.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "hlsl2x/options.h"
#include "ir/stage_interface.h"
#include "link/entry_signature.h"
#include "target/dxil/resource.h"
#include "target/dxil/signature.h"

namespace hlsl2x::dxil {

/// The position of each bit in the module's flags.
enum class Flag : uint8_t {
#define SHADER_FEATURE_FLAG(featureBit, moduleBit, name, text) name = (moduleBit) < 0 ? 63 : (moduleBit),
#define DXIL_MODULE_FLAG(moduleBit, name, text) name = (moduleBit),
#include <llvm/BinaryFormat/DXContainerConstants.def>
};

struct Flags {
  uint64_t bits = 0;

  void set(Flag flag, bool when = true) { bits |= uint64_t{when} << static_cast<unsigned>(flag); }
  bool has(Flag flag) const { return (bits >> static_cast<unsigned>(flag) & 1) != 0; }
  /// The optional features that a device needs, which the container numbers differently.
  uint64_t features() const;
};

using ComponentSet = std::bitset<kSignatureRows * kRowComponents>;

/// Which output components each value can affect. View instancing needs it to tell what varies from view to view.
struct Influence {
  ComponentSet ofViewId;
  std::vector<ComponentSet> ofInputs;  ///< For each input component.
};

struct ViewIdState {
  std::array<Influence, kStreams> onOutputs;
  Influence onPatchOrPrimitive;  ///< In a hull or mesh shader.
  Influence ofPatchConstants;    ///< In a domain shader, on its outputs.
};

/// Appends a set as 32-bit words: as many as `components` need.
void appendWords(llvm::SmallVectorImpl<uint32_t>& words, const ComponentSet& set, unsigned components);

/// Each at the number that a container gives it.
inline constexpr Stage kStagesByKind[] = {
    Stage::Pixel,    Stage::Vertex,        Stage::Geometry,      Stage::Hull,   Stage::Domain,     Stage::Compute,
    Stage::Library,  Stage::RayGeneration, Stage::Intersection,  Stage::AnyHit, Stage::ClosestHit, Stage::Miss,
    Stage::Callable, Stage::Mesh,          Stage::Amplification, Stage::Node};

uint32_t kindOf(Stage stage);

struct Shader {
  const ir::EntryPoint* entry = nullptr;
  Signatures signatures;
  Flags flags;
  std::optional<ViewIdState> viewIdState;  ///< A compute shader has none.
  uint32_t groupSharedBytes = 0;
  uint32_t payloadBytes = 0;    ///< Of a mesh, amplification or ray shader.
  uint32_t attributeBytes = 0;  ///< Of a hit.
  uint32_t usedStreams = 1;     ///< A bit for each. A stream of empty structs is in no signature.

  Stage stage() const { return entry->stage; }
  bool hasThreadGroup() const { return link::hasThreadGroup(stage()); }
  unsigned streamCount() const { return stage() == Stage::Geometry ? kStreams : 1; }

  // The entry point's attributes as Direct3D numbers them.
  uint32_t kind() const { return kindOf(stage()); }
  uint32_t domain() const;
  uint32_t partitioning() const;
  uint32_t inputPrimitive() const;
  uint32_t outputPrimitive() const;
  uint32_t streamMask() const;
};

using Resources = std::deque<Resource>;

/// Those of one class that have registers, in the order of their ids.
std::vector<const Resource*> boundResources(const Resources& resources, ResourceClass resourceClass);

}  // namespace hlsl2x::dxil
