#include "target/dxil/dxil.h"

#include <llvm/IR/Verifier.h>

#include "lower/common_passes.h"
#include "lower/entry/wrap_entry.h"
#include "lower/expressions/expand_intrinsics.h"
#include "support/deferred_start.h"
#include "support/internal_error.h"
#include "target/dxil/container.h"
#include "target/dxil/messages.h"
#include "target/dxil/program.h"
#include "target/dxil/root_signature.h"

namespace hlsl2x::dxil {
namespace {

using ir::Intrinsic;

std::string missingIntrinsic(const ir::Expr& use, unsigned shaderModel) {
  switch (use.intrinsic) {
    case Intrinsic::AddUint64:
    case Intrinsic::Atan2:
    case Intrinsic::Determinant:
    case Intrinsic::FaceForward:
    case Intrinsic::Refract: return lower::standardBody(use);
    case Intrinsic::Fmod: return use.type->scalar == ir::ScalarKind::Double ? lower::standardBody(use) : "";
    case Intrinsic::IsNormal:
      return use.operand(0)->type->scalar == ir::ScalarKind::Half ? lower::standardBody(use) : "";
    case Intrinsic::QuadAny:
    case Intrinsic::QuadAll: return shaderModel < 67 ? lower::standardBody(use) : "";
    default: return {};
  }
}

/// Matrices, buffer layouts and sequences need no passes: the emitter works on scalars and keeps the order itself.
void lowerTree(lower::Context& context) {
  using namespace lower;
  HLSL2X_RUN(context, wrapEntry, WrapOptions{.direct3DSignature = true});
  runCommonPasses(context);
  const auto choose = [&](const ir::Expr& use) { return missingIntrinsic(use, context.options.shaderModel); };
  HLSL2X_RUN(context, expandIntrinsics, choose,
             OperatorSupport{.maskedShifts = true, .signedRemainder = true, .vectorLogic = true, .zeroDivisors = true});
}

template <typename... Arguments>
void step(Program& program, const char* name, void (*run)(Program&, Arguments...), Arguments... arguments) {
  program.context.run(name, {.needs = lower::kLowered}, [&](lower::Context&) { run(program, arguments...); });
  if (!program.context.options.verifyPasses) return;
  std::string faults;
  llvm::raw_string_ostream out(faults);
  if (llvm::verifyModule(program.module, &out)) internalError(llvm::Twine("after ") + name + ": " + faults);
}

std::string rootSignaturePart(Program& program, llvm::StringRef text, SourceRange where) {
  const ir::EntryPoint& entry = *program.entries.front().shader.entry;
  const auto attribute = llvm::find_if(entry.attributes, [](const ir::Attribute& given) {
    return given.name == "rootsignature" && !given.arguments.empty();
  });
  if (text.empty()) {
    if (attribute == entry.attributes.end()) return {};
    text = attribute->arguments.front().text;
    where = attribute->range;
  }
  Diagnostics& diagnostics = program.context.diagnostics;
  const std::optional<RootSignature> signature = parseRootSignature(text, where, diagnostics);
  if (signature) checkRootSignature(*signature, where, entry.stage, program.resources, diagnostics);
  if (diagnostics.hasErrors()) throw CompilationStopped{};
  return program.context.options.dxil.stripRootSignature ? "" : serialise(*signature);
}

}  // namespace

std::string generate(lower::Context& context, llvm::StringRef rootSignature) {
  const std::vector<ir::EntryPoint*>& entries = context.module.entryPoints;
  const SourceRange where = entries.empty() ? SourceRange() : entries.front()->function->range;
  if (context.options.stage == Stage::Library || entries.size() != 1 || profilePrefix(entries.front()->stage) == "lib")
    context.diagnostics.fatal(where, diag::Library);
  if (context.options.shaderModel > 68) context.diagnostics.fatal(where, diag::ShaderModel);
  lowerTree(context);

  startLlvm();
  Program program(context);
  step(program, "emit", emit, Calls::Inlined);
  step(program, "optimise", optimise);
  step(program, "legalise", legalise);
  step(program, "noteResourceUses", noteResourceUses);
  step(program, "analyse", analyse);
  step(program, "check", check);
  step(program, "finish", finish);
  step(program, "addMetadata", addMetadata);
  return writeContainer(program.entries.front().shader, program.resources, program.shaderModel(), writeBitcode(program),
                        rootSignaturePart(program, rootSignature, where));
}

std::string generateLlvm(lower::Context& context) {
  lowerTree(context);
  startLlvm();
  Program program(context);
  step(program, "emit", emit, Calls::Kept);
  step(program, "tidy", tidy);
  step(program, "legalise", legalise);
  step(program, "noteResourceUses", noteResourceUses);
  step(program, "finish", finish);
  step(program, "addMetadata", addMetadata);
  std::string text;
  llvm::raw_string_ostream out(text);
  program.module.print(out, nullptr);
  return text;
}

}  // namespace hlsl2x::dxil
