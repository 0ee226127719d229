#include "driver/session.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "driver/front_end.h"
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
#include "support/internal_error.h"

namespace hlsl2x::driver {
namespace {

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

class Session::Compilation {
 public:
  Compilation(Session& session, const Request& request)
      : session_(session), request_(request), options_(request.options) {}

  Result run() && {
    std::optional<Diagnostic> fault;
    try {
      runFrontEnd();
      if (front().module && request_.task != Task::Preprocess) runBackEnd();
    } catch (const CompilationStopped&) {
      if (!diagnostics_.hasErrors()) fault = describeInternalError(request_, "the compile stopped without an error");
    } catch (const TreeDumped&) {
    } catch (const std::exception& error) {
      fault = describeInternalError(request_, error.what());
    } catch (...) {
      fault = describeInternalError(request_, "an exception of an unknown type");
    }
    finish(std::move(fault));
    return std::move(result_);
  }

 private:
  FrontEnd& front() { return *session_.front_; }

  void runFrontEnd() {
    const bool onlyPreprocess = request_.task == Task::Preprocess;
    session_.lowered_.reset();
    if (!onlyPreprocess && session_.front_ && front().module && front().serves(request_)) return;
    session_.front_ = std::make_unique<FrontEnd>(session_.files_, request_);
    if (!onlyPreprocess) return front().analyse(stopwatch_);
    result_.output = front().preprocess();
    stopwatch_.lap("preprocess");
  }

  void runBackEnd() {
    ir::Module& unit = *front().module;
    inspect(unit, "analyse");
    link::checkLayouts(unit, options_, diagnostics_);
    if (request_.task == Task::Check && options_.entryPoint.empty() && !options_.stage) return checkCandidates(unit);
    const std::vector<ir::EntryPoint> entryPoints =
        link::selectEntryPoints(unit, options_, diagnostics_, front().unit->start);
    stopwatch_.lap("selectEntryPoints");
    if (diagnostics_.hasErrors() || request_.task == Task::Check) return;

    session_.lowered_ = lower::extractEntry(unit, entryPoints);
    ir::Module& module = *session_.lowered_;
    if (request_.reflect) ir::recordHostNeeds(module);
    lower::Context context{module, options_, diagnostics_, front().sources};
    context.compileLibrary = [this](llvm::StringRef source, bool use16BitTypes) {
      return compileLibrary(session_.files_, source, use16BitTypes);
    };
    context.passEnded = [&](llvm::StringRef qualified) {
      const llvm::StringRef pass = qualified.substr(qualified.rfind(':') + 1);
      stopwatch_.lap(pass);
      inspect(module, pass);
    };
    context.passEnded("extractEntry");
    result_.output = generate(context, *front().unit);
    stopwatch_.lap("write");
    if (request_.task == Task::DumpTree)
      diagnostics_.fatal({}, NoSuchPass, request_.dumpAfter, llvm::join(passes_, ", "));
    if (!request_.reflect || diagnostics_.hasErrors()) return;
    result_.reflection = std::make_shared<Reflection>(reflect::describe(module, options_, result_.output));
    stopwatch_.lap("reflect");
  }

  void checkCandidates(const ir::Module& unit) {
    Options options = options_;
    for (const llvm::StringRef name : link::entryPointCandidates(unit)) {
      options.entryPoint = name;
      link::selectEntryPoints(unit, options, diagnostics_, front().unit->start);
    }
    stopwatch_.lap("selectEntryPoints");
  }

  /// Dumps the tree if this is the pass asked for, and otherwise verifies it: a broken tree is worth seeing.
  void inspect(ir::Module& module, llvm::StringRef pass) {
    if (request_.task == Task::DumpTree) {
      // A pass that runs again is numbered, as in "prune.2".
      const unsigned run = ++runs_[pass];
      passes_.push_back(pass.str() + (run > 1 ? "." + std::to_string(run) : ""));
      if (request_.dumpAfter.empty() || passes_.back() == request_.dumpAfter) {
        result_.output = ir::dump(module);
        throw TreeDumped{};
      }
    }
    if (!options_.verifyPasses) return;
    ir::verify(module, pass);
    lower::checkForms(module, pass);
    stopwatch_.lap("verify");
  }

  void finish(std::optional<Diagnostic> fault) {
    const SourceManager& sources = front().sources;
    showReports(front().diagnostics, sources, options_.warnings, result_.diagnostics);
    showReports(diagnostics_, sources, options_.warnings, result_.diagnostics);
    for (const FileId file : sources.dependencies()) result_.dependencies.push_back(file->path().str());

    if (llvm::any_of(result_.diagnostics, [](const Diagnostic& shown) { return shown.severity == Severity::Error; }))
      result_.status = Status::ShaderError;
    if (fault) {
      result_.status = Status::InternalError;
      result_.diagnostics.push_back(std::move(*fault));
    }
    if (result_) return;
    result_.output.clear();
    result_.reflection.reset();
  }

  Session& session_;
  const Request& request_;
  const Options& options_;
  Result result_;
  Stopwatch stopwatch_{result_.phases};
  Diagnostics diagnostics_;  ///< Of what follows the front end.
  std::vector<std::string> passes_;
  llvm::StringMap<unsigned> runs_;
};

Session::Session(FileCache& files) : files_(files) {}
Session::~Session() = default;

Result Session::compile(const Request& request) { return Compilation(*this, request).run(); }

const SourceManager& Session::sources() const { return front_->sources; }

}  // namespace hlsl2x::driver
