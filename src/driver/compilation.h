#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include "driver/front_end.h"
#include "driver/shared_work.h"
#include "hlsl2x/compiler.h"
#include "link/stage_links.h"

namespace hlsl2x::driver {

/// One request on its way to a result, in steps between which the stages of a program meet.
/// After an error, or once the task is done, the remaining steps do nothing.
class Compilation {
 public:
  /// The request must last until `finish`.
  Compilation(FileCache& files, const Request& request, SharedWork* shared = nullptr)
      : files_(files), request_(request), shared_(shared) {}

  /// Before `analyse`, for a stage that is linked to no other: the result may be that of an earlier compile, and may
  /// be kept for a later one.
  void shareResult() { sharesResult_ = shared_ && ResultMemo::takes(request_); }
  /// `ready` is a front end that serves the request, or null.
  void analyse(std::shared_ptr<FrontEnd> ready);
  /// The entry point counts as having the `borrowed` attributes too.
  void selectEntryPoints(llvm::ArrayRef<ir::Attribute> borrowed = {});
  void extractEntry();
  void generate();
  Result finish();

  /// Runs a step of the caller's own, which may report or throw as a pass does.
  void attempt(llvm::function_ref<void()> step);
  bool isGoing() const { return isGoing_; }
  /// Stops with an error whose note lies in the source of another stage.
  void fail(const Report& error, const Compilation& other, const Report& note);

  const std::shared_ptr<FrontEnd>& front() const { return front_; }
  ir::Module& lowered() const { return *lowered_; }

  Diagnostics& diagnostics() { return diagnostics_; }
  link::StageLinks& links() { return links_; }
  Stopwatch& stopwatch() { return stopwatch_; }

 private:
  bool takeEarlierResult();
  void keepResult();
  void checkCandidates();
  void inspect(ir::Module& module, llvm::StringRef pass);

  FileCache& files_;
  const Request& request_;
  SharedWork* shared_;
  bool sharesResult_ = false;
  Digest input_{};  ///< See ResultMemo::find.
  Result result_;
  Stopwatch stopwatch_{result_.phases};
  Diagnostics diagnostics_;  ///< Of what follows the front end.
  link::StageLinks links_;
  bool isGoing_ = true;
  std::shared_ptr<FrontEnd> front_;
  Arena arena_;
  std::vector<ir::EntryPoint> entryPoints_;
  std::unique_ptr<ir::Module> lowered_;
  std::vector<Diagnostic> mismatches_;
  std::optional<Diagnostic> fault_;
  std::vector<std::string> passes_;
  llvm::StringMap<unsigned> runs_;
};

}  // namespace hlsl2x::driver
