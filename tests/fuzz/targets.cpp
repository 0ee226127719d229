#include "tests/fuzz/targets.h"

#include <llvm/ADT/StringExtras.h>

#include "hlsl2x/compiler.h"
#include "pipeline/manifest.h"
#include "target/dxil/root_signature.h"

namespace hlsl2x::fuzz {
namespace {

/// It never touches the disk.
Compiler isolatedCompiler() {
  return Compiler([](const std::string& path) -> std::optional<std::string> {
    if (path == "header.h") return "#ifndef HEADER\n#define HEADER(x) (x)\nstatic const int kHeader = 1;\n#endif\n";
    return std::nullopt;
  });
}

std::string faultIn(const Result& result) {
  // Formatting is under test too.
  std::string messages = formatDiagnostics(result.diagnostics);
  formatDiagnostics(result.diagnostics, DiagnosticFormat::Json);
  if (result.status == Status::InternalError) return messages;
  return !result && result.diagnostics.empty() ? "a refusal with no message" : "";
}

std::string withoutLayout(llvm::StringRef text) {
  std::string kept;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (!line.starts_with("#")) llvm::copy_if(line, std::back_inserter(kept), [](char next) { return next != ' '; });
  return kept;
}

}  // namespace

std::string preprocessor(std::string_view input) {
  const Compiler compiler = isolatedCompiler();
  const Result first = compiler.compile({"input.hlsl", std::string(input), {}, Task::Preprocess});
  // A built-in macro's name may be left in the text, where it would expand the second time.
  if (!first || first.output.find('_') != std::string::npos) return faultIn(first);
  const Result second = compiler.compile({"input.hlsl", first.output, {}, Task::Preprocess});
  return withoutLayout(first.output) == withoutLayout(second.output) ? faultIn(second)
                                                                     : "the text changed:\n" + first.output;
}

std::string compiler(std::string_view input) {
  static constexpr std::pair<Target, Route> kWays[] = {{Target::Spirv, Route::Direct}, {Target::Spirv, Route::Glslang},
                                                       {Target::Glsl, Route::Direct},  {Target::Essl, Route::Direct},
                                                       {Target::Msl, Route::Direct},   {Target::Dxil, Route::Direct}};
  Request request{"input.hlsl", std::string(input)};
  request.reflect = request.options.verifyPasses = request.options.vulkan.verify = true;
  request.options.vulkan.version = 13;
  request.options.language.enable16BitTypes = input.find("16_t") != std::string_view::npos;
  if (input.find("lib_6") != std::string_view::npos) request.options.stage = Stage::Library;
  std::vector<Request> requests;
  for (const auto& [target, route] : kWays) {
    requests.push_back(request);
    requests.back().options.target = target;
    requests.back().options.route = route;
  }
  for (const Result& result : isolatedCompiler().compile(requests))
    if (std::string fault = faultIn(result); !fault.empty()) return fault;
  return "";
}

std::string rootSignature(std::string_view input) {
  Diagnostics diagnostics;
  const std::optional<dxil::RootSignature> signature = dxil::parseRootSignature(input, {}, diagnostics);
  if (signature) return dxil::serialise(*signature).empty() ? "an accepted root signature has no bytes" : "";
  return diagnostics.hasErrors() ? "" : "a refusal with no message";
}

std::string manifest(std::string_view input) {
  try {
    pipeline::readManifest(input);
  } catch (const pipeline::ManifestError& error) {
    if (error.message.empty()) return "a refusal with no message";
  }
  return "";
}

}  // namespace hlsl2x::fuzz
