#include "driver/compilation.h"

#include <new>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "driver/generate.h"
#include "driver/warnings.h"
#include "ir/dump.h"
#include "ir/host_needs.h"
#include "ir/verify.h"
#include "link/entry_points.h"
#include "link/layout.h"
#include "lower/check_forms.h"
#include "lower/entry/extract_entry.h"
#include "reflect/reflect.h"

namespace hlsl2x::driver {
namespace {

HLSL2X_ERROR(OutOfMemory, "out-of-memory", "out of memory while compiling '{0}'");
HLSL2X_ERROR(NoSuchPass, "no-such-pass", "there is no pass '{0}' for this target; its passes are {1}");

/// Ends a compile whose tree has been dumped.
struct TreeDumped {};

Diagnostic describeInternalError(const Request& request, llvm::StringRef what) {
  Diagnostic error{.name = "internal", .message = "internal error: " + what.str(), .place = {request.path}};
  error.notes.push_back({.severity = Severity::Note,
                         .message = "this is a fault in hlsl2x, not in the shader; run the same command with "
                                    "'--reproducer FILE' to get one file that shows it, and report that"});
  return error;
}

}  // namespace

void Compilation::attempt(llvm::function_ref<void()> step) {
  if (!isGoing_) return;
  try {
    stopwatch_.restart();
    step();
    isGoing_ &= !diagnostics_.hasErrors();
    return;
  } catch (const CompilationStopped&) {
    if (!diagnostics_.hasErrors()) fault_ = describeInternalError(request_, "the compile stopped without an error");
  } catch (const TreeDumped&) {
  } catch (const std::bad_alloc&) {
    diagnostics_.report({}, OutOfMemory, request_.path);
  } catch (const std::exception& error) {
    fault_ = describeInternalError(request_, error.what());
  } catch (...) {
    fault_ = describeInternalError(request_, "an exception of an unknown type");
  }
  isGoing_ = false;
}

void Compilation::fail(const Report& error, const Compilation& other, const Report& note) {
  mismatches_.push_back(front_->sources.resolve(error));
  mismatches_.back().notes.push_back(other.front_->sources.resolve(note));
  isGoing_ = false;
}

void Compilation::analyse(std::shared_ptr<FrontEnd> ready) {
  const bool isReady = ready != nullptr;
  front_ =
      isReady ? std::move(ready) : std::make_shared<FrontEnd>(files_, request_, shared_ ? &shared_->prefixes : nullptr);
  attempt([&] {
    if (request_.task == Task::Preprocess) {
      result_.output = front_->preprocess();
      stopwatch_.lap("preprocess");
    } else if (isReady || front_->readTokens(stopwatch_)) {
      if (sharesResult_ && takeEarlierResult()) return;
      if (!isReady) front_->analyseTokens(stopwatch_);
    }
    isGoing_ = front_->module != nullptr;
    if (!isGoing_) return;
    inspect(*front_->module, "analyse");
  });
}

bool Compilation::takeEarlierResult() {
  const syntax::Unit& unit = *front_->unit;
  sharesResult_ = front_->tokenDigest && !front_->diagnostics.hasErrors() && !unit.damaged;
  if (!sharesResult_) return false;
  const Digest rootSignature =
      chain(digestOf(unit.rootSignature.value_or("")), {unit.rootSignatureLocation.id, unit.start.id});
  input_ = chain(chain(*front_->tokenDigest, front_->sources.digestOfFiles()), rootSignature);
  const std::shared_ptr<const ResultMemo::Entry> earlier = shared_->results.find(input_, request_);
  if (!earlier) return false;
  std::vector<PhaseTime> phases = std::move(result_.phases);
  result_ = earlier->result;
  result_.phases = std::move(phases);
  if (!front_->module) front_->diagnostics.addAll(earlier->frontReports);
  diagnostics_.addAll(earlier->laterReports);
  isGoing_ = sharesResult_ = false;
  stopwatch_.lap("reuse");
  return true;
}

void Compilation::keepResult() {
  ResultMemo::Entry entry{request_, result_, front_->diagnostics.reportsFrom(front_->preprocessorReports),
                          diagnostics_.reportsFrom(0)};
  entry.result.phases.clear();
  shared_->results.add(input_, std::move(entry));
}

void Compilation::selectEntryPoints(llvm::ArrayRef<ir::Attribute> borrowed) {
  attempt([&] {
    const Options& options = request_.options;
    const ir::Module& unit = *front_->module;
    if (options.dxil.onlyRootSignature) {
      std::string container = generateRootSignature(*front_->unit, options, diagnostics_);
      if (request_.task != Task::Check) result_.output = std::move(container);
      if (request_.reflect) result_.reflection = std::make_shared<Reflection>();
      isGoing_ = false;
      return;
    }
    link::checkLayouts(unit, options, diagnostics_);
    if (request_.task == Task::Check && options.entryPoint.empty() && !options.stage && !links_.slots)
      return checkCandidates();
    entryPoints_ = link::selectEntryPoints(unit, options, diagnostics_, front_->unit->start, {borrowed, &arena_});
    if (entryPoints_.size() == 1) result_.stage = entryPoints_.front().stage;
    stopwatch_.lap("selectEntryPoints");
  });
}

void Compilation::checkCandidates() {
  Options options = request_.options;
  for (const llvm::StringRef name : link::entryPointCandidates(*front_->module)) {
    options.entryPoint = name;
    link::selectEntryPoints(*front_->module, options, diagnostics_, front_->unit->start);
  }
  stopwatch_.lap("selectEntryPoints");
}

void Compilation::extractEntry() {
  attempt([&] {
    if (!links_.slots && request_.options.stage != Stage::Library) links_.source = front_->module.get();
    for (ir::EntryPoint& entry : entryPoints_) entry.links = &links_;
    lowered_ = lower::extractEntry(*front_->module, entryPoints_);
    if (request_.reflect) ir::recordHostNeeds(*lowered_);
    stopwatch_.lap("extractEntry");
    inspect(*lowered_, "extractEntry");
  });
}

void Compilation::generate() {
  attempt([&] {
    lower::Context context{*lowered_, request_.options, diagnostics_, front_->sources};
    context.compileLibrary = [this](llvm::StringRef source, bool use16BitTypes) {
      return compileLibrary(files_, source, use16BitTypes);
    };
    context.passEnded = [&](llvm::StringRef qualified) {
      const llvm::StringRef pass = qualified.substr(qualified.rfind(':') + 1);
      stopwatch_.lap(pass);
      inspect(*lowered_, pass);
    };
    result_.output = driver::generate(context, *front_->unit, request_.dxilParts ? &result_.dxilParts : nullptr,
                                      request_.dxilListing);
    stopwatch_.lap("write");
    if (request_.task == Task::DumpTree)
      diagnostics_.fatal({}, NoSuchPass, request_.dumpAfter, llvm::join(passes_, ", "));
    if (!request_.reflect || diagnostics_.hasErrors()) return;
    result_.reflection = std::make_shared<Reflection>(reflect::describe(*lowered_, request_.options, result_.output));
    stopwatch_.lap("reflect");
  });
}

/// Dumps the tree if this is the pass asked for, and otherwise verifies it: a broken tree is worth seeing.
void Compilation::inspect(ir::Module& module, llvm::StringRef pass) {
  if (request_.task == Task::DumpTree) {
    // A pass that runs again is numbered, as in "prune.2".
    const unsigned run = ++runs_[pass];
    passes_.push_back(pass.str() + (run > 1 ? "." + std::to_string(run) : ""));
    if (request_.dumpAfter.empty() || passes_.back() == request_.dumpAfter) {
      result_.output = ir::dump(module);
      throw TreeDumped{};
    }
  }
  if (!request_.options.verifyPasses) return;
  ir::verify(module, pass);
  lower::checkForms(module, pass);
  stopwatch_.lap("verify");
}

Result Compilation::finish() {
  if (sharesResult_ && isGoing_) keepResult();
  const SourceManager& sources = front_->sources;
  showReports(front_->diagnostics, sources, request_.options.warnings, result_.diagnostics);
  showReports(diagnostics_, sources, request_.options.warnings, result_.diagnostics);
  llvm::append_range(result_.diagnostics, mismatches_);
  for (const FileId file : sources.dependencies()) result_.dependencies.push_back(file->path().str());

  if (llvm::any_of(result_.diagnostics, [](const Diagnostic& shown) { return shown.severity == Severity::Error; }))
    result_.status = Status::ShaderError;
  if (fault_) {
    result_.status = Status::InternalError;
    result_.diagnostics.push_back(std::move(*fault_));
  }
  if (!result_) {
    result_.output.clear();
    result_.reflection.reset();
  }
  return std::move(result_);
}

}  // namespace hlsl2x::driver
