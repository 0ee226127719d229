#include "link/match_stages.h"

#include <map>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "link/entry_points.h"
#include "support/one_of.h"

namespace hlsl2x::link {
namespace {

using namespace ir;

HLSL2X_ERROR(NotWritten, "input-not-written", "the {0} shader reads '{1}', which the {2} shader does not write");
HLSL2X_NOTE(WritesSimilar, "did you mean '{0}', which '{1}' writes here?");
HLSL2X_NOTE(WritesThese, "'{0}' writes {1}");
HLSL2X_ERROR(OtherType, "input-type", "the {0} shader reads '{1}' as '{2}', but the {3} shader writes it as '{4}'");
constexpr DiagnosticKind OnlyWhenLinked{
    .level = Level::Warning,
    .name = "varying-location",
    .text =
        "for this target, '{0}' reaches a {1} shader only if it is compiled with the stage before it, by 'hlsl2x link'",
    .failsByDefault = true};

constexpr DiagnosticKind OtherInterpolation{
    .level = Level::Warning,
    .name = "varying-location",
    .text = "'{0}' is interpolated otherwise here than in '{1}', and WebGPU wants both stages to say the same",
    .failsByDefault = true};

/// Integers are flat on both sides, and `linear` is the default.
bool interpolateAlike(const Channel& input, const Channel& output) {
  Interpolation read = input.element->interpolation, written = output.element->interpolation;
  read.linear = written.linear = false;
  return read == written || !isFloat(input.type->scalar);
}

SourceRange rangeOf(const Channel& channel) {
  const SourceRange semantic = channel.element->annotations->semanticRange;
  return semantic.begin ? semantic : channel.element->range;
}

/// A reader may take fewer components than are written, and another precision or sign.
bool canRead(const Channel& input, const Channel& output) {
  if (input.element->systemValue != output.element->systemValue) return false;
  if (input.element->systemValue) {
    const bool isDistance =
        input.element->is(SystemValue::ClipDistance) || input.element->is(SystemValue::CullDistance);
    return !isDistance || leafCount(input.type) <= leafCount(output.type);
  }
  return input.type->columns <= output.type->columns && isFloat(input.type->scalar) == isFloat(output.type->scalar);
}

class Matcher {
 public:
  Matcher(Boundary& boundary, const Reader& reader, const Options& options)
      : boundary_(boundary),
        reader_(reader),
        keepsUnused_(options.stageInterface.keepUnused),
        inputs_(channelsOf(reader.ports, options, [&](const Port& port, const Element& element) {
          return comesFromEarlierStage(port, element, boundary.writer.stage);
        })) {
    for (Channel& output : boundary.channels)
      if (output.given) byLocation_.try_emplace(*output.given, &output);
    for (const Channel& input : inputs_) declared_.insert(input.key());
  }

  std::vector<Mismatch> run() {
    std::vector<Mismatch> mismatches;
    const Element* reported = nullptr;
    for (const Channel& input : inputs_) {
      Channel* output = sourceOf(input);
      if (output && canRead(input, *output)) {
        if (isNeeded(input)) tie(input, *output);
      } else if (input.element != reported && !hasDefault(*input.port, *input.element) &&
                 reader_.mayRead(*input.port, *input.element)) {
        mismatches.push_back(output ? otherType(input, *output) : notWritten(input));
        reported = input.element;
      }
    }
    return mismatches;
  }

  /// The first input that is read, and that the two stages put at different locations when each is compiled alone.
  const Channel* findMisplacedInput() {
    llvm::StringSet<> seen;
    std::vector<Channel> ofPrimitives;
    for (const Channel& input : std::exchange(inputs_, {})) {
      const Channel* output = boundary_.read.lookup(input.key());
      if (seen.insert(input.key()).second)
        (output && output->rate() == Rate::PerPrimitive ? ofPrimitives : inputs_).push_back(input);
    }
    llvm::append_range(inputs_, ofPrimitives);
    for (std::vector<Channel>* side : {&inputs_, &boundary_.channels}) {
      for (Channel& channel : *side) channel.passes = true;
      placeChannels(*side);
    }
    const auto found = llvm::find_if(inputs_, [&](const Channel& input) {
      const Channel* output = boundary_.read.lookup(input.key());
      return output && output->location != input.location;
    });
    return found == inputs_.end() ? nullptr : &*found;
  }

  /// The first input that is read, and whose interpolation the two stages do not state alike.
  const Channel* findOtherInterpolation() const {
    const auto found = llvm::find_if(inputs_, [&](const Channel& input) {
      const Channel* output = boundary_.read.lookup(input.key());
      return output && !input.element->systemValue && !interpolateAlike(input, *output);
    });
    return found == inputs_.end() ? nullptr : &*found;
  }

 private:
  Channel* sourceOf(const Channel& input) const {
    Channel* bySemantic = boundary_.written.lookup(input.key());
    if (!input.given || (bySemantic && bySemantic->given == input.given)) return bySemantic;
    const auto found = byLocation_.find(*input.given);
    return found != byLocation_.end() && found->second->rate() == input.rate() ? found->second : bySemantic;
  }

  /// Declaring a `sample` input makes the shader run for each sample.
  bool isNeeded(const Channel& input) const {
    return keepsUnused_ || input.element->systemValue || input.interpolation.sample ||
           reader_.mayRead(*input.port, *input.element);
  }

  void tie(const Channel& input, Channel& output) {
    boundary_.read[input.key()] = &output;
    output.passes = true;
    output.interpolation = reader_.entry.stage == Stage::Pixel ? input.interpolation : Interpolation{};
    if (output.rate() == Rate::PerPrimitive) output.interpolation = {.flat = true};
    if (input.given && !output.given && byLocation_.try_emplace(*input.given, &output).second)
      output.given = input.given;
  }

  Mismatch otherType(const Channel& input, const Channel& output) const {
    return {makeReport(input.element->range, OtherType, reader_.entry.stage, input.semantic, input.type,
                       boundary_.writer.stage, output.type),
            makeReport(output.element->range, WrittenHere, boundary_.writer.name)};
  }

  Mismatch notWritten(const Channel& input) const {
    const EntryPoint& writer = boundary_.writer;
    Report error = makeReport(rangeOf(input), NotWritten, reader_.entry.stage, input.semantic, writer.stage);
    const Channel* similar = findSimilar(input);
    if (!similar) return {error, makeReport(writer.function->range, WritesThese, writer.name, listOutputs())};
    if (!input.element->annotations->semantic.empty() && input.element->rows() == 1)
      error.suggest(describe(similar->semantic));
    return {error, makeReport(rangeOf(*similar), WritesSimilar, similar->semantic, writer.name)};
  }

  /// Among the outputs that the reader does not declare, one of the same name or else of a semantic spelled much alike.
  const Channel* findSimilar(const Channel& input) const {
    const std::string wanted = input.semantic.key();
    const Channel* best = nullptr;
    size_t leastDistance = wanted.size() / 3 + 1;
    for (const Channel& output : boundary_.channels) {
      if (declared_.contains(output.key()) || (output.rate() == Rate::PerPatch) != (input.rate() == Rate::PerPatch))
        continue;
      if (!input.element->name.empty() && output.element->name == input.element->name && output.element->rows() == 1)
        return &output;
      const size_t distance = llvm::StringRef(wanted).edit_distance(output.semantic.key(), true, leastDistance);
      if (distance >= leastDistance) continue;
      leastDistance = distance;
      best = &output;
    }
    return best;
  }

  std::string listOutputs() const {
    constexpr size_t kMostListed = 20;
    std::vector<std::string> names;
    for (const Channel& output : llvm::ArrayRef(boundary_.channels).take_front(kMostListed))
      names.push_back(describe(output.semantic));
    if (names.empty()) return "nothing";
    return llvm::join(names, ", ") + (boundary_.channels.size() > kMostListed ? " and more" : "");
  }

  Boundary& boundary_;
  const Reader& reader_;
  const bool keepsUnused_;
  std::vector<Channel> inputs_;
  std::map<uint32_t, Channel*> byLocation_;
  llvm::StringSet<> declared_;
};

/// The first input with a user semantic that passes the test and is read, or null.
const Element* findRead(const Reader& reader, llvm::function_ref<bool(const Element&)> test) {
  for (const Port& port : reader.ports)
    for (const Element& element : port.elements)
      if (!element.systemValue && comesFromEarlierStage(port, element, Stage::Vertex) && test(element) &&
          reader.mayRead(port, element))
        return &element;
  return nullptr;
}

bool agree(const Boundary& first, const Boundary& second) {
  return llvm::all_of(first.read, [&](const auto& entry) {
    const Channel *ours = entry.second, *theirs = second.read.lookup(entry.first());
    return ours->element->systemValue || (theirs && ours->type == theirs->type && ours->rate() == theirs->rate());
  });
}

}  // namespace

std::vector<Mismatch> connect(Boundary& boundary, const Reader& reader, const Options& options) {
  std::vector<Mismatch> mismatches = Matcher(boundary, reader, options).run();
  placeChannels(boundary.channels);
  return mismatches;
}

std::unique_ptr<Boundary> connectWithinSource(const Module& unit, const Reader& reader, bool byPosition,
                                              const Options& options, Diagnostics& diagnostics) {
  if (!findRead(reader, [](const Element&) { return true; })) return nullptr;
  // A vertex or domain shader alone writes these for the rasteriser.
  if (const Element* carried = findRead(reader, [](const Element& each) { return isCarried(each.semantic.name); });
      carried && reader.entry.stage != Stage::Domain)
    diagnostics.report(carried->range, OnlyWhenLinked, carried->semantic, reader.entry.stage);
  std::unique_ptr<Boundary> chosen;
  std::optional<Report> misplaced;
  for (const EntryPoint& writer : findEarlierStages(unit, reader.entry.stage, options)) {
    // OpenGL has no mesh shaders, so there the reader must be meant for another stage.
    if (writer.stage == Stage::Mesh && isOneOf(options.target, Target::Glsl, Target::Essl)) continue;
    auto boundary = std::make_unique<Boundary>(writer, signatureOf(writer, options, diagnostics), options);
    Matcher matcher(*boundary, reader, options);
    if (!matcher.run().empty()) continue;
    const Channel* moved = byPosition ? matcher.findMisplacedInput() : nullptr;
    if (const Channel* input = moved || options.target != Target::Wgsl ? moved : matcher.findOtherInterpolation()) {
      if (misplaced) continue;
      const Channel& output = *boundary->read.lookup(input->key());
      misplaced = moved ? makeReport(rangeOf(*input), OtherPosition, input->semantic,
                                     "location " + std::to_string(input->location), output.location, writer.name)
                        : makeReport(rangeOf(*input), OtherInterpolation, input->semantic, writer.name);
      misplaced->note(rangeOf(output), WrittenHere, writer.name)
          .note(reader.entry.function->range, UseLink, writer.name, reader.entry.name);
    } else if (!chosen) {
      chosen = std::move(boundary);
    } else if (!agree(*chosen, *boundary)) {
      return nullptr;
    }
  }
  if (!chosen && misplaced) diagnostics.add(std::move(*misplaced));
  return chosen;
}

}  // namespace hlsl2x::link
