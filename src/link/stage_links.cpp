#include "link/stage_links.h"

#include <tuple>

#include <llvm/ADT/STLExtras.h>

#include "link/binding_support.h"
#include "link/locations.h"

namespace hlsl2x::link {
namespace {

using namespace ir;
using enum SignaturePoint;

/// What each semantic index of a user semantic holds.
const Type* rowTypeOf(const Element& element) {
  const Type* leaf = element.type->withoutArrays();
  const ScalarKind scalar = leaf->scalar == ScalarKind::Bool ? ScalarKind::UInt : machineKind(leaf->scalar);
  return scalarOrVectorType(scalar, leaf->isMatrix() && !element.rowMajor ? leaf->rows : leaf->columns);
}

}  // namespace

Rate Channel::rate() const {
  if (port->point == PatchOut || port->point == DomainIn) return Rate::PerPatch;
  return port->point == MeshPrimitiveOut ? Rate::PerPrimitive : Rate::Invocation;
}

std::string Channel::keyOf(const Port& port, const Semantic& semantic) {
  const bool ofPatch = port.point == PatchOut || port.point == DomainIn;
  return semantic.key() + (ofPatch ? "/patch" : port.stream != 0 ? "/" + std::to_string(port.stream) : "");
}

Boundary::Boundary(const EntryPoint& writingStage, std::vector<Port> signature, const Options& options)
    : writer(writingStage), ports(std::move(signature)) {
  std::vector<Channel> all = channelsOf(ports, options, goesToLaterStage);
  channels.reserve(all.size());
  for (const Channel& channel : all) {
    Channel*& first = written[channel.key()];
    if (!first) first = &channels.emplace_back(channel);
    // A patch constant function reads the control points from the hull shader's outputs, and only the first stream is
    // rasterised: the others are there to be captured.
    const Variable* parameter = channel.port->parameter;
    first->passes |= channel.element->systemValue || channel.port->stream != 0 || options.stageInterface.keepUnused ||
                     (parameter && parameter->annotations->role == ParameterRole::OutputPatch);
  }
}

bool comesFromEarlierStage(const Port& port, const Element& element, Stage earlier) {
  if (!PointSet{HullPointIn, DomainIn, DomainPointIn, GeometryVertexIn, PixelIn}.has(port.point)) return false;
  if (!element.systemValue) return !isInlineBuiltIn(element);
  switch (element.systemValue->value) {
    case SystemValue::Position:
    case SystemValue::ClipDistance:
    case SystemValue::CullDistance:
    case SystemValue::TessFactor:
    case SystemValue::InsideTessFactor:
    case SystemValue::RenderTargetArrayIndex:
    case SystemValue::ViewportArrayIndex:
    case SystemValue::ShadingRate: return true;
    case SystemValue::PrimitiveId:
    case SystemValue::IsFrontFace: return earlier == Stage::Geometry || earlier == Stage::Mesh;
    default: return false;
  }
}

bool hasDefault(const Port& port, const Element& element) {
  return port.point == PixelIn &&
         (element.is(SystemValue::IsFrontFace) || element.is(SystemValue::RenderTargetArrayIndex) ||
          element.is(SystemValue::ViewportArrayIndex) || element.is(SystemValue::ShadingRate));
}

bool goesToLaterStage(const Port& port, const Element& element) {
  return isOutput(port.point) && port.point != PixelOut && !isInlineBuiltIn(element) &&
         !element.is(SystemValue::PointSize) && !element.is(SystemValue::ViewportMask) &&
         !element.is(SystemValue::CullPrimitive);
}

std::vector<Channel> channelsOf(llvm::ArrayRef<Port> ports, const Options& options,
                                llvm::function_ref<bool(const Port&, const Element&)> include) {
  std::vector<Channel> channels;
  for (const Port& port : ports) {
    std::optional<uint32_t> next;
    for (const Element& element : port.elements) {
      if (!include(port, element)) continue;
      if (element.systemValue) {
        channels.push_back({&port, &element, element.semantic, element.type, element.interpolation});
        continue;
      }
      if (const std::optional<uint32_t> given = givenLocation(element); given || !element.followsLocation)
        next = isDirect3D(options.target) ? std::nullopt : given;
      const Type* type = rowTypeOf(element);
      for (uint32_t row = 0; row < element.rows(); ++row) {
        const Semantic semantic{element.semantic.name, element.semantic.index + row};
        channels.push_back(
            {&port, &element, semantic, type, element.interpolation, next ? next : listedLocation(semantic, options)});
        if (next) *next += locationCount(type);
      }
    }
  }
  const auto rank = [](const Channel& channel) {
    const llvm::StringRef userSemantic = channel.element->systemValue ? "" : channel.semantic.name;
    return std::tuple(placingRank(channel.rate(), userSemantic), channel.port, channel.element, channel.semantic.index);
  };
  llvm::sort(channels, [&](const Channel& a, const Channel& b) { return rank(a) < rank(b); });
  return channels;
}

void placeChannels(llvm::MutableArrayRef<Channel> channels) {
  auto located = llvm::make_filter_range(
      channels, [](const Channel& channel) { return channel.passes && !channel.element->systemValue; });
  TakenNumbers taken;
  for (const Channel& channel : located)
    if (channel.given) taken.take(*channel.given, locationCount(channel.type));
  uint32_t next = 0;
  for (Channel& channel : located)
    channel.location = channel.given ? *channel.given : (next = taken.takeFree(locationCount(channel.type), next));
}

}  // namespace hlsl2x::link
