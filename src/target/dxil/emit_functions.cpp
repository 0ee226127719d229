// Entry points, functions and calls.
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/TargetParser/Triple.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "target/dxil/emitter.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::Direction;
using llvm::Value;

constexpr uint64_t kMaxOperations = 2'000'000;
constexpr const char* kDataLayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

bool isOutput(const ir::Variable* parameter) { return parameter->direction != Direction::In; }

/// Whether nothing can change an argument's variable between its evaluation and the end of the call.
bool staysUnchanged(const ir::Expr& call, unsigned position, unsigned lastWithEffects) {
  const ir::Variable* root = ir::rootVariable(call.operand(position));
  if (!root || root->isGlobal() || position < lastWithEffects) return false;
  for (unsigned i = 0; i < call.operands.size(); ++i)
    if (isOutput(call.function->parameters[i]) && ir::rootVariable(call.operand(i)) == root) return false;
  return true;
}

}  // namespace

Emitter::Emitter(Program& program, Calls calls)
    : program_(program), tree_(program.context.module), calls_(calls), builder_(program.llvmContext) {}

void Emitter::run() {
  program_.llvmContext.setDiscardValueNames(calls_ == Calls::Inlined);
  program_.module.setTargetTriple(llvm::Triple("dxil-ms-dx"));
  program_.module.setDataLayout(kDataLayout);
  survey();
  for (const ir::EntryPoint* entry : tree_.entryPoints) emitEntry(*entry);
}

void Emitter::survey() {
  for (const ir::Variable* global : tree_.globals) {
    if (global->storage != ir::Storage::Resource) continue;
    resourceIndices_[global] = program_.resources.size();
    program_.resources.push_back(describeResource(*global, layouts_));
  }
  for (const ir::Function* function : tree_.functions) written_.insert_range(ir::writtenVariables(function->body));
  if (!tree_.hasIntrinsic(ir::Family::Atomic)) return;
  ir::forEachExpr(tree_, [&](ir::Expr*& expr) {
    if (expr->is(ir::ExprKind::Intrinsic) && ir::isAtomic(expr->intrinsic) && ir::isFloat(expr->type->scalar))
      hasFloatAtomics_.insert(ir::rootVariable(expr->operand(0)));
  });
}

void Emitter::emitEntry(const ir::EntryPoint& entry) {
  lower::Context& context = program_.context;
  entry_ = &program_.entries.emplace_back();
  entry_->shader.entry = &entry;
  entry_->shader.signatures = buildSignatures(entry, context.options, context.diagnostics);
  if (context.diagnostics.hasErrors()) throw CompilationStopped{};
  for (const ir::Variable* variable : entry.interface) {
    if (variable->storage != ir::Storage::TaskPayload) continue;
    range_ = variable->range;
    program_.payloadType = payloadType(*variable);
    entry_->shader.payloadBytes = program_.module.getDataLayout().getTypeAllocSize(program_.payloadType);
  }
  entry_->function = emitWrapper(*entry.function, entry.name);
  if (entry.patchConstantFunction)
    entry_->patchConstantFunction = emitWrapper(*entry.patchConstantFunction, entry.name + ".patchConstants");
  if (entry.waveOpsIncludeHelperLanes) entry_->function->addFnAttr("waveops-include-helper-lanes");
  if (const std::string& mode = context.options.dxil.denormals; !mode.empty() && mode != "any")
    for (llvm::Function* function : entry_->functions()) function->addFnAttr("fp32-denorm-mode", mode);
}

llvm::Function* Emitter::emitWrapper(const ir::Function& function, const llvm::Twine& name) {
  llvm::Function* wrapper = llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                                                   llvm::GlobalValue::ExternalLinkage, name, program_.module);
  if (calls_ == Calls::Kept)
    for (const ir::Function* callee : ir::reachableFunctions({const_cast<ir::Function*>(&function)}))
      if (callee != &function) keptFunction(*callee);
  beginFunction(wrapper);
  range_ = function.range;
  if (tree_.hasIntrinsic(ir::Intrinsic::IsHelperLane) && program_.shaderModel() < 66 &&
      entry_->shader.stage() == Stage::Pixel && calls_ == Calls::Inlined) {
    helperFlag_ = newLocal(builder_.getInt1Ty(), "isHelper");
    builder_.CreateStore(builder_.CreateIsNull(operation(Op::Coverage, {})), helperFlag_);
  }
  for (const ir::Variable* global : tree_.globals) {
    const ir::Type* query = global->type->withoutArrays();
    if (!query->is(ir::ObjectKind::RayQuery)) continue;
    Scalars queries(infoOf(global->type).slots[0]);
    for (Value*& slot : queries) slot = operation(Op::AllocateQuery, {i32(query->object.parameter)});
    store(variablePlace(*global), queries);
  }
  body(function);
  builder_.CreateRetVoid();
  return wrapper;
}

void Emitter::beginFunction(llvm::Function* function) {
  places_.clear();
  handles_.clear();
  helperFlag_ = nullptr;
  builder_.SetInsertPoint(llvm::BasicBlock::Create(program_.llvmContext, "entry", function));
  llvm::BasicBlock* start = newBlock("start");
  prologueEnd_ = builder_.CreateBr(start);
  startBlock(start);
}

/// It takes the scalars of its inputs, and returns those of its result and then of its outputs.
llvm::Function* Emitter::keptFunction(const ir::Function& function) {
  if (llvm::Function* known = keptFunctions_.lookup(&function)) return known;
  range_ = function.range;
  llvm::SmallVector<llvm::Type*, 8> inputs, outputs;
  forEachKind(function.result, [&](ir::ScalarKind kind) { outputs.push_back(typeOf(kind)); });
  for (const ir::Variable* parameter : function.parameters) {
    forEachKind(parameter->type, [&](ir::ScalarKind kind) {
      if (parameter->direction != Direction::Out) inputs.push_back(typeOf(kind));
      if (isOutput(parameter)) outputs.push_back(typeOf(kind));
    });
  }
  llvm::Type* result = outputs.empty()       ? builder_.getVoidTy()
                       : outputs.size() == 1 ? outputs.front()
                                             : llvm::StructType::get(program_.llvmContext, outputs);
  llvm::Function* kept = llvm::Function::Create(llvm::FunctionType::get(result, inputs, false),
                                                llvm::GlobalValue::InternalLinkage, function.name, program_.module);
  beginFunction(kept);
  llvm::Argument* next = kept->arg_begin();
  for (const ir::Variable* parameter : function.parameters) {
    if (isOutput(parameter)) places_[parameter] = allocate(parameter->type, parameter->name, true);
    if (parameter->direction == Direction::Out) continue;
    Scalars values(infoOf(parameter->type).slots[0]);
    for (Value*& argument : values) (argument = next++)->setName(parameter->name);
    if (isOutput(parameter))
      store(places_[parameter], values);
    else
      bind(*parameter, placeOf(parameter->type, values), false);
  }
  Scalars values = load(body(function));
  for (const ir::Variable* parameter : function.parameters)
    if (isOutput(parameter)) loadInto(places_[parameter], values);
  if (values.size() > 1)
    builder_.CreateAggregateRet(values.data(), values.size());
  else
    builder_.CreateRet(values.empty() ? nullptr : values.front());
  return keptFunctions_[&function] = kept;
}

Place Emitter::keptCall(const ir::Expr& call) {
  Scalars arguments;
  llvm::SmallVector<Place, 2> outputs;
  for (const auto [parameter, operand] : llvm::zip(call.function->parameters, call.operands)) {
    const Place argument = place(operand);
    if (parameter->direction != Direction::Out) loadInto(argument, arguments);
    if (isOutput(parameter)) outputs.push_back(argument);
  }
  Value* result = builder_.CreateCall(keptFunctions_.at(call.function), arguments);
  llvm::Type* type = result->getType();
  const Scalars values = type->isStructTy() ? extract(result, type->getStructNumElements()) : Scalars{result};
  const unsigned resultCount = infoOf(call.type).slots[0];
  unsigned next = resultCount;
  for (const Place& output : outputs) {
    const unsigned count = infoOf(output.type).slots[0];
    store(output, ScalarList(values).slice(next, count));
    next += count;
  }
  return placeOf(call.type, ScalarList(values).take_front(resultCount));
}

Place Emitter::call(const ir::Expr& call) {
  if (!call.function->defined) refuse(diag::Unsupported, "inline SPIR-V");
  if (calls_ == Calls::Kept) return keptCall(call);
  const std::vector<ir::Variable*>& parameters = call.function->parameters;
  std::optional<unsigned> lastWithEffects;
  const auto mayAlias = [&](unsigned position) {
    if (call.operand(position)->type->isNumeric()) return false;
    if (!lastWithEffects) {
      lastWithEffects = parameters.size() - 1;
      while (*lastWithEffects > 0 && !ir::hasSideEffects(call.operand(*lastWithEffects))) --*lastWithEffects;
    }
    return staysUnchanged(call, position, *lastWithEffects);
  };
  // An argument may call the same function, so no parameter is bound until all are evaluated.
  llvm::SmallVector<Place, 4> arguments;
  for (unsigned i = 0; i < parameters.size(); ++i) {
    const Place argument = place(call.operand(i));
    arguments.push_back(isOutput(parameters[i]) || mayAlias(i) ? argument : stabilise(argument));
  }
  for (const auto [parameter, argument] : llvm::zip(parameters, arguments)) {
    if (!isOutput(parameter)) {
      bind(*parameter, argument, true);
      continue;
    }
    argument.isPrecise |= parameter->annotations->precise;
    places_[parameter] = argument;
  }
  return body(*call.function);
}

/// A variable that is never assigned needs no memory: it is its first value.
void Emitter::bind(const ir::Variable& variable, const Place& value, bool mayAlias) {
  const bool isPrecise = variable.annotations->precise;
  if (!written_.contains(&variable) && !isPrecise && !infoOf(variable.type).hasPreciseField) {
    const Place bound = mayAlias ? value : stabilise(value);
    places_[&variable] = bound;
    return;
  }
  Place own = allocate(variable.type, variable.name);
  own.isPrecise = isPrecise;
  copy(own, value);
  places_[&variable] = own;
}

Place Emitter::body(const ir::Function& function) {
  llvm::ArrayRef<ir::Stmt*> block = function.body;
  const ir::Stmt* last = !block.empty() && block.back()->is(ir::StmtKind::Return) ? block.back() : nullptr;
  bool returnsEarly = false;
  ir::forEachOuterStmt(function.body,
                       [&](ir::Stmt& stmt) { returnsEarly |= stmt.is(ir::StmtKind::Return) && &stmt != last; });
  llvm::SaveAndRestore outer(targets_, Targets{});
  charge(1);

  if (!returnsEarly && !function.annotations->precise && (last || function.result->isVoid())) {
    statements(block.drop_back(last ? 1 : 0));
    if (!last || !last->expr || isUnreachable()) return placeOf(function.result, zeros(function.result));
    Place result = place(last->expr);
    // Nothing can reach a local any more, so it need not be copied.
    const ir::Variable* root = ir::rootVariable(last->expr);
    result.isImmutable |= root && root->storage == ir::Storage::Local;
    return stabilise(result);
  }
  Place result = allocate(function.result, "result", true);
  result.isPrecise = function.annotations->precise;
  targets_.result = &result;
  targets_.onReturn = newBlock("return");
  statements(block);
  jump(targets_.onReturn);
  startBlock(targets_.onReturn);
  result.isImmutable = true;
  return stabilise(result);
}

void Emitter::charge(uint64_t operations) {
  work_ += operations;
  if (work_ > kMaxOperations) refuse(diag::TooLarge, kMaxOperations);
}

void Emitter::requireModel(unsigned model, llvm::StringRef feature) {
  if (program_.shaderModel() < model) refuse(diag::NeedsModel, feature, model % 10);
}

void emit(Program& program, Calls calls) { Emitter(program, calls).run(); }

}  // namespace hlsl2x::dxil
