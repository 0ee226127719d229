#include "target/dxil/emit/functions.h"

#include <functional>

#include "ir/queries.h"
#include "ir/walk.h"
#include "link/mangle.h"
#include "target/dxil/check_earlier_stages.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::Direction;
using llvm::Value;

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

void Functions::emitEntry(const ir::EntryPoint& entry) {
  Program& program = code_.program;
  lower::Context& context = program.context;
  Entry& emitted = program.entries.emplace_back();
  emitted.shader.entry = &entry;
  emitted.sharesStatics = sharesStatics(entry);
  emitted.shader.signatures = buildSignatures(entry, context.options, context.diagnostics);
  if (context.diagnostics.hasErrors()) throw CompilationStopped{};
  checkEarlierStages(context, entry, emitted.shader.signatures[SignatureKind::Input]);
  for (const ir::Variable* variable : entry.interface) {
    if (variable->storage != ir::Storage::TaskPayload) continue;
    code_.range = variable->range;
    emitted.shader.payloadBytes = program.module.getDataLayout().getTypeAllocSize(types_.payloadType(*variable));
  }
  const bool isLinked = program.isLibrary && code_.calls == Calls::Inlined;
  emitted.function =
      emitWrapper(*entry.function,
                  isLinked ? link::linkedName(*entry.function->declared, entry.name, entry.stage) : entry.name.str());
  if (const ir::Function* patch = entry.patchConstantFunction)
    emitted.patchConstantFunction =
        emitWrapper(*patch, isLinked ? link::mangle(*patch->declared) : entry.name.str() + ".patchConstants");
  if (entry.waveOpsIncludeHelperLanes) emitted.function->addFnAttr("waveops-include-helper-lanes");
  if (const std::string& mode = context.options.dxil.denormals; !mode.empty() && mode != "any")
    for (llvm::Function* function : emitted.functions()) function->addFnAttr("fp32-denorm-mode", mode);
}

/// A shader can reach an exported function only through another library. Exported functions come last.
bool Functions::sharesStatics(const ir::EntryPoint& entry) const {
  if (entry.stage == Stage::Library) return true;
  return code_.tree().entryPoints.back()->stage == Stage::Library &&
         !llvm::all_of(ir::reachableFunctions(ir::rootsOf(entry)), std::mem_fn(&ir::Function::defined));
}

llvm::Function* Functions::emitWrapper(const ir::Function& function, const std::string& name) {
  const ir::EntryPoint& entry = *code_.shader().entry;
  code_.range = function.range;
  // The functions that are kept find a payload in a variable of the module.
  const bool hasParameters = !hasOwnProfile(entry.stage) && code_.calls == Calls::Inlined;
  llvm::Function* wrapper =
      hasParameters ? linkage_.declare(entry, name)
                    : llvm::Function::Create(llvm::FunctionType::get(code_.getVoidTy(), false),
                                             llvm::GlobalValue::ExternalLinkage, name, code_.program.module);
  if (code_.calls == Calls::Kept)
    for (const ir::Function* callee : ir::reachableFunctions({const_cast<ir::Function*>(&function)}))
      if (callee != &function && callee->defined) keptFunction(*callee);
  beginFunction(wrapper);
  code_.range = function.range;
  stage_.beginWrapper();
  if (hasParameters) linkage_.receive(entry, *wrapper);
  for (const ir::Variable* global : code_.tree().globals) {
    const ir::Type* query = global->type->withoutArrays();
    if (!query->is(ir::ObjectKind::RayQuery)) continue;
    Scalars queries(types_.infoOf(global->type).scalars());
    for (Value*& slot : queries)
      slot = query->object.allowsMicromaps
                 ? code_.operation(Op::AllocateQueryWithFlags, {code_.i32(query->object.parameter), code_.i32(1)})
                 : code_.operation(Op::AllocateQuery, {code_.i32(query->object.parameter)});
    places_.store(variables_.variablePlace(*global), queries);
  }
  statements_.body(function);
  if (hasParameters)
    linkage_.giveResult(entry);
  else
    code_.CreateRetVoid();
  return wrapper;
}

/// Whichever function of the library runs first in an invocation does it.
Place Functions::initialiseStaticsOnce(const ir::Function& prologue) {
  if (!staticsAreReady_) staticsAreReady_ = code_.newGlobal(code_.getInt32(0), "staticsAreReady");
  llvm::BasicBlock* first = code_.newBlock("first");
  llvm::BasicBlock* after = code_.newBlock("ready");
  code_.CreateCondBr(code_.CreateIsNull(code_.CreateLoad(code_.getInt32Ty(), staticsAreReady_)), first, after);
  code_.startBlock(first);
  code_.CreateStore(code_.i32(1), staticsAreReady_);
  const Place nothing = statements_.body(prologue);
  code_.jump(after);
  code_.startBlock(after);
  return nothing;
}

void Functions::beginFunction(llvm::Function* function) {
  variables_.beginFunction();
  handles_.beginFunction();
  code_.beginFunction(function);
}

/// It takes the scalars of its inputs, and returns those of its result and then of its outputs.
llvm::Function* Functions::keptFunction(const ir::Function& function) {
  if (llvm::Function* known = keptFunctions_.lookup(&function)) return known;
  code_.range = function.range;
  llvm::SmallVector<llvm::Type*, 8> inputs, outputs;
  types_.forEachLeaf(function.result, [&](const ir::Type* leaf) { outputs.push_back(code_.typeOf(leaf)); });
  for (const ir::Variable* parameter : function.parameters) {
    types_.forEachLeaf(parameter->type, [&](const ir::Type* leaf) {
      if (parameter->direction != Direction::Out) inputs.push_back(code_.typeOf(leaf));
      if (isOutput(parameter)) outputs.push_back(code_.typeOf(leaf));
    });
  }
  llvm::Type* result = outputs.empty()       ? code_.getVoidTy()
                       : outputs.size() == 1 ? outputs.front()
                                             : llvm::StructType::get(code_.getContext(), outputs);
  llvm::Function* kept =
      llvm::Function::Create(llvm::FunctionType::get(result, inputs, false), llvm::GlobalValue::InternalLinkage,
                             function.name, code_.program.module);
  beginFunction(kept);
  llvm::Argument* next = kept->arg_begin();
  for (const ir::Variable* parameter : function.parameters) {
    if (isOutput(parameter)) variables_.setPlace(*parameter, places_.allocate(parameter->type, parameter->name, true));
    if (parameter->direction == Direction::Out) continue;
    Scalars values(types_.infoOf(parameter->type).scalars());
    for (Value*& argument : values) (argument = next++)->setName(parameter->name);
    if (isOutput(parameter))
      places_.store(variables_.variablePlace(*parameter), values);
    else
      variables_.bind(*parameter, places_.placeOf(parameter->type, values), false);
  }
  Scalars values = places_.load(statements_.body(function));
  for (const ir::Variable* parameter : function.parameters)
    if (isOutput(parameter)) places_.loadInto(variables_.variablePlace(*parameter), values);
  if (values.size() > 1)
    code_.CreateAggregateRet(values.data(), values.size());
  else
    code_.CreateRet(values.empty() ? nullptr : values.front());
  return keptFunctions_[&function] = kept;
}

Place Functions::keptCall(const ir::Expr& call) {
  Scalars arguments;
  llvm::SmallVector<Place, 2> outputs;
  for (const auto [parameter, operand] : llvm::zip(call.function->parameters, call.operands)) {
    const Place argument = expressions_.place(operand);
    if (parameter->direction != Direction::Out) places_.loadInto(argument, arguments);
    if (isOutput(parameter)) outputs.push_back(argument);
  }
  Value* result = code_.CreateCall(keptFunctions_.at(call.function), arguments);
  llvm::Type* type = result->getType();
  const Scalars values = type->isStructTy() ? code_.extract(result, type->getStructNumElements()) : Scalars{result};
  const unsigned resultCount = types_.infoOf(call.type).scalars();
  unsigned next = resultCount;
  for (const Place& output : outputs) {
    const unsigned count = types_.infoOf(output.type).scalars();
    places_.store(output, ScalarList(values).slice(next, count));
    next += count;
  }
  return places_.placeOf(call.type, ScalarList(values).take_front(resultCount));
}

Place Functions::call(const ir::Expr& call) {
  if (!call.function->defined) {
    if (call.function->annotations->spirv) code_.refuse(diag::Unsupported, "inline SPIR-V");
    return linkage_.callExternal(call);
  }
  if (code_.calls == Calls::Kept) return keptCall(call);
  if (const Entry& entry = code_.program.entries.back();
      entry.sharesStatics && call.function == entry.shader.entry->prologue)
    return initialiseStaticsOnce(*call.function);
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
    const Place argument = expressions_.place(call.operand(i));
    arguments.push_back(isOutput(parameters[i]) || mayAlias(i) ? argument : places_.stabilise(argument));
  }
  for (const auto [parameter, argument] : llvm::zip(parameters, arguments)) {
    if (!isOutput(parameter)) {
      variables_.bind(*parameter, argument, true);
      continue;
    }
    argument.isPrecise |= parameter->annotations->precise;
    variables_.setPlace(*parameter, argument);
  }
  return statements_.body(*call.function);
}

}  // namespace hlsl2x::dxil
