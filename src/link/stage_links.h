// What a stage knows of the stages before and after it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include "ir/module.h"
#include "link/entry_signature.h"

namespace hlsl2x::link {

struct SharedSlots;

/// What one semantic carries from a stage to the next: a system value, or one scalar or vector of a user semantic.
struct Channel {
  const Port* port = nullptr;
  const Element* element = nullptr;
  Semantic semantic;
  const ir::Type* type = nullptr;
  ir::Interpolation interpolation;
  std::optional<uint32_t> given;  ///< The location that the source or an option gives it.
  uint32_t location = 0;
  bool passes = false;  ///< It is read, or must be written all the same.

  /// PerPatch, PerPrimitive, or Invocation for what goes with a vertex.
  ir::Rate rate() const;
  std::string key() const { return keyOf(*port, semantic); }
  /// Equal for the two ends of a channel.
  static std::string keyOf(const Port& port, const Semantic& semantic);
};

/// Where one stage's outputs become the next one's inputs. Both declare them as the channels say.
struct Boundary {
  Boundary(const ir::EntryPoint& writingStage, std::vector<Port> signature, const Options& options);
  Boundary(const Boundary&) = delete;
  Boundary& operator=(const Boundary&) = delete;

  const ir::EntryPoint writer;
  const std::vector<Port> ports;  ///< The writer's.
  std::vector<Channel> channels;  ///< The writer's outputs, in the order of their locations.
  /// By Channel::keyOf, what each side's semantics lead to. `read` lacks what the reader does not use.
  llvm::StringMap<Channel*> written, read;
};

struct StageLinks {
  /// Of a stage that is compiled alone: sema's module, which may also hold the stage before it.
  const ir::Module* source = nullptr;

  // Of a stage in a program.
  SharedSlots* slots = nullptr;
  std::optional<Stage> next;
  const Boundary* inputs = nullptr;
  const Boundary* outputs = nullptr;
};

inline bool isInProgram(const ir::EntryPoint& entry) { return entry.links && entry.links->slots; }
/// Whether the stage's vertices are known to go to another stage, and not to the rasteriser.
inline bool feedsAnotherStage(const ir::EntryPoint& entry) {
  return entry.stage == Stage::Hull || (entry.links && entry.links->next.value_or(Stage::Pixel) != Stage::Pixel);
}

/// Whether the stage before writes the element, if anything does. Other inputs come from the API.
bool comesFromEarlierStage(const Port& port, const Element& element, Stage earlier);
/// Whether the rasteriser gives a pixel shader the element if the stage before does not.
bool hasDefault(const Port& port, const Element& element);
/// Whether a later stage could read the element.
bool goesToLaterStage(const Port& port, const Element& element);

/// Those of the elements that `include` accepts. Patch constants come first and a mesh shader's primitives last, so
/// that leaving out the last members of a vertex moves nothing else. A semantic may come twice.
std::vector<Channel> channelsOf(llvm::ArrayRef<Port> ports, const Options& options,
                                llvm::function_ref<bool(const Port&, const Element&)> include);

/// Gives locations to the user semantics that pass: those given, and then the lowest, in order.
void placeChannels(llvm::MutableArrayRef<Channel> channels);

}  // namespace hlsl2x::link
