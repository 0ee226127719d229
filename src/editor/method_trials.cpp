// A method's signature depends on its object in many ways, which only sema's code knows.
#include <llvm/ADT/StringExtras.h>

#include "editor/builtins.h"
#include "sema/builtins.h"
#include "sema/sema.h"

namespace hlsl2x::editor {
namespace {

using ir::Tex;

constexpr size_t kMostArguments = 9;

const char* roleName(Tex role) {
  switch (role) {
    case Tex::Texture:
    case Tex::Value: return "texture";
    case Tex::Sampler: return "state";
    case Tex::Coordinate: return "coordinate";
    case Tex::Compare: return "reference";
    case Tex::Bias: return "bias";
    case Tex::Level: return "level";
    case Tex::GradientX: return "gradientX";
    case Tex::GradientY: return "gradientY";
    case Tex::Offset: return "offset";
    case Tex::Offset1: return "offset1";
    case Tex::Offset2: return "offset2";
    case Tex::Offset3: return "offset3";
    case Tex::MinLod: return "lowestLevel";
    case Tex::SampleIndex: return "sampleIndex";
    case Tex::Component: return "component";
    case Tex::Status: return "status";
  }
  return "";
}

llvm::SmallVector<llvm::StringRef> namesOfDimensions(const ir::Type* type, size_t count) {
  const ir::Object& object = type->object;
  if (type->is(ir::ObjectKind::ByteAddressBuffer)) return {"bytes"};
  if (!type->is(ir::ObjectKind::Texture) || object.dimension == ir::Dimension::Buffer) return {"count", "stride"};
  llvm::SmallVector<llvm::StringRef> names = {"width", "height", "depth"};
  names.truncate(object.dimension == ir::Dimension::Cube ? 2 : object.axes());
  if (object.arrayed) names.push_back("layers");
  if (count == names.size() + 2) names.insert(names.begin(), "level");
  names.push_back(object.multisampled ? "samples" : "levels");
  return names;
}

}  // namespace

MethodTrials::MethodTrials(const Options& options) : cx_(unit_, options, diagnostics_, module_) { sema::begin(cx_); }

/// Each argument is a variable of the type that is wanted so far, or else a uint.
MethodTrials::Outcome MethodTrials::attempt(const ir::Type* object, llvm::StringRef name,
                                            llvm::MutableArrayRef<sema::WantedArgument> arguments) {
  const auto variableOf = [&](const ir::Type* type) {
    return cx_.at({}).use(module_.addVariable("argument", type, ir::Storage::Local));
  };
  const syntax::Identifier identifier{name};
  const syntax::NamePart part{&identifier};
  sema::Call call{.name = name, .part = &part, .object = variableOf(object), .wanted = arguments};
  for (const sema::WantedArgument& wanted : arguments)
    call.arguments.push_back(variableOf(wanted.type ? wanted.type : ir::uintType()));

  const sema::Trial trial(cx_);
  const ir::Type* result = sema::callBuiltinMethod(cx_, call)->type;
  const auto error =
      llvm::find_if(diagnostics_.reports(), [](const Report& each) { return each.kind->level == Level::Error; });
  return {result, error == diagnostics_.reports().end() ? "" : error->kind->name};
}

std::vector<Signature> MethodTrials::signaturesOf(const ir::Type* object, const Description& method, size_t most) {
  std::vector<Signature> signatures;
  for (size_t count = 0; count <= kMostArguments && signatures.size() < most; ++count) {
    std::vector<sema::WantedArgument> arguments(count);
    Outcome outcome = attempt(object, method.name, arguments);
    if (outcome.error == "unknown-member") break;
    if (outcome.error == "argument-type") outcome = attempt(object, method.name, arguments);
    // An argument for which no one type is wanted, such as any struct.
    const bool isGeneric = outcome.error == "argument-type";
    if (!isGeneric && (!outcome.error.empty() || outcome.result->isError())) continue;

    llvm::SmallVector<llvm::StringRef> names;
    if (method.name == "GetDimensions")
      names = namesOfDimensions(object, count);
    else
      method.parameters.split(names, ' ');
    names.resize(count);
    std::vector<std::string> parameters;
    for (const auto& [wanted, name] : llvm::zip(arguments, names))
      parameters.push_back((wanted.isOutput ? "out " : "") + (wanted.type ? describe(wanted.type) : "T") + " " +
                           (wanted.role ? roleName(*wanted.role) : name.str()));
    signatures.push_back(
        makeSignature((isGeneric ? "void" : describe(outcome.result)) + " " + method.name, parameters, method.text));
  }
  return signatures;
}

}  // namespace hlsl2x::editor
