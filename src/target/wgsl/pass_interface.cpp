#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "support/one_of.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

/// Empty if WGSL has none.
llvm::StringRef builtinFor(SystemValue value, Stage stage, bool isOutput) {
  switch (value) {
    case SystemValue::Position: return "position";
    case SystemValue::ClipDistance: return isOutput ? "clip_distances" : "";
    case SystemValue::VertexId: return "vertex_index";
    case SystemValue::InstanceId: return "instance_index";
    case SystemValue::PrimitiveId: return stage == Stage::Pixel ? "primitive_index" : "";
    case SystemValue::IsFrontFace: return "front_facing";
    case SystemValue::SampleIndex: return "sample_index";
    case SystemValue::Coverage: return "sample_mask";
    case SystemValue::Depth:
    case SystemValue::DepthGreaterEqual:
    case SystemValue::DepthLessEqual: return "frag_depth";
    case SystemValue::DispatchThreadId: return "global_invocation_id";
    case SystemValue::GroupId: return "workgroup_id";
    case SystemValue::GroupThreadId: return "local_invocation_id";
    case SystemValue::GroupIndex: return "local_invocation_index";
    default: return "";
  }
}

/// WebGPU refuses a target that has fewer components than its attachment.
const Type* declaredTypeOf(const Variable& output) {
  return output.varying->systemValue == SystemValue::Target ? vectorType(output.type->scalar, 4) : output.type;
}

std::string interpolationOf(const Variable& variable) {
  const Interpolation& asked = variable.varying->interpolation;
  if (asked.flat || !isFloat(variable.type->scalar)) return "@interpolate(flat) ";
  const std::string sampling = asked.sample ? ", sample" : asked.centroid ? ", centroid" : "";
  if (!asked.noPerspective && sampling.empty()) return "";
  return (asked.noPerspective ? "@interpolate(linear" : "@interpolate(perspective") + sampling + ") ";
}

class InterfacePasser {
 public:
  explicit InterfacePasser(Program& program)
      : program_(program), module_(program.module), entry_(program.entry), b_(module_, entry_.function->range) {}

  void run() {
    if (module_.hasIntrinsic(Family::WaveVote | Family::PixelState))
      forEachExpr(module_, [&](Expr*& expr) { readLaneState(expr); });
    b_.range = entry_.function->range;
    if (entry_.waveSizeMin != 0) fixWaveSize();
    if (entry_.earlyDepthStencil) checkEarlyTests();
    blends_ = llvm::any_of(entry_.interface, [](const Variable* each) { return each->varying->blendIndex != 0; });
    if (blends_) checkBlending();

    std::erase_if(module_.globals, [](const Variable* global) { return isInterface(global->storage); });
    std::erase_if(entry_.interface, [&](Variable* variable) { return readsDrawParameter(*variable); });
    for (Variable* variable : entry_.interface)
      if (variable->storage == Storage::Input) passInput(*variable);
    fillMirrors();
    returnOutputs();
    forEachExpr(entry_.function->body, [&](Expr*& expr) {
      if (const Expr* other = expr->is(ExprKind::Variable) ? replaced_.lookup(expr->variable) : nullptr)
        expr = b_.clone(other);
      if (expr->is(ExprKind::Assign) && expr->type != expr->operand(0)->type) widen(*expr);
    });
  }

 private:
  void widen(Expr& store) {
    store.type = store.operand(0)->type;
    ExprList parts = {store.operand(1)};
    for (unsigned index = parts[0]->type->columns; index < 4; ++index)
      parts.push_back(b_.at(parts[0]).integer(partType(store.type), index == 3 ? 1 : 0));
    store.operand(1) = b_.construct(store.type, parts);
  }

  /// A helper lane covers no sample.
  void readLaneState(Expr*& use) {
    if (!use->is(ExprKind::Intrinsic)) return;
    b_.at(use);
    if (use->is(Intrinsic::WaveLaneIndex)) use = b_.use(program_.mirrorOf("subgroup_invocation_id"));
    if (use->is(Intrinsic::WaveLaneCount)) use = b_.use(program_.mirrorOf("subgroup_size"));
    if (use->is(Intrinsic::IsHelperLane))
      use = entry_.stage == Stage::Pixel
                ? b_.binary(BinaryOp::Equal, b_.use(program_.mirrorOf("sample_mask")), b_.u32(0))
                : b_.boolean(false);
  }

  /// WebGPU tests early only where that cannot be told from testing late.
  void checkEarlyTests() const {
    bool shows = program_.hasEffects || llvm::any_of(entry_.interface, [](const Variable* each) {
                   const SystemValue value = each->varying->systemValue;
                   return each->storage == Storage::Output && (isDepth(value) || value == SystemValue::Coverage);
                 });
    for (const Function* function : module_.functions)
      forEachOuterStmt(function->body, [&](Stmt& stmt) { shows |= stmt.is(StmtKind::Discard); });
    if (shows)
      program_.refuse(b_.range,
                      "'earlydepthstencil' for a shader that discards, or writes depth, coverage or resources");
  }

  /// WebGPU wants each row of a group to be whole waves, so a narrower group is declared as one row.
  void fixWaveSize() {
    const uint32_t size = entry_.waveSizePreferred != 0 ? entry_.waveSizePreferred : entry_.waveSizeMin;
    const auto [x, y, z] = entry_.threadGroupSize;
    if (x * y * z % size != 0) program_.refuse(b_.range, "wave size that does not divide the number of threads");
    program_.extensions.insert({"subgroups", "subgroup_size_control"});
    program_.subgroupSize = size;
    if (x % size != 0) program_.workgroupSize = {x * y * z, 1, 1};
  }

  /// SV_GroupThreadID or SV_DispatchThreadID, in a group that is declared as one row.
  Expr* threadInRow(const Variable& input) {
    const std::array<uint32_t, 3>& size = entry_.threadGroupSize;
    const auto vector = [&](const std::array<uint32_t, 3>& parts) {
      return b_.constructEach(input.type, [&](unsigned axis) { return b_.u32(parts[axis]); });
    };
    Expr* index = b_.use(parameterFor(attributeOf("local_invocation_index"), "in_groupIndex", uintType()));
    Expr* steps = b_.binary(BinaryOp::Divide, index, vector({1, size[0], size[0] * size[1]}));
    Expr* local = b_.binary(BinaryOp::Remainder, steps, vector(size));
    if (input.varying->systemValue == SystemValue::GroupThreadId) return local;
    Expr* group = b_.use(parameterFor(attributeOf("workgroup_id"), "in_groupID", input.type));
    return b_.binary(BinaryOp::Add, b_.binary(BinaryOp::Multiply, group, vector(size)), local);
  }

  void checkBlending() {
    program_.extensions.insert("dual_source_blending");
    llvm::SmallVector<const Variable*> targets;
    for (const Variable* variable : entry_.interface)
      if (variable->varying->systemValue == SystemValue::Target) targets.push_back(variable);
    const auto isAtZero = [](const Variable* each) {
      return each->varying->location == 0 && each->varying->blendIndex < 2;
    };
    if (targets.size() != 2 || targets[0]->type->scalar != targets[1]->type->scalar || !llvm::all_of(targets, isAtZero))
      program_.refuse(b_.range, "dual-source blending but of two outputs of one type at location 0");
  }

  bool readsDrawParameter(const Variable& input) {
    const SystemValue value = input.varying->systemValue;
    if (!isOneOf(value, SystemValue::StartVertexLocation, SystemValue::StartInstanceLocation)) return false;
    if (drawParameters_ == nullptr) {
      Struct* record = module_.addStruct("DrawParameters");
      record->fields = {{.name = "firstVertex", .type = uintType()}, {.name = "firstInstance", .type = uintType()}};
      const Type* type = module_.objectType({.kind = ObjectKind::ConstantBuffer}, record->type);
      drawParameters_ = module_.addVariable("drawParameters", type, Storage::Resource, input.range);
      drawParameters_->generated = true;
      *drawParameters_->binding = {
          .role = ResourceRole::DrawParameters, .used = true, .rule = LayoutRule::WebGpuUniform};
    }
    Expr* given = b_.member(b_.contents(b_.use(drawParameters_)), value == SystemValue::StartVertexLocation ? 0 : 1);
    replaced_[&input] = b_.convert(given, input.type);
    return true;
  }

  std::string attributesOf(const Variable& variable) {
    const Varying& varying = *variable.varying;
    const bool isOutput = variable.storage == Storage::Output;
    if (variable.annotations->spirv) program_.refuse(variable.range, "inline SPIR-V");
    const std::string location = "@location(" + std::to_string(varying.location) + ") ";
    if (varying.systemValue == SystemValue::Target)
      return blends_ ? location + "@blend_src(" + std::to_string(varying.blendIndex) + ") " : location;
    if (varying.systemValue == SystemValue::None)
      return isOutput || entry_.stage == Stage::Pixel ? location + interpolationOf(variable) : location;

    const llvm::StringRef builtin = builtinFor(varying.systemValue, entry_.stage, isOutput);
    const llvm::StringRef written =
        variable.annotations->builtin.empty() ? varying.semantic : variable.annotations->builtin;
    if (builtin.empty()) program_.refuse(variable.range, "'" + written + (isOutput ? "' output" : "' input"));
    if (builtin == "clip_distances" && variable.type->length > 8)
      program_.refuse(variable.range, "room for more than 8 clip distances");
    const bool isInvariant = builtin == "position" && isOutput &&
                             (variable.annotations->precise || program_.context.options.language.strictIeee);
    return attributeOf(builtin) + (isInvariant ? "@invariant " : "");
  }

  std::string attributeOf(llvm::StringRef builtin) {
    if (builtin == "clip_distances" || builtin == "primitive_index") program_.extensions.insert(builtin);
    if (builtin.starts_with("subgroup")) program_.extensions.insert("subgroups");
    return ("@builtin(" + builtin + ") ").str();
  }

  /// The source may ask twice for what the API gives once.
  Variable* parameterFor(const std::string& attributes, const llvm::Twine& name, const Type* type) {
    Variable*& parameter = parameters_[attributes];
    if (parameter == nullptr) {
      parameter = b_.addParameter(entry_.function, name, type);
      program_.attributes[parameter] = attributes;
    }
    return parameter;
  }

  void passInput(Variable& input) {
    const bool isThread =
        isOneOf(input.varying->systemValue, SystemValue::GroupThreadId, SystemValue::DispatchThreadId);
    replaced_[&input] = isThread && program_.workgroupSize != entry_.threadGroupSize
                            ? threadInRow(input)
                            : b_.use(parameterFor(attributesOf(input), input.name, input.type));
  }

  void fillMirrors() {
    Block& body = entry_.function->body;
    for (const auto& [builtin, mirror] : program_.mirrors) {
      Expr* given = b_.use(parameterFor(attributeOf(builtin), "in_" + builtin, uintType()));
      body.insert(body.begin(), b_.store(b_.use(mirror), given));
    }
  }

  void returnOutputs() {
    std::vector<const Variable*> outputs;
    llvm::copy_if(entry_.interface, std::back_inserter(outputs),
                  [](const Variable* each) { return each->storage == Storage::Output; });
    // One that only feeds stream output, or a later stage, has none in Direct3D.
    const bool lacksPosition = entry_.stage == Stage::Vertex && llvm::none_of(outputs, [](const Variable* each) {
                                 return each->varying->systemValue == SystemValue::Position;
                               });
    if (outputs.empty() && !lacksPosition) return;

    Struct* record = module_.addStruct(entry_.stage == Stage::Vertex ? "VertexOutputs" : "FragmentOutputs");
    for (const Variable* output : outputs)
      record->fields.push_back(
          {.name = output->name.drop_front(llvm::StringRef("out_").size()), .type = declaredTypeOf(*output)});
    if (lacksPosition) record->fields.push_back({.name = "position", .type = vectorType(ScalarKind::Float, 4)});
    if (lacksPosition) program_.attributes[&record->fields.back()] = attributeOf("position");

    Function& function = *entry_.function;
    Block start;
    Variable* result = b_.local(start, "out", function.result = record->type);
    for (const auto [index, output] : llvm::enumerate(outputs)) {
      program_.attributes[&record->fields[index]] = attributesOf(*output);
      replaced_[output] = b_.member(b_.use(result), index);
    }
    // Just before the first store to an output.
    const auto first = llvm::find_if(function.body, [](Stmt* stmt) {
      return llvm::any_of(writtenVariables({stmt}),
                          [](const Variable* each) { return each && each->storage == Storage::Output; });
    });
    function.body.insert(first, start.front());
    function.body.push_back(b_.statement(StmtKind::Return, b_.use(result)));
    // Without outputs, the source's own function may have been merged with all its returns.
    forEachOuterStmt(function.body, [&](Stmt& stmt) {
      if (stmt.is(StmtKind::Return) && !stmt.expr) stmt.expr = b_.zero(record->type);
    });
  }

  Program& program_;
  Module& module_;
  EntryPoint& entry_;
  Builder b_;
  bool blends_ = false;
  Variable* drawParameters_ = nullptr;
  std::map<std::string, Variable*> parameters_;  ///< By their attributes.
  llvm::DenseMap<const Variable*, const Expr*> replaced_;
};

}  // namespace

void passInterface(lower::Context&, Program& program) { InterfacePasser(program).run(); }

}  // namespace hlsl2x::wgsl
