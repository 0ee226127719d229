#include "target/dxil/dxil.h"

#include <memory>
#include <utility>

#include <llvm/IR/Verifier.h>

#include "lower/common_passes.h"
#include "lower/entry/wrap_entry.h"
#include "lower/expressions/expand_intrinsics.h"
#include "lower/rays/start_hit_objects.h"
#include "support/internal_error.h"
#include "support/platform/deferred_start.h"
#include "target/dxil/container.h"
#include "target/dxil/debug_parts.h"
#include "target/dxil/fold_before_expansion.h"
#include "target/dxil/messages.h"
#include "target/dxil/program.h"
#include "target/dxil/root_signature.h"
#include "target/dxil/runtime_data.h"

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
      return use.operand(0)->type->scalar == ir::ScalarKind::Half && shaderModel < kShaderModel6_9
                 ? lower::standardBody(use)
                 : "";
    case Intrinsic::QuadAny:
    case Intrinsic::QuadAll: return shaderModel < kShaderModel6_7 ? lower::standardBody(use) : "";
    default: return {};
  }
}

/// Returns the shader model to translate for first. Matrices, buffer layouts and sequences need no passes: the emitter
/// works on scalars and keeps the order itself.
unsigned lowerTree(lower::Context& context) {
  using namespace lower;
  const Options& options = context.options;
  HLSL2X_RUN(context, wrapEntry, WrapOptions{.direct3DSignature = true});
  if (context.module.hasObjectType(ir::ObjectKind::HitObject)) HLSL2X_RUN(context, startHitObjects);
  runCommonPasses(context);
  const bool isChosen =
      options.target == Target::Dxil && options.shaderModel.origin == ShaderModelOption::Origin::Default;
  const unsigned model = isChosen ? firstShaderModel(context.module, options) : options.shaderModel.number;
  HLSL2X_RUN(context, foldBeforeExpansion);
  const auto choose = [&](const ir::Expr& use) { return missingIntrinsic(use, model); };
  HLSL2X_RUN(context, expandIntrinsics, choose,
             OperatorSupport{.maskedShifts = true, .signedRemainder = true, .vectorLogic = true, .zeroDivisors = true});
  return model;
}

template <typename... Arguments>
void step(Program& program, const char* name, void (*run)(Program&, Arguments...), Arguments... arguments) {
  program.context.run(name, {.needs = lower::kLowered}, [&](lower::Context&) { run(program, arguments...); });
  if (!program.context.options.verifyPasses) return;
  std::string faults;
  llvm::raw_string_ostream out(faults);
  if (llvm::verifyModule(program.module, &out)) internalError(llvm::Twine("after ") + name + ": " + faults);
}

std::string print(const llvm::Module& module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  module.print(out, nullptr);
  return text;
}

RootSignature readRootSignature(llvm::StringRef text, SourceRange where, const Options& options,
                                Diagnostics& diagnostics) {
  std::optional<RootSignature> signature =
      parseRootSignature(text, where, diagnostics, options.dxil.rootSignatureVersion);
  if (!signature) throw CompilationStopped{};
  return std::move(*signature);
}

std::optional<Part> rootSignaturePart(Program& program, llvm::StringRef text) {
  const ir::EntryPoint& entry = *program.entries.front().shader.entry;
  SourceRange where = entry.function->range;
  const auto attribute = llvm::find_if(entry.attributes, [](const ir::Attribute& given) {
    return given.name == "rootsignature" && !given.arguments.empty();
  });
  if (text.empty()) {
    if (attribute == entry.attributes.end()) return std::nullopt;
    text = attribute->arguments.front().text;
    where = attribute->range;
  }
  Diagnostics& diagnostics = program.context.diagnostics;
  const RootSignature signature = readRootSignature(text, where, program.context.options, diagnostics);
  checkRootSignature(signature, where, entry.stage, program.resources, diagnostics);
  if (diagnostics.hasErrors()) throw CompilationStopped{};
  return Part{"RTS0", serialise(signature)};
}

/// The parts that the runtime reads.
std::vector<Part> describingParts(Program& program, llvm::StringRef rootSignatureText, DxilParts* extras) {
  if (program.isLibrary) return {featuresPart(program.flags), runtimeDataPart(program)};
  std::vector<Part> parts = pipelineParts(program.entries.front().shader, program.resources);
  if (std::optional<Part> rootSignature = rootSignaturePart(program, rootSignatureText)) {
    if (extras) extras->rootSignature = writeContainer(*rootSignature);
    if (!program.context.options.dxil.stripRootSignature) parts.push_back(std::move(*rootSignature));
  }
  return parts;
}

std::string package(Program& program, llvm::StringRef rootSignatureText, DxilParts* extras) {
  const DxilOptions& options = program.context.options.dxil;
  const std::string code = writeBitcode(program.module);
  std::vector<Part> parts = describingParts(program, rootSignatureText, extras);
  std::string reflectionCode;
  if (extras || !options.stripReflection || program.context.options.debug.pdbInPrivate) {
    reflectionCode = writeReflection(program);
    Part reflection = programPart("STAT", program, reflectionCode);
    // A library's reflection also needs its RDAT part.
    if (extras) extras->reflection = reflection.withHeader() + (program.isLibrary ? parts.back().withHeader() : "");
    if (!options.stripReflection) parts.push_back(std::move(reflection));
  }
  parts.push_back(hashPart(code));
  if (extras) {
    extras->hash = parts.back().bytes;
    extras->tables = writeTables(program, false);
  }
  parts.push_back(programPart("DXIL", program, code));
  addDebugParts(program, parts, reflectionCode, extras);
  return writeContainer(parts, !program.isForLinker());
}

}  // namespace

std::string generate(lower::Context& context, llvm::StringRef rootSignature, DxilParts* extras, bool withListing) {
  const ShaderModelOption& asked = context.options.shaderModel;
  const std::vector<ir::EntryPoint*>& entries = context.module.entryPoints;
  const SourceRange where = entries.empty() ? SourceRange() : entries.front()->function->range;
  if (formsLibrary(context.module, context.options) && asked < kShaderModel6_3)
    context.diagnostics.fatal(where, diag::NeedsModel, "a library", 3);
  if (asked.origin == ShaderModelOption::Origin::OlderProfile) context.diagnostics.report({}, diag::OlderProfile);
  unsigned model = lowerTree(context);

  startLlvm();
  while (true) {
    const auto made = std::make_shared<Program>(context, model);
    Program& program = *made;
    step(program, "emit", emit, Calls::Inlined);
    step(program, "optimise", optimise);
    step(program, "legalise", legalise);
    step(program, "noteResourceUses", noteResourceUses);
    step(program, "analyse", analyse);
    step(program, "check", check);
    if (std::exchange(model, program.neededModel) != program.neededModel) continue;
    step(program, "finish", finish);
    step(program, "addMetadata", addMetadata);
    if (extras && withListing) extras->listing = writeTables(program, true) + print(program.module);
    // It goes with the tree, which a program that is about to exit never frees.
    context.module.retain(made);
    return package(program, rootSignature, extras);
  }
}

std::string generateRootSignature(std::optional<llvm::StringRef> text, SourceRange where, const Options& options,
                                  Diagnostics& diagnostics) {
  if (!text) diagnostics.fatal(where, diag::NoRootSignature, options.dxil.rootSignatureMacro);
  return writeContainer(Part{"RTS0", serialise(readRootSignature(*text, where, options, diagnostics))});
}

std::string generateLlvm(lower::Context& context) {
  const unsigned model = lowerTree(context);
  startLlvm();
  Program program(context, model);
  step(program, "emit", emit, Calls::Kept);
  step(program, "tidy", tidy);
  step(program, "legalise", legalise);
  step(program, "noteResourceUses", noteResourceUses);
  step(program, "finish", finish);
  step(program, "addMetadata", addMetadata);
  return print(program.module);
}

}  // namespace hlsl2x::dxil
