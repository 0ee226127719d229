#include <array>
#include <map>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include "link/entry_checks.h"
#include "link/entry_signature.h"

namespace hlsl2x::link {
namespace {

using namespace ir;
using namespace entry_diag;

constexpr uint32_t kLastTarget = 7, kMaxDistances = 8;

bool isThreadId(SystemValue value) {
  return isOneOf(value, SystemValue::DispatchThreadId, SystemValue::GroupId, SystemValue::GroupThreadId,
                 SystemValue::GroupIndex);
}
bool isTessFactor(SystemValue value) {
  return value == SystemValue::TessFactor || value == SystemValue::InsideTessFactor;
}
bool isDistance(SystemValue value) { return value == SystemValue::ClipDistance || value == SystemValue::CullDistance; }

bool writesPosition(const Port& port) {
  return isOutput(port.point) &&
         llvm::any_of(port.elements, [](const Element& element) { return element.is(SystemValue::Position); });
}

std::string wantedType(const SystemValueInfo& info) {
  const std::string scalar = nameOf(info.scalar).str();
  if (info.components == 0) return "made of floats";
  if (info.value == SystemValue::Position) return "a float4";
  return "a " + scalar + (info.components == 1 ? "" : " or a vector of up to " + std::to_string(info.components));
}

class SemanticChecker {
 public:
  SemanticChecker(const EntryContext& context, const EntryPoint& entry) : context_(context), entry_(entry) {}

  void run() {
    if (entry_.stage == Stage::Mesh && standsInForDxcSpirv(context_.options))
      checkMeshAsDxc(context_, *entry_.function);
    const std::vector<Port> ports = signatureOf(entry_, context_.options, context_.diagnostics);
    for (const Port& port : ports) {
      for (const Element& element : port.elements) {
        const unsigned errors = context_.diagnostics.errorCount();
        checkElement(port, element);
        if (context_.diagnostics.errorCount() == errors) checkUnique(port, element);
      }
    }
    if (entry_.patchConstantFunction) checkControlPoints(ports);
    checkDistances(ports);
    if (entry_.patchConstantFunction && entry_.inputPrimitive != Primitive::None) checkTessFactors(ports);
    if (!entry_.clipPlanes.empty() && llvm::none_of(ports, writesPosition))
      context_.report(entry_.function->range, NothingToClip, entry_.name);
  }

 private:
  void checkElement(const Port& port, const Element& element) {
    const Type* leaf = element.type->withoutArrays();
    if (!(leaf->isNumeric() || leaf->isEnum()) || element.rows() == 0) {
      context_.report(element.range, NotPassable, element.name.empty() ? port.function->name : element.name,
                      element.type);
    } else if (element.semantic.name.empty() && element.name.empty()) {
      context_.report(element.range, MissingResultSemantic, port.function->name);
    } else if (element.semantic.name.empty()) {
      context_.report(element.range, MissingSemantic, isOutput(port.point) ? "output" : "input", element.name,
                      entry_.stage);
    } else if (element.systemValue) {
      checkSystemValue(port, element, *element.systemValue);
    } else {
      checkUserSemantic(port, element);
    }
    if (port.point == SignaturePoint::PixelIn && standsInForDxcSpirv(context_.options)) checkInterpolation(element);
    const std::optional<uint32_t> blendIndex = element.annotations->index;
    if (blendIndex && (*blendIndex > 1 || port.point != SignaturePoint::PixelOut || element.location != 0U) &&
        !targetsDirect3D(context_.options))
      context_.report(element.range, BadBlendIndex);
  }

  /// For DXIL, its validator's rules cover these.
  void checkInterpolation(const Element& element) {
    const Interpolation& mode = element.annotations->interpolation;
    const Type* leaf = element.type->withoutArrays();
    if (!element.systemValue && leaf->isNumeric() && !isFloat(leaf->scalar) &&
        (mode.linear || mode.centroid || mode.noPerspective || mode.sample))
      context_.report(element.range, BadInterpolation, "an integer", "interpolated; mark it 'nointerpolation'");
    if (!element.is(SystemValue::Barycentrics)) return;
    if (mode.flat)
      context_.report(element.range, BadInterpolation, "SV_Barycentrics", "'nointerpolation'");
    else if (std::exchange(hasBarycentrics_[mode.noPerspective ? 1 : 0], true))
      context_.report(element.range, BadInterpolation, "two SV_Barycentrics", "alike; mark just one 'noperspective'");
  }

  void checkUserSemantic(const Port& port, const Element& element) {
    const SystemValueInfo* named = findSystemValue(element.semantic.name);
    if (!element.annotations->builtin.empty() && !targetsDirect3D(context_.options))
      context_.report(element.range, UnknownBuiltin, element.annotations->builtin);
    else if (named ? !(named->carried | named->arbitrary).has(port.point) : !takesUserSemantics(port.point))
      context_.report(element.range, WrongPlace, element.semantic, port.point);
    else if (!named && element.semantic.name.starts_with_insensitive("SV_"))
      context_.report(element.range, UnknownSystemValue, element.semantic.name);
  }

  void checkSystemValue(const Port& port, const Element& element, const SystemValueInfo& info) {
    if (!info.points.has(port.point) && !info.carried.has(port.point)) {
      context_.report(element.range, WrongPlace, info.name, port.point);
      return;
    }
    if (context_.options.shaderModel < info.shaderModel)
      context_.report(element.range, AttributeNeedsModel, info.name, modelName(info.shaderModel));
    const uint32_t lastIndex = info.value == SystemValue::Target             ? kLastTarget
                               : info.value == SystemValue::TessFactor       ? 3
                               : info.value == SystemValue::Barycentrics     ? 1
                               : info.value == SystemValue::InsideTessFactor ? 1
                                                                             : 0;
    const uint64_t extent = isTessFactor(info.value) ? leafCount(element.type) : lastIndex == 0 ? 1 : element.rows();
    if (element.semantic.index + extent - 1 > lastIndex && (lastIndex != 0 || targetsDirect3D(context_.options)) &&
        !isDistance(info.value))
      context_.report(element.range, IndexTooLarge, info.name, lastIndex);
    if (info.value != SystemValue::Target) checkType(port, element, info);
  }

  void checkType(const Port& port, const Element& element, const SystemValueInfo& info) {
    const uint64_t count = leafCount(element.type);
    const bool fills = !isOutput(port.point) || count == info.components;
    const bool fits =
        info.components == 0 || (count <= info.components && fills && (count == 1 || element.type->isVector()));
    const ScalarKind scalar = element.type->withoutArrays()->scalar;
    const bool suits = isFloat(scalar) == isFloat(info.scalar) && bitWidth(scalar) <= 32;
    const bool isStrict = isThreadId(info.value) || isDistance(info.value) || !element.annotations->builtin.empty() ||
                          isOneOf(info.value, SystemValue::Position, SystemValue::InnerCoverage);
    if (!fits || (isStrict && !suits))
      context_.report(element.range, WrongType, info.name, wantedType(info), element.type);
    else if (!suits)
      context_.report(element.range, WrongComponentType, info.name, wantedType(info), element.type);
  }

  void checkUnique(const Port& port, const Element& element) {
    // A patch constant function sees the hull shader's own control points again.
    if (port.function != entry_.function && port.point != SignaturePoint::PatchOut) return;
    // These inputs take no room in a signature, so any number of parameters may read them.
    if (!isOutput(port.point) && !takesUserSemantics(port.point)) return;
    const std::string place = std::to_string(static_cast<unsigned>(port.point) * 8 + port.stream) + ":";
    for (Semantic each = element.semantic; each.index < element.semantic.index + element.rows(); ++each.index) {
      const auto [other, isNew] = seen_.try_emplace(place + each.key(), &element);
      if (isNew) continue;
      // DXC's SPIR-V compares semantics as they are written, and not those of its own built-ins.
      const Annotations& earlier = *other->second->annotations;
      const bool isSameText = !earlier.semantic.empty() && earlier.semantic == element.annotations->semantic &&
                              &earlier != element.annotations && earlier.builtin.empty() &&
                              element.annotations->builtin.empty();
      context_.report(element.range, isSameText ? SemanticRepeated : SemanticOverlaps(context_.options), each)
          .note(other->second->range, OtherHere);
      return;
    }
  }

  /// A patch constant function may declare the control points with a struct of its own.
  void checkControlPoints(llvm::ArrayRef<Port> ports) {
    llvm::StringMap<uint64_t> widths;
    for (const Port& port : ports) {
      if (port.point != SignaturePoint::HullPointIn && port.point != SignaturePoint::HullPointOut) continue;
      for (const Element& element : port.elements) {
        for (Semantic row = element.semantic; row.index < element.semantic.index + element.rows(); ++row.index) {
          uint64_t& width = widths[(isOutput(port.point) ? "out " : "in ") + row.key()];
          const uint64_t wanted = leafCount(element.type) / element.rows();
          if (port.function == entry_.function) width = wanted;
          if (wanted <= width || (width == 0 && !isOutput(port.point))) continue;
          context_.report(element.range, NotInControlPoint, row, element.type);
          return;
        }
      }
    }
  }

  /// The ports of one point share the limit, but a patch constant function sees the control points again.
  void checkDistances(llvm::ArrayRef<Port> ports) {
    std::map<std::pair<SignaturePoint, uint32_t>, uint64_t> totals;
    for (const Port& port : ports) {
      if (port.function != entry_.function) continue;
      for (const Element& element : port.elements) {
        if (!element.systemValue || !isDistance(element.systemValue->value)) continue;
        if ((totals[{port.point, port.stream}] += leafCount(element.type)) <= kMaxDistances) continue;
        context_.report(element.range, TooManyDistances);
        return;
      }
    }
  }

  void checkTessFactors(llvm::ArrayRef<Port> ports) {
    const auto hasFactor = [](const Port& port) {
      return llvm::any_of(
          port.elements, [](const Element& each) { return each.systemValue && isTessFactor(each.systemValue->value); });
    };
    if (context_.options.convention == Convention::Dxc && llvm::none_of(ports, hasFactor)) {
      context_.report(findAttribute(*entry_.function, "patchconstantfunc")->range, NoTessFactors,
                      entry_.patchConstantFunction->name);
      return;
    }
    const Primitive domain = entry_.inputPrimitive;
    const uint64_t inside = domain == Primitive::Quad ? 2 : domain == Primitive::Triangle ? 1 : 0;
    for (const auto& [value, wanted] :
         {std::pair(SystemValue::TessFactor, inside + 2), {SystemValue::InsideTessFactor, inside}}) {
      uint64_t count = 0;
      for (const Port& port : ports)
        for (const Element& element : port.elements)
          if (element.is(value)) count += leafCount(element.type);
      if (count != wanted)
        context_.report(entry_.patchConstantFunction->range, TessFactorCount, wanted, infoOf(value).name, count);
    }
  }

  const EntryContext& context_;
  const EntryPoint& entry_;
  llvm::StringMap<const Element*> seen_;
  std::array<bool, 2> hasBarycentrics_ = {};  ///< With perspective, and without.
};

void checkTargetIndex(const EntryContext& context, const Annotations& declared, const Type* type, SourceRange range,
                      llvm::DenseSet<const Type*>& seen) {
  if (declared.semantic.starts_with_insensitive("SV_Target") && Semantic::parse(declared.semantic).index > kLastTarget)
    context.report(range, IndexTooLarge, "SV_Target", kLastTarget);
  if (!type->isStruct() || !seen.insert(type).second) return;
  for (const Field& field : type->record->fields)
    checkTargetIndex(context, *field.annotations, field.type, field.range, seen);
}

}  // namespace

void checkTargetIndices(const EntryContext& context) {
  llvm::DenseSet<const Type*> seen;
  for (const Function* function : context.unit.functions) {
    checkTargetIndex(context, *function->annotations, function->result, function->range, seen);
    for (const Variable* parameter : function->parameters)
      if (parameter->direction == Direction::Out)
        checkTargetIndex(context, *parameter->annotations, parameter->type, parameter->range, seen);
  }
}

void checkSemantics(const EntryContext& context, const EntryPoint& entry) { SemanticChecker(context, entry).run(); }

}  // namespace hlsl2x::link
