#include "target/dxil/check_earlier_stages.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/STLExtras.h>

#include "link/entry_points.h"
#include "link/match_stages.h"

namespace hlsl2x::dxil {
namespace {

const ir::Type* machineType(ir::Module& module, const ir::Type* type) {
  if (type->isArray()) return module.arrayType(machineType(module, type->element), type->length);
  return type->isEnum() ? ir::scalarType(type->scalar) : ir::withScalar(type, ir::machineKind(type->scalar));
}

/// What the writer's vertices carry when it is compiled alone. The elements' variables belong to `scratch`.
Signature outputsOf(ir::EntryPoint writer, ir::Module& scratch, const Options& options) {
  Diagnostics unreported;
  for (const link::Port& port : link::signatureOf(writer, options, unreported)) {
    std::map<std::vector<uint32_t>, const ir::Variable*> firstOfField;
    for (const link::Element& element : port.elements) {
      const bool goesWithVertex = link::Channel{&port, &element}.rate() == ir::Rate::Invocation;
      const bool readsOwnOutputs =
          port.parameter && port.parameter->annotations->role == ir::ParameterRole::OutputPatch;
      if (!goesWithVertex || readsOwnOutputs || !link::goesToLaterStage(port, element)) continue;
      ir::Variable* variable =
          scratch.addVariable(element.name, machineType(scratch, element.type), ir::Storage::Output, element.range);
      variable->minPrecision = ir::hasMinPrecision(element.type);
      const ir::Variable* first =
          firstOfField.try_emplace(link::fieldsOnPath(port.type, element.path), variable).first->second;
      variable->varying = scratch.arena.make<ir::Varying>(
          ir::Varying{.semantic = element.semantic.name,
                      .semanticIndex = element.semantic.index,
                      .systemValue = element.systemValue ? element.systemValue->value : ir::SystemValue::None,
                      .interpolation = element.interpolation,
                      .stream = port.stream,
                      .rowMajor = element.rowMajor,
                      .continues = first != variable ? first : nullptr});
      writer.interface.push_back(variable);
    }
  }
  Signatures signatures = buildSignatures(writer, options, unreported);
  return unreported.hasErrors() ? Signature() : std::move(signatures[SignatureKind::Output]);
}

/// As in "3.z": the register and component at which the row with this semantic index starts.
std::string placeOf(const Element& element, uint32_t index) {
  const auto row = llvm::find(element.indices, index) - element.indices.begin();
  return std::to_string(element.row + row) + '.' + "xyzw"[element.column];
}

const Element* sourceOf(const Element& input, const Signature& outputs) {
  const auto found = llvm::find_if(outputs.elements, [&](const Element& output) {
    return output.isPlaced() && output.stream == 0 && output.name.equals_insensitive(input.name) &&
           llvm::is_contained(output.indices, input.indices.front());
  });
  return found == outputs.elements.end() ? nullptr : &*found;
}

}  // namespace

void checkEarlierStages(lower::Context& context, const ir::EntryPoint& entry, const Signature& inputs) {
  if (!entry.links || !entry.links->source || context.options.convention == Convention::Dxc) return;
  const auto fed = llvm::make_filter_range(
      inputs.elements, [](const Element& input) { return input.isPlaced() && input.packing != Packing::Generated; });
  if (entry.stage == Stage::Vertex || fed.empty()) return;

  std::optional<Report> misplaced;
  for (const ir::EntryPoint& writer : link::findEarlierStages(*entry.links->source, entry.stage, context.options)) {
    ir::Module scratch;
    const Signature outputs = outputsOf(writer, scratch, context.options);
    if (!llvm::all_of(fed, [&](const Element& input) { return sourceOf(input, outputs); })) continue;
    const auto input = llvm::find_if(fed, [&](const Element& each) {
      return placeOf(each, each.indices.front()) != placeOf(*sourceOf(each, outputs), each.indices.front());
    });
    if (input == fed.end()) return;
    if (misplaced) continue;
    const Element& output = *sourceOf(*input, outputs);
    const uint32_t index = input->indices.front();
    misplaced = link::makeReport(input->variable->range, link::OtherPosition, link::Semantic{input->name, index},
                                 "register " + placeOf(*input, index), placeOf(output, index), writer.name);
    misplaced->note(output.variable->range, link::WrittenHere, writer.name)
        .note(entry.function->range, link::UseLink, writer.name, entry.name);
  }
  if (misplaced) context.diagnostics.add(std::move(*misplaced));
}

}  // namespace hlsl2x::dxil
