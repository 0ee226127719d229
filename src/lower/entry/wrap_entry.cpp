#include "lower/entry/wrap_entry.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/walk.h"
#include "link/coordinates.h"
#include "link/match_stages.h"
#include "lower/analysis/parameter_usage.h"
#include "lower/entry/wrap_payloads.h"
#include "lower/entry/wrap_variables.h"
#include "lower/entry/wrap_wires.h"
#include "support/containers.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;
using link::Port;
using link::SignaturePoint;

/// Declaring one of these makes the shader run for each sample.
bool mattersUnused(const Variable& input) {
  return input.varying &&
         (input.varying->systemValue == SystemValue::SampleIndex || input.varying->interpolation.sample);
}

VariableSet writtenFrom(Function* root) {
  VariableSet written;
  for (const Function* function : reachableFunctions(root)) insertAll(written, writtenVariables(function->body));
  return written;
}

bool usesStaticIn(Function* root, const VariableSet& variables) {
  bool found = false;
  for (const Function* function : reachableFunctions(root))
    forEachExpr(function->body, [&](Expr*& expr) {
      found |= expr->is(ExprKind::Variable) && expr->variable->storage == Storage::Static &&
               variables.contains(expr->variable);
    });
  return found;
}

class EntryWrapper {
 public:
  EntryWrapper(Context& context, const WrapOptions& options, EntryPoint& entry)
      : context_(context),
        module_(context.module),
        chosen_(context.options.stageInterface),
        convention_(context.options.convention),
        options_(options),
        entry_(entry),
        b_(module_, entry.function->range),
        ports_(link::signatureOf(entry, context.options, context.diagnostics)),
        variables_(context, options, entry, ports_),
        change_(context.options, entry),
        earlierChange_(PositionChange::before(context.options, entry)),
        tracesInputs_(entry.stage == Stage::Pixel && module_.hasIntrinsic(Family::Interpolant)) {}

  void run() {
    const std::unique_ptr<link::Boundary> withinSource = connectWithinSource();
    if (withinSource) variables_.adopt(*withinSource);
    for (const Port& port : ports_) wires_.push_back(variables_.wire(port));
    variables_.assignLocations();

    Function* main = addWrapper("main", *entry_.function);
    call(*entry_.function, main->body);
    if (needsPointSize()) variables_.addPointSize();
    if (entry_.stage != Stage::Geometry) storePointSize(b_, main->body, entry_);
    Function* patchWrapper = nullptr;
    if (entry_.patchConstantFunction && options_.direct3DSignature) {
      patchWrapper = addWrapper("patchConstants", *entry_.patchConstantFunction);
      call(*entry_.patchConstantFunction, patchWrapper->body);
    } else if (entry_.patchConstantFunction) {
      Block once = restartStatics();
      call(*entry_.patchConstantFunction, once);
      main->body.push_back(b_.run(b_.intrinsic(Intrinsic::Barrier, voidType(), {b_.u32(0), b_.u32(kGroupSync)})));
      main->body.push_back(b_.branch(b_.binary(BinaryOp::Equal, controlPoint(), b_.u32(0)), std::move(once)));
    }
    entry_.function = main;
    entry_.patchConstantFunction = patchWrapper;
    std::erase_if(entry_.interface, [&](const Variable* variable) {
      return variable->storage == Storage::Input && !keepsUnused() && !read_.contains(variable);
    });
  }

 private:
  std::unique_ptr<link::Boundary> connectWithinSource() {
    if (!entry_.links || !entry_.links->source || options_.direct3DSignature || convention_ == Convention::Dxc)
      return nullptr;
    const auto reads = [&](const Port& port, const link::Element& element) { return mayRead(port, element.path); };
    const bool byPosition = !options_.linksByName && chosen_.varyings.empty() && !chosen_.alphabeticalLocations;
    return link::connectWithinSource(*entry_.links->source, {entry_, ports_, reads}, byPosition, context_.options,
                                     context_.diagnostics);
  }

  bool hasElement(llvm::function_ref<bool(const Port&, const link::Element&)> test) const {
    return llvm::any_of(ports_, [&](const Port& port) {
      return llvm::any_of(port.elements, [&](const link::Element& element) { return test(port, element); });
    });
  }

  bool needsPointSize() const {
    const auto writes = [&](SystemValue value) {
      return hasElement(
          [&](const Port& port, const link::Element& each) { return isOutput(port.point) && each.is(value); });
    };
    return entry_.stage != Stage::Mesh && !link::feedsAnotherStage(entry_) &&
           link::writesPointSize(context_.options, entry_.stage) && writes(SystemValue::Position) &&
           !writes(SystemValue::PointSize);
  }

  /// DXC drops the unread inputs only of stages that take one vertex or pixel.
  bool keepsUnused() const {
    const bool takesArrays = readsPrimitives(entry_.stage);
    return options_.direct3DSignature || chosen_.keepUnused || (takesArrays && convention_ == Convention::Dxc);
  }

  Function* addWrapper(llvm::StringRef name, const Function& wrapped) {
    Function* wrapper = module_.addFunction(name, voidType(), b_.range);
    wrapper->defined = true;
    wrapper->declared = wrapped.declared;
    if (entry_.prologue) wrapper->body.push_back(b_.run(b_.call(entry_.prologue, {})));
    return wrapper;
  }

  /// In Direct3D a patch constant function has statics of its own, so it must not see what a control point left there.
  Block restartStatics() {
    Block block;
    VariableSet changed = writtenFrom(entry_.function);
    if (!usesStaticIn(entry_.patchConstantFunction, changed)) return block;
    if (entry_.prologue) insertAll(changed, writtenFrom(entry_.prologue));
    for (Variable* global : module_.globals)
      if (global->storage == Storage::Static && global->initialiser && changed.contains(global))
        block.push_back(b_.store(b_.use(global), b_.clone(global->initialiser)));
    if (entry_.prologue) block.push_back(b_.run(b_.call(entry_.prologue, {})));
    return block;
  }

  Expr* systemInput(SystemValue value) {
    Variable* variable = variables_.systemInput(value);
    read_.insert(variable);
    return b_.convert(b_.use(variable), uintType());
  }
  Expr* controlPoint() { return systemInput(SystemValue::OutputControlPointId); }

  /// The port for a parameter, or for the result if that is null, in one direction.
  const Port* findPort(const Function& function, const Variable* parameter, bool written) const {
    const auto found = llvm::find_if(ports_, [&](const Port& port) {
      const bool isRead =
          !isOutput(port.point) || (parameter && parameter->annotations->role == ParameterRole::OutputPatch);
      return port.function == &function && port.parameter == parameter && !port.clipPlane && isRead != written;
    });
    return found == ports_.end() ? nullptr : &*found;
  }
  std::vector<Wire>& wiresOf(const Port& port) { return wires_[&port - ports_.data()]; }

  void call(Function& function, Block& block) {
    ExprList arguments;
    for (Variable* parameter : function.parameters) arguments.push_back(argumentFor(function, *parameter, block));
    Expr* result = b_.call(&function, arguments);
    if (const Port* port = findPort(function, nullptr, true)) {
      const std::vector<Wire>& wires = wiresOf(*port);
      if (wires.size() == 1 && wires[0].path.empty() && entry_.clipPlanes.empty())
        storeWire(b_, block, wires[0], port->count != 0 ? controlPoint() : nullptr, result, change_);
      else
        store(*port, b_.use(b_.local(block, "result", function.result, result)), block);
    } else if (entry_.stage == Stage::Library && !function.result->isVoid()) {
      entry_.result =
          addGlobal({"result", function.result, Storage::Local, function.range}, Storage::IncomingCallableData);
      block.push_back(b_.store(b_.use(entry_.result), result));
    } else {
      block.push_back(b_.run(result));
    }
    for (const auto [parameter, argument] : llvm::zip(function.parameters, arguments))
      if (const Port* port = findPort(function, parameter, true); port && !isWrittenInPlace(*port))
        store(*port, argument, block);
  }

  static bool isWrittenInPlace(const Port& port) {
    return port.point == SignaturePoint::GeometryOut || port.point == SignaturePoint::MeshVertexOut ||
           port.point == SignaturePoint::MeshPrimitiveOut;
  }

  Variable* addGlobal(const Variable& parameter, Storage storage) {
    Variable* global = module_.addVariable(parameter.name.empty() ? "unnamed" : parameter.name, parameter.type, storage,
                                           parameter.range);
    global->generated = true;
    if (isPayload(storage)) entry_.interface.push_back(global);
    return global;
  }

  Expr* standIn(const Variable& parameter, Storage storage, uint32_t stream, std::vector<Wire> wires) {
    entry_.standIns.push_back({addGlobal(parameter, storage), stream, std::move(wires)});
    return b_.use(entry_.standIns.back().variable);
  }

  Expr* argumentFor(const Function& function, Variable& parameter, Block& block) {
    const ParameterRole role = parameter.annotations->role;
    const auto received = [&](Storage storage) {
      return b_.use(entry_.parameters.emplace_back(addGlobal(parameter, storage)));
    };
    if (entry_.stage == Stage::Library) return received(Storage::IncomingCallableData);
    if (isRayStage(entry_.stage)) {
      if (&parameter != function.parameters[0]) return received(Storage::HitAttribute);
      parameter.direction = Direction::Reference;
      return received(entry_.stage == Stage::Callable ? Storage::IncomingCallableData : Storage::IncomingRayPayload);
    }
    if (role == ParameterRole::Payload) {
      parameter.direction = Direction::Reference;
      return b_.use(addGlobal(parameter, Storage::TaskPayload));
    }
    const Port* output = findPort(function, &parameter, true);
    if (parameter.type->isStream()) return standIn(parameter, Storage::Static, output->stream, wiresOf(*output));
    if (role == ParameterRole::Indices || (output && isWrittenInPlace(*output))) {
      parameter.direction = Direction::Reference;
      return standIn(parameter, Storage::Output, 0,
                     output ? wiresOf(*output) : std::vector<Wire>{{{}, variables_.primitiveIndices(parameter)}});
    }
    const Port* input = findPort(function, &parameter, false);
    const llvm::StringRef name = parameter.name.empty() ? "unnamed" : parameter.name;
    if (!input) return b_.use(b_.local(block, name, parameter.type));

    std::vector<Wire>& wires = wiresOf(*input);
    std::erase_if(wires,
                  [&](const Wire& wire) { return !mattersUnused(*wire.variable) && !mayRead(*input, wire.path); });
    if (parameter.direction == Direction::In && input->count == 0 && !tracesInputs_) {
      if (wires.empty()) return b_.zero(parameter.type);
      if (wires.size() == 1 && wires[0].path.empty()) return load(*input, wires[0], nullptr, parameter.type);
    }
    Expr* argument =
        tracesInputs_ ? standIn(parameter, Storage::Static, 0, wires) : b_.use(b_.local(block, name, parameter.type));
    if (input->count == 0) {
      fill(*input, argument, nullptr, block);
    } else if (!wires.empty()) {
      block.push_back(
          b_.countedLoop(std::min(input->count, parameter.type->length), [&](Variable* counter, Block& body) {
            fill(*input, b_.index(b_.clone(argument), b_.use(counter)), b_.use(counter), body);
          }));
    }
    return argument;
  }

  bool mayRead(const Port& port, llvm::ArrayRef<uint32_t> path) {
    return (options_.direct3DSignature && !link::isInProgram(entry_)) || usage_.mayRead(port, path);
  }

  /// In Direct3D a position is the pixel's centre unless it is itself marked, even in a shader that runs for each
  /// sample.
  bool needsCentring(const Varying& position) const {
    return !position.interpolation.sample && !position.interpolation.centroid &&
           link::coordinatesOf(context_.options).centrePosition &&
           hasElement([](const Port& port, const link::Element& element) {
             return !isOutput(port.point) && (element.is(SystemValue::SampleIndex) || element.interpolation.sample);
           });
  }

  /// What the API gives a pixel shader as its position, with Direct3D's meaning.
  Expr* pixelPosition(const Port& port, const Wire& wire, Expr* given, const Type* type) {
    std::vector<uint32_t> pathOfW = wire.path;
    pathOfW.push_back(3);
    const bool invertsW = chosen_.direct3DPositionW && type->columns == 4 && mayRead(port, pathOfW);
    const auto w = [&] {
      Expr* inverse = b_.part(b_.clone(given), 3);
      return invertsW ? b_.binary(BinaryOp::Divide, b_.f32(1), inverse) : inverse;
    };
    if (!needsCentring(*wire.variable->varying))
      return invertsW ? b_.construct(given->type, {b_.slice(given, 0, 3), w()}) : given;
    Expr* pixel = b_.intrinsic(Intrinsic::Floor, vectorType(ScalarKind::Float, 2), b_.slice(b_.clone(given), 0, 2));
    return b_.construct(given->type, {b_.binary(BinaryOp::Add, pixel, b_.f32(0.5)), b_.part(given, 2), w()});
  }

  Expr* load(const Port& port, const Wire& wire, const Expr* vertex, const Type* type) {
    read_.insert(wire.variable);
    Expr* value = slotOf(b_, wire, vertex);
    const Varying* varying = options_.direct3DSignature ? nullptr : wire.variable->varying;
    const SystemValue meaning = varying ? varying->systemValue : SystemValue::None;
    if (meaning == SystemValue::VertexId && options_.vertexIdCountsBase && chosen_.direct3DVertexId)
      value = b_.binary(BinaryOp::Subtract, value, systemInput(SystemValue::StartVertexLocation));
    if (meaning == SystemValue::InstanceId && options_.instanceIdCountsBase && chosen_.direct3DInstanceId)
      value = b_.binary(BinaryOp::Subtract, value, systemInput(SystemValue::StartInstanceLocation));
    if (meaning == SystemValue::Position && entry_.stage == Stage::Pixel)
      value = pixelPosition(port, wire, value, type);
    if (varying && !isOutput(port.point) && earlierChange_.appliesTo(wire)) value = earlierChange_.undo(b_, value);
    return b_.convert(value, type);
  }

  void fill(const Port& port, const Expr* whole, const Expr* vertex, Block& block) {
    for (llvm::ArrayRef<Wire> wires = wiresOf(port); !wires.empty();) {
      const llvm::ArrayRef<uint32_t> path = wires[0].path;
      // A vector whose components come from several places is still set in one statement.
      Expr* outer = path.empty() ? nullptr : partAt(b_, b_.clone(whole), path.drop_back());
      const size_t width = outer && outer->type->isVector() && path.back() == 0 ? outer->type->columns : 0;
      if (width != 0 && wires.size() >= width &&
          llvm::ArrayRef(wires[width - 1].path).drop_back() == path.drop_back()) {
        block.push_back(b_.store(outer, b_.constructEach(outer->type, [&](unsigned index) {
          return load(port, wires[index], vertex, partType(outer->type));
        })));
        wires = wires.drop_front(width);
      } else {
        Expr* part = outer ? b_.part(outer, path.back()) : b_.clone(whole);
        block.push_back(b_.store(part, load(port, takeFirst(wires), vertex, part->type)));
      }
    }
  }

  void store(const Port& port, const Expr* whole, Block& block) {
    const Expr* vertex = port.count != 0 ? controlPoint() : nullptr;
    for (const Wire& wire : wiresOf(port))
      storeWire(b_, block, wire, vertex, partAt(b_, b_.clone(whole), wire.path), change_);
    for (const link::Element& element : port.elements)
      if (element.is(SystemValue::Position) && !entry_.clipPlanes.empty())
        storeClipDistances(partAt(b_, b_.clone(whole), element.path), block);
  }

  void storeClipDistances(const Expr* position, Block& block) {
    for (const Port& port : ports_) {
      if (!port.clipPlane) continue;
      const Type* type = vectorType(ScalarKind::Float, 4);
      Expr* distance = b_.intrinsic(Intrinsic::Dot, floatType(),
                                    {b_.convert(b_.clone(position), type), b_.convert(b_.clone(port.clipPlane), type)});
      storeWire(b_, block, wiresOf(port).front(), nullptr, distance, change_);
    }
  }

  Context& context_;
  Module& module_;
  const InterfaceOptions& chosen_;
  const Convention convention_;
  const WrapOptions& options_;
  EntryPoint& entry_;
  Builder b_;
  const std::vector<Port> ports_;
  std::vector<std::vector<Wire>> wires_;  ///< For each port.
  StageVariables variables_;
  const PositionChange change_, earlierChange_;
  const bool tracesInputs_;
  ParameterUsage usage_;
  llvm::DenseSet<const Variable*> read_;
};

}  // namespace

void wrapEntry(Context& context, const WrapOptions& options) {
  wrapPayloads(context);
  for (EntryPoint* entry : context.module.entryPoints) {
    entry->direct3DSignature = options.direct3DSignature;
    EntryWrapper(context, options, *entry).run();
  }
}

}  // namespace hlsl2x::lower
