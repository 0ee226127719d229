#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "support/containers.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;
using ir::SystemValue;
using ir::Variable;

/// Empty if Metal has no such value.
llvm::StringRef attributeOf(SystemValue value) {
  switch (value) {
    case SystemValue::Position: return "position";
    case SystemValue::PointSize: return "point_size";
    case SystemValue::VertexId: return "vertex_id";
    case SystemValue::InstanceId: return "instance_id";
    case SystemValue::StartVertexLocation: return "base_vertex";
    case SystemValue::StartInstanceLocation: return "base_instance";
    case SystemValue::PrimitiveId: return "primitive_id";
    case SystemValue::IsFrontFace: return "front_facing";
    case SystemValue::SampleIndex: return "sample_id";
    case SystemValue::Coverage: return "sample_mask";
    case SystemValue::StencilRef: return "stencil";
    case SystemValue::Depth: return "depth(any)";
    case SystemValue::DepthGreaterEqual: return "depth(greater)";
    case SystemValue::DepthLessEqual: return "depth(less)";
    case SystemValue::RenderTargetArrayIndex: return "render_target_array_index";
    case SystemValue::ViewportArrayIndex: return "viewport_array_index";
    case SystemValue::ViewId: return "amplification_id";
    case SystemValue::Barycentrics: return "barycentric_coord";
    case SystemValue::DispatchThreadId: return "thread_position_in_grid";
    case SystemValue::GroupId: return "threadgroup_position_in_grid";
    case SystemValue::GroupThreadId: return "thread_position_in_threadgroup";
    case SystemValue::GroupIndex: return "thread_index_in_threadgroup";
    case SystemValue::CullPrimitive: return "primitive_culled";
    default: return "";
  }
}

/// With the comma that puts it after another attribute.
std::string interpolationOf(const ir::Interpolation& mode) {
  if (mode.flat) return ", flat";
  if (!mode.sample && !mode.centroid && !mode.noPerspective) return "";
  const std::string where = mode.sample ? ", sample" : mode.centroid ? ", centroid" : ", center";
  return where + (mode.noPerspective ? "_no_perspective" : "_perspective");
}

bool isEvaluation(const Expr* expr) {
  return expr->is(ir::Family::Interpolant) && !expr->is(Intrinsic::AttributeAtVertex);
}

/// Metal shades every pixel, which is rate 0, and has one device for each pipeline.
bool isAlwaysZero(SystemValue input) { return input == SystemValue::ShadingRate || input == SystemValue::DeviceIndex; }

bool isInterpolated(const Variable* input) {
  return input->varying->systemValue == SystemValue::None && !input->varying->interpolation.flat;
}

class InterfaceLowering {
 public:
  explicit InterfaceLowering(Program& program)
      : program_(program), entry_(program.entry), module_(program.context.module), build_(module_) {}

  void run() {
    if (module_.hasIntrinsic(ir::Family::Interpolant)) {
      ir::forEachExpr(module_, [&](Expr*& expr) {
        if (isEvaluation(expr)) interpolants_.insert(ir::rootVariable(expr->operand(0)));
      });
    }
    for (Variable* variable : entry_.interface)
      if (variable->storage == ir::Storage::Input) addInput(variable);
    for (Variable* variable : entry_.interface)
      if (variable->storage == ir::Storage::Output) addOutput(variable);
    completeOutputs();
    if (program_.context.diagnostics.hasErrors()) return;
    for (ir::Function* function : module_.functions)
      ir::forEachExpr(function->body, [&](Expr*& expr) { expr = rewrite(expr); });
    if (entry_.stage != Stage::Mesh) adoptSourceNames();
    if (depth_ != nullptr) clampDepth();

    // A builtin that an earlier pass added may have been pruned since.
    llvm::erase_if(module_.globals, [](const Variable* global) {
      return global->storage == ir::Storage::Input || global->storage == ir::Storage::Output;
    });
    for (const auto& [builtin, attribute] : program_.builtins) module_.globals.push_back(builtin);
  }

 private:
  struct Place {
    StageStruct* owner = nullptr;
    unsigned field = 0;
  };

  static std::string nameInMessages(const Variable* variable) {
    const llvm::StringRef builtin = variable->annotations->builtin;
    return "'" + (builtin.empty() ? variable->varying->semantic : builtin).str() + "'";
  }

  bool isArrayed(const StageStruct& owner) const {
    return entry_.stage == Stage::Mesh || &owner == &program_.controlPoint;
  }

  void createStruct(StageStruct& owner) {
    if (&owner == &program_.controlPoint) {
      owner.record = module_.addStruct("ControlPointIn");
      controlPoints_ = addMember(program_.input, "controlPoints",
                                 module_.arrayType(owner.record->type, entry_.inputControlPoints), {})
                           .field;
      return;
    }
    const bool isInput = &owner == &program_.input, isPrimitive = &owner == &program_.primitive;
    const llvm::StringRef stage = entry_.stage == Stage::Pixel ? "Fragment" : isPrimitive ? "Primitive" : "Vertex";
    owner.record = module_.addStruct(module_.arena.save(stage + (isInput ? "In" : "Out")));
    if (entry_.stage != Stage::Mesh) {
      owner.variable = module_.addVariable(isInput ? "in" : "out", owner.record->type, ir::Storage::Static);
      owner.variable->generated = true;
      return;
    }
    const uint32_t count = std::max(1U, isPrimitive ? entry_.maxPrimitives : entry_.maxVertices);
    owner.variable = module_.addVariable(isPrimitive ? "primitives" : "vertices",
                                         module_.arrayType(owner.record->type, count), ir::Storage::Groupshared);
  }

  Place addMember(StageStruct& owner, const llvm::Twine& name, const ir::Type* type, StageStruct::Member member) {
    if (owner.record == nullptr) createStruct(owner);
    owner.record->fields.push_back({.name = module_.arena.save(name), .type = type});
    owner.members.push_back(std::move(member));
    return {&owner, static_cast<unsigned>(owner.members.size() - 1)};
  }

  void addMember(StageStruct& owner, Variable* variable, StageStruct::Member member) {
    const ir::Type* type = isArrayed(owner) ? variable->type->element : variable->type;
    if (ir::bitWidth(type->withoutArrays()->scalar) == 64) program_.refuse(variable->range, "64-bit inputs or outputs");
    llvm::StringRef name = variable->name;
    name.consume_front(variable->storage == ir::Storage::Input ? "in_" : "out_");
    // A pipeline refuses an output with fewer components than its attachment has.
    if (variable->varying->systemValue == SystemValue::Target) type = ir::vectorType(type->scalar, 4);
    places_[variable] = addMember(owner, name, type, std::move(member));
  }

  /// Metal links stages by name, so they match by semantic as in Direct3D. With DXC's conventions the name is the
  /// location, as SPIRV-Cross spells it.
  std::string userAttribute(const Variable* variable) const {
    const ir::Varying& varying = *variable->varying;
    if (program_.context.options.convention == Convention::Dxc || variable->annotations->location)
      return "user(locn" + std::to_string(varying.location) + ")";
    return "user(" + varying.semantic.upper() + std::to_string(varying.semanticIndex) + ")";
  }

  void addUserInput(Variable* input) {
    const ir::Varying& varying = *input->varying;
    if (entry_.stage != Stage::Pixel) {
      if (varying.location > 30) program_.refuse(input->range, "more than 31 vertex attributes");
      return addMember(varying.rate == ir::Rate::PerVertex ? program_.controlPoint : program_.input, input,
                       {"attribute(" + std::to_string(varying.location) + ")"});
    }
    if (!interpolants_.contains(input) || !isInterpolated(input))
      return addMember(program_.input, input, {userAttribute(input) + interpolationOf(varying.interpolation)});
    program_.needVersion(23, input->range, "evaluating an attribute");
    addMember(program_.input, input,
              {userAttribute(input), varying.interpolation.noPerspective ? "no_perspective" : "perspective"});
  }

  void addInput(Variable* input) {
    const SystemValue value = input->varying->systemValue;
    const llvm::StringRef attribute = attributeOf(value);
    if (input->varying->rate == ir::Rate::PerVertex && entry_.stage == Stage::Pixel)
      return program_.refuse(input->range, "'GetAttributeAtVertex'");
    if (value == SystemValue::None) return addUserInput(input);
    if (value == SystemValue::HelperInvocation || isAlwaysZero(value)) return;
    if (interpolants_.contains(input) && ir::isFloat(input->type->withoutArrays()->scalar))
      return program_.refuse(input->range, "way to evaluate " + nameInMessages(input) + " at another place");
    if (value == SystemValue::ClipDistance) {
      for (unsigned i = 0; i < input->type->length; ++i)
        places_.try_emplace(input, addClipDistanceCopy(program_.input, i));
      return;
    }
    if (attribute.empty() || (value == SystemValue::ViewId && entry_.stage == Stage::Hull))
      return program_.refuse(input->range, nameInMessages(input));

    if (value == SystemValue::PrimitiveId || value == SystemValue::Barycentrics || value == SystemValue::ViewId)
      program_.needVersion(program_.isIos() || value == SystemValue::ViewId ? 23 : 22, input->range,
                           nameInMessages(input));
    if (value == SystemValue::Barycentrics) return addBarycentrics(input);
    llvm::StringRef name = input->name;
    name.consume_front("in_");
    builtins_[input] = program_.builtin(attribute, name, input->type);
  }

  void addBarycentrics(Variable* input) {
    const ir::Interpolation& mode = input->varying->interpolation;
    if (std::exchange(hasBarycentrics_, true) || mode.centroid || mode.sample)
      program_.refuse(input->range, "second set of barycentrics, or any but those at the pixel's centre");
    addMember(program_.input, input, {"barycentric_coord" + interpolationOf(mode)});
  }

  Place addClipDistanceCopy(StageStruct& owner, unsigned index) {
    const std::string name = "clip" + std::to_string(index);
    return addMember(owner, name, ir::floatType(), {.attributes = "user(" + name + ")", .copiedClipDistance = index});
  }

  void addOutput(Variable* output) {
    const ir::Varying& varying = *output->varying;
    StageStruct& owner = varying.rate == ir::Rate::PerPrimitive ? program_.primitive : program_.output;
    std::string attribute = attributeOf(varying.systemValue).str();
    switch (varying.systemValue) {
      case SystemValue::None: return addMember(owner, output, {userAttribute(output)});
      case SystemValue::PrimitiveIndices:
        builtins_[output] = program_.meshIndices =
            module_.addVariable("indices", output->type, ir::Storage::Groupshared);
        return;
      case SystemValue::ClipDistance: {
        addMember(owner, output, {.attributes = "clip_distance", .isClipDistances = true});
        const uint32_t count = owner.record->fields.back().type->length;
        for (unsigned i = 0; i < count; ++i) addClipDistanceCopy(owner, i);
        return;
      }
      case SystemValue::Target:
        attribute = "color(" + std::to_string(varying.location) + (varying.blendIndex != 0 ? "), index(1)" : ")");
        break;
      case SystemValue::Position:
        hasPosition_ = true;
        if (output->annotations->precise) attribute += ", invariant";
        break;
      default: break;
    }
    if (attribute.empty()) return program_.refuse(output->range, nameInMessages(output));
    if (entry_.earlyDepthStencil && (attribute.starts_with("depth") || attribute == "stencil"))
      program_.refuse(output->range,
                      llvm::Twine(attribute == "stencil" ? "stencil" : "depth") + " output with [earlydepthstencil]");
    if (attribute.starts_with("depth")) depth_ = output;
    addMember(owner, output, {attribute});
  }

  /// Direct3D clamps a depth output to the viewport's range, which is within 0 to 1. Metal does not.
  void clampDepth() {
    const auto depth = [&] { return rewriteVariable(build_.use(depth_)); };
    build_.range = {};
    entry_.function->body.push_back(
        build_.store(depth(), build_.intrinsic(Intrinsic::Saturate, depth_->type, depth())));
  }

  void completeOutputs() {
    const bool isMesh = entry_.stage == Stage::Mesh;
    const bool needsPosition = isMesh || (entry_.stage != Stage::Pixel && program_.output.record != nullptr);
    if (needsPosition && !hasPosition_)
      addMember(program_.output, "position", ir::vectorType(ir::ScalarKind::Float, 4), {"position"});
    if (isMesh) program_.builtin("thread_index_in_threadgroup", "threadIndex", ir::uintType());
    if (isMesh || entry_.stage == Stage::Amplification) {
      program_.meshCounts = module_.addVariable(isMesh ? "meshCounts" : "meshGroups",
                                                ir::vectorType(ir::ScalarKind::UInt, isMesh ? 2 : 3),
                                                isMesh ? ir::Storage::Groupshared : ir::Storage::Static);
    }
  }

  /// Where the entry point only copies a builtin to a local, the builtin takes the local's place.
  void adoptSourceNames() {
    const auto copiedBuiltin = [](const ir::Stmt* stmt) -> Variable* {
      const Expr* value = stmt->is(ir::StmtKind::Declare) ? stmt->variable->initialiser : nullptr;
      const bool copiesVariable = value != nullptr && value->is(ExprKind::Variable);
      return copiesVariable && value->variable->storage == ir::Storage::Input ? value->variable : nullptr;
    };
    if (llvm::none_of(entry_.function->body, copiedBuiltin)) return;
    llvm::DenseMap<const Variable*, unsigned> uses;
    ir::forEachExpr(module_, [&](Expr*& expr) {
      if (expr->is(ExprKind::Variable) && expr->variable->storage == ir::Storage::Input) ++uses[expr->variable];
    });
    llvm::DenseMap<const Variable*, Variable*> adopted;
    std::erase_if(entry_.function->body, [&](const ir::Stmt* stmt) {
      Variable* builtin = copiedBuiltin(stmt);
      if (builtin == nullptr || uses.lookup(builtin) != 1) return false;
      builtin->name = stmt->variable->name;
      adopted[stmt->variable] = builtin;
      return true;
    });
    if (adopted.empty()) return;
    ir::forEachExpr(entry_.function->body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Variable)) expr->variable = lookupOr(adopted, expr->variable, expr->variable);
    });
  }

  Expr* rewrite(Expr* expr) {
    build_.at(expr);
    if (expr->is(ExprKind::Variable)) return rewriteVariable(expr);
    if (expr->is(ExprKind::Index)) return rewriteIndex(expr);
    if (isEvaluation(expr)) return rewriteEvaluation(expr);
    if (expr->is(Intrinsic::WaveLaneIndex))
      return build_.use(program_.builtin("thread_index_in_simdgroup", "laneIndex", expr->type));
    if (expr->is(Intrinsic::WaveLaneCount)) return laneCount();
    if (expr->is(Intrinsic::WaveBallot))
      return build_.intrinsic(expr->intrinsic, expr->type, {expr->operand(0), laneCount()});
    if (expr->is(Intrinsic::IsHelperLane) && entry_.stage != Stage::Pixel) return build_.boolean(false);
    if (!expr->is(Intrinsic::SetMeshOutputCounts) && !expr->is(Intrinsic::DispatchMesh)) return expr;
    const ir::Type* counts = program_.meshCounts->type;
    return build_.assign(build_.use(program_.meshCounts),
                         build_.construct(counts, expr->operands.take_front(counts->columns)));
  }

  Expr* rewriteVariable(Expr* use) {
    Variable* variable = use->variable;
    if (variable->varying == nullptr) return use;
    const SystemValue value = variable->varying->systemValue;
    if (Variable* builtin = builtins_.lookup(variable)) {
      const ir::Interpolation& mode = variable->varying->interpolation;
      const bool isMoved = value == SystemValue::Position && (mode.sample || mode.centroid);
      return isMoved ? movedPosition(builtin, mode.sample ? offsetOf(sampleId()) : centroidOffset())
                     : build_.use(builtin);
    }
    if (isAlwaysZero(value)) return build_.zero(use->type);
    if (value == SystemValue::HelperInvocation) return build_.intrinsic(Intrinsic::IsHelperLane, use->type, {});
    const Place place = places_.lookup(variable);
    if (place.owner == nullptr || isArrayed(*place.owner)) return use;

    const auto member = [&](unsigned offset) {
      return build_.member(build_.use(place.owner->variable), place.field + offset);
    };
    const StageStruct::Member& declared = place.owner->members[place.field];
    if (declared.copiedClipDistance) return build_.constructEach(use->type, member);
    if (value == SystemValue::Target) return build_.slice(member(0), 0, use->type->columns);
    return declared.interpolant.empty() ? member(0) : interpolated(member(0), variable->varying->interpolation);
  }

  Expr* sampleId() { return build_.use(program_.builtin("sample_id", "sampleId", ir::uintType())); }

  Expr* laneCount() { return build_.use(program_.builtin("threads_per_simdgroup", "laneCount", ir::uintType())); }

  Expr* offsetOf(Expr* sample) {
    return build_.intrinsic(Intrinsic::TargetSamplePosition, ir::vectorType(ir::ScalarKind::Float, 2), sample);
  }

  /// Direct3D's centroid is the pixel's centre if all samples are covered, and otherwise the first that is.
  Expr* centroidOffset() {
    const auto coverage = [&] { return build_.use(program_.builtin("sample_mask", "coverage", ir::uintType())); };
    const auto count = [&](Intrinsic which, Expr* bits) { return build_.intrinsic(which, ir::uintType(), bits); };
    Expr* all = build_.intrinsic(Intrinsic::TargetSampleCount, ir::uintType(), {});
    Expr* covered = build_.binary(ir::BinaryOp::Remainder, count(Intrinsic::CountBits, coverage()), all);
    Expr* lowest = build_.binary(ir::BinaryOp::And, coverage(), build_.unary(ir::UnaryOp::Negate, coverage()));
    Expr* offset = offsetOf(count(Intrinsic::FirstBitHigh, lowest));
    return build_.conditional(build_.convert(covered, ir::boolType()), offset, build_.zero(offset->type));
  }

  /// Metal's position is always the pixel's centre.
  Expr* movedPosition(Variable* position, Expr* offset) {
    return build_.binary(ir::BinaryOp::Add, build_.use(position),
                         build_.construct(position->type, {offset, build_.f32(0), build_.f32(0)}));
  }

  Expr* rewriteIndex(Expr* element) {
    const Expr* array = element->operand(0);
    if (const Place place = array->is(ExprKind::Variable) ? places_.lookup(array->variable) : Place(); place.owner) {
      Expr* all = place.owner->variable ? build_.use(place.owner->variable)
                                        : build_.member(build_.use(program_.input.variable), controlPoints_);
      return build_.member(build_.index(all, element->operand(1)), place.field);
    }
    const std::optional<ir::Scalar> index = ir::literalValue(element->operand(1));
    const bool isClipInput = array->is(ExprKind::Construct) && array->type->isArray() && program_.input.variable &&
                             ir::rootVariable(array->operand(0)) == program_.input.variable;
    return isClipInput && index && index->bits < array->operands.size() ? array->operand(index->bits) : element;
  }

  /// An interpolant where its declaration would have put it. Snapping to no offset is the pixel's centre.
  Expr* interpolated(Expr* interpolant, const ir::Interpolation& mode) {
    if (mode.sample) return build_.intrinsic(Intrinsic::EvaluateAtSample, interpolant->type, {interpolant, sampleId()});
    if (mode.centroid) return build_.intrinsic(Intrinsic::EvaluateAtCentroid, interpolant->type, interpolant);
    Expr* centre = build_.integer(ir::vectorType(ir::ScalarKind::Int, 2), 0);
    return build_.intrinsic(Intrinsic::EvaluateSnapped, interpolant->type, {interpolant, centre});
  }

  /// The operand has been rewritten to a plain read, which this evaluation replaces. A flat input has none.
  Expr* rewriteEvaluation(Expr* evaluation) {
    Expr* whole = evaluation->operand(0);
    Expr** read = &whole;
    while (ir::isAccess(*read)) read = &(*read)->operand(0);
    if (!isEvaluation(*read)) return whole;
    evaluation->operand(0) = (*read)->operand(0);
    evaluation->type = (*read)->type;
    *read = evaluation;
    return whole;
  }

  Program& program_;
  const ir::EntryPoint& entry_;
  ir::Module& module_;
  ir::Builder build_;
  llvm::DenseSet<const Variable*> interpolants_;
  llvm::DenseMap<const Variable*, Place> places_;
  llvm::DenseMap<const Variable*, Variable*> builtins_;
  unsigned controlPoints_ = 0;  ///< The field of a domain shader's input.
  Variable* depth_ = nullptr;
  bool hasPosition_ = false;
  bool hasBarycentrics_ = false;
};

}  // namespace

void lowerInterface(lower::Context&, Program& program) { InterfaceLowering(program).run(); }

}  // namespace hlsl2x::msl
