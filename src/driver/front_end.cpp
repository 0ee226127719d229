#include "driver/front_end.h"

#include "driver/session.h"
#include "link/entry_points.h"
#include "link/entry_signature.h"
#include "sema/sema.h"
#include "support/internal_error.h"

namespace hlsl2x::driver {
namespace {

HLSL2X_ERROR(SourceNotFound, "source-not-found", "cannot read '{0}': there is no such file");

FileId openSource(FrontEnd& front) {
  const Request& request = front.request;
  const FileId file =
      request.text ? front.sources.addText(request.path, *request.text) : front.sources.open(request.path);
  if (!file) front.diagnostics.fatal({}, SourceNotFound, request.path);
  return file;
}

bool runsToEnd(const Diagnostics& diagnostics, llvm::function_ref<void()> step) {
  try {
    step();
    return true;
  } catch (const CompilationStopped&) {
    require(diagnostics.hasErrors(), "the front end stopped without an error");
    return false;
  }
}

}  // namespace

bool FrontEnd::readTokens(Stopwatch& stopwatch) {
  return runsToEnd(diagnostics, [&] {
    std::unique_ptr<syntax::Unit> made = reuse.makeUnit();
    tokenDigest =
        reuse.takeTokens(syntax::readTokens({*made, sources, request.options, diagnostics}, openSource(*this)));
    preprocessorReports = diagnostics.reports().size();
    unit = std::move(made);
    stopwatch.lap("preprocess");
  });
}

void FrontEnd::analyseTokens(Stopwatch& stopwatch) {
  runsToEnd(diagnostics, [&] {
    reuse.parse({*unit, sources, request.options, diagnostics}, Reader::Compile);
    stopwatch.lap("parse");
    if (unit->damaged) return;
    const size_t firstReport = diagnostics.reports().size();
    auto analysed = std::make_unique<ir::Module>();
    sema::Context cx(*unit, request.options, diagnostics, *analysed);
    reuse.analyse(cx);
    adopt(analysed, firstReport);
    stopwatch.lap("analyse");
  });
}

void FrontEnd::adopt(std::unique_ptr<ir::Module>& analysed, size_t firstReport) {
  if (diagnostics.hasErrors()) return;
  const ir::Function* entry = link::findEntry(*analysed, request.options).function;
  if (!entry || llvm::none_of(entry->parameters, link::isUniformParameter)) {
    module = std::move(analysed);
    return;
  }
  // An entry point's uniform parameters are globals, which sema can make only if it is told which function that is.
  Options named = request.options;
  named.entryPoint = entry->name;
  diagnostics.rewind(firstReport);
  std::unique_ptr<ir::Module> again = sema::analyse(*unit, named, diagnostics);
  if (!diagnostics.hasErrors()) module = std::move(again);
}

std::string FrontEnd::preprocess() {
  try {
    return syntax::preprocess(sources, openSource(*this), request.options, diagnostics);
  } catch (const CompilationStopped&) {
    return {};
  }
}

bool FrontEnd::serves(const Request& other) const {
  if (!unit || !mayShareFrontEnd(request, other)) return false;
  const VulkanOptions &ours = request.options.vulkan, &theirs = other.options.vulkan;
  return !unit->readsSpirvVersion || (ours.version == theirs.version && ours.spirvVersion == theirs.spirvVersion);
}

bool mayShareFrontEnd(const Request& first, const Request& second) {
  const auto seen = [](const Request& request) {
    const Options& options = request.options;
    return std::tie(request.path, options.language, options.convention, options.stage, options.shaderModel.number,
                    options.shaderModel.origin, options.entryPoint, options.dxil.rootSignatureMacro,
                    options.warnings.switches, request.text);
  };
  return seen(first) == seen(second) && isDirect3D(first.options.target) == isDirect3D(second.options.target);
}

std::shared_ptr<const ir::Module> compileLibrary(FileCache& files, llvm::StringRef source, bool use16BitTypes) {
  Request request{.path = "<built-in>", .text = source.str()};
  request.options.stage = Stage::Library;
  request.options.language.enable16BitTypes = use16BitTypes;
  const auto front = std::make_shared<FrontEnd>(files, std::move(request));
  std::vector<PhaseTime> untimed;
  Stopwatch stopwatch(untimed);
  front->analyse(stopwatch);
  if (front->module) return {front, front->module.get()};

  std::vector<Diagnostic> errors;
  for (const Report& report : front->diagnostics.reports()) errors.push_back(front->sources.resolve(report));
  internalError("a built-in function does not compile:\n" + formatDiagnostics(errors));
}

}  // namespace hlsl2x::driver
