#include "driver/link_program.h"

#include <deque>
#include <map>

#include <llvm/ADT/STLExtras.h>

#include "driver/compilation.h"
#include "driver/session.h"
#include "link/entry_points.h"
#include "link/match_stages.h"
#include "link/program_rules.h"
#include "link/shared_slots.h"
#include "lower/analysis/parameter_usage.h"
#include "reflect/bind_groups.h"

namespace hlsl2x::driver {
namespace {

HLSL2X_ERROR(OtherTarget, "program-target", "the stages of a program must all have one target, version and route");
HLSL2X_ERROR(WholeLibrary, "program-stages", "a stage of a program is one entry point, not a library");

struct ProgramStage {
  ProgramStage(FileCache& files, SharedWork* shared, Request original)
      : request(std::move(original)), compilation(files, request, shared) {}

  ir::EntryPoint& entry() const { return *compilation.lowered().entryPoints.front(); }

  Request request;
  Compilation compilation;
  link::EntryFunction found;
};

/// A request for the same source that names no stage, and in which no function is the entry point.
Request forAnyStage(Request request) {
  request.options.entryPoint = "<none>";
  request.options.stage.reset();
  return request;
}

/// Whether a front end for any stage serves this one. Sema needs to know an entry point for its uniform parameters.
bool servesAsItIs(const FrontEnd& front, const Options& options) {
  const ir::Function* entry = front.module ? link::findEntry(*front.module, options).function : nullptr;
  return entry && llvm::none_of(entry->parameters, link::isUniformParameter) &&
         !(options.stage && front.unit->readsStage);
}

class ProgramLinker {
 public:
  ProgramLinker(FileCache& files, SharedWork* shared, std::span<const Request> requests)
      : files_(files), prefixes_(shared ? &shared->prefixes : nullptr) {
    for (const Request& request : requests)
      stages_.emplace_back(files, shared, request).compilation.links().slots = &slots_;
  }

  std::vector<Result> run(std::vector<std::shared_ptr<FrontEnd>>& fronts) {
    for (ProgramStage& stage : stages_) analyse(stage, fronts);
    fronts.clear();
    for (ProgramStage& stage : stages_) {
      fronts.push_back(stage.compilation.front());
      stage.compilation.attempt([&] { identify(stage); });
    }
    if (isGoing()) orderStages();
    if (isGoing()) extractStages();
    for (size_t later = 1; later < ordered_.size() && isGoing(); ++later)
      connect(*ordered_[later - 1], *ordered_[later]);
    // The pixel shader has the first pick of slots.
    for (ProgramStage* stage : llvm::reverse(ordered_))
      if (isGoing() && stage->request.task == Task::Compile) stage->compilation.generate();
    return finish();
  }

 private:
  bool isGoing() const {
    return llvm::all_of(stages_, [](const ProgramStage& stage) { return stage.compilation.isGoing(); });
  }

  /// A source that depends on the stage is read again once that is known.
  void analyse(ProgramStage& stage, std::vector<std::shared_ptr<FrontEnd>>& fronts) {
    Compilation& compilation = stage.compilation;
    Options& options = stage.request.options;
    compilation.analyse(findFrontEnd(stage, fronts));
    if (!compilation.isGoing() || options.stage || !compilation.front()->unit->readsStage) return;
    const link::EntryFunction found = link::findEntry(*compilation.front()->module, options);
    if (!found.function) return;
    options.stage = found.stage;
    compilation.analyse(nullptr);
  }

  /// One that serves the request, among those of earlier compiles or made now for several stages; or null.
  std::shared_ptr<FrontEnd> findFrontEnd(ProgramStage& stage, std::vector<std::shared_ptr<FrontEnd>>& fronts) {
    const Request& request = stage.request;
    const Request general = forAnyStage(request);
    for (const std::shared_ptr<FrontEnd>& front : fronts) {
      if (front->module && front->serves(request)) return front;
      if (front->serves(general)) return servesAsItIs(*front, request.options) ? front : nullptr;
    }
    const auto hasSameSource = [&](const ProgramStage& other) {
      return mayShareFrontEnd(general, forAnyStage(other.request));
    };
    if (llvm::count_if(stages_, hasSameSource) < 2) return nullptr;
    auto front = std::make_shared<FrontEnd>(files_, general, prefixes_);
    stage.compilation.attempt([&] { front->analyse(stage.compilation.stopwatch()); });
    fronts.push_back(front);
    return servesAsItIs(*front, request.options) ? front : nullptr;
  }

  void identify(ProgramStage& stage) {
    const Options &options = stage.request.options, &first = stages_.front().request.options;
    Compilation& compilation = stage.compilation;
    const SourceLocation start = compilation.front()->unit->start;
    if (options.target != first.target || options.route != first.route ||
        options.openGl.version != first.openGl.version)
      compilation.diagnostics().fatal(start, OtherTarget);
    if (options.stage == Stage::Library) compilation.diagnostics().fatal(start, WholeLibrary);
    stage.found = link::findEntry(*compilation.front()->module, options);
    // This reports why there is none.
    if (!stage.found.function) compilation.selectEntryPoints();
  }

  void orderStages() {
    std::multimap<unsigned, ProgramStage*> byPosition;
    for (ProgramStage& stage : stages_) byPosition.emplace(link::pipelinePosition(stage.found.stage), &stage);
    llvm::append_range(ordered_, llvm::make_second_range(byPosition));
    ProgramStage* before = nullptr;
    for (ProgramStage* stage : ordered_) {
      const auto [function, kind] = stage->found;
      std::optional<Report> error =
          link::checkSuccession(before ? std::optional(before->found.stage) : std::nullopt, kind, function->range);
      if (!error && stage == ordered_.back()) error = link::checkLastStage(kind, function->range);
      if (error) return stage->compilation.attempt([&] { stage->compilation.diagnostics().add(*error); });
      if (before) before->compilation.links().next = kind;
      if (kind == Stage::Hull) before->request.options.metal.tessellated = true;
      before = stage;
    }
  }

  void extractStages() {
    for (const auto [index, stage] : llvm::enumerate(ordered_)) {
      const Stage kind = stage->found.stage;
      Compilation& compilation = stage->compilation;
      const ProgramStage* partner = kind == Stage::Hull     ? ordered_[index + 1]
                                    : kind == Stage::Domain ? ordered_[index - 1]
                                                            : nullptr;
      compilation.selectEntryPoints(
          partner ? link::tessellationAttributesFor(*stage->found.function, *partner->found.function, arena_)
                  : std::vector<ir::Attribute>());
      compilation.extractEntry();
      const Options& options = stage->request.options;
      if (options.target == Target::Spirv || options.target == Target::VulkanGlsl)
        compilation.attempt([&] { link::reserveDescriptors(compilation.lowered(), options, slots_); });
    }
  }

  void connect(ProgramStage& writer, ProgramStage& reader) {
    std::vector<link::Mismatch> mismatches;
    reader.compilation.attempt([&] {
      mismatches = link::shareState(writer.entry(), reader.entry());
      const Options& options = writer.request.options;
      link::Boundary& boundary = boundaries_.emplace_back(
          writer.entry(), link::signatureOf(writer.entry(), options, writer.compilation.diagnostics()), options);
      writer.compilation.links().outputs = reader.compilation.links().inputs = &boundary;
      const std::vector<link::Port> ports =
          link::signatureOf(reader.entry(), reader.request.options, reader.compilation.diagnostics());
      lower::ParameterUsage usage;
      const auto mayRead = [&](const link::Port& port, const link::Element& element) {
        return usage.mayRead(port, element.path);
      };
      llvm::append_range(mismatches, link::connect(boundary, {reader.entry(), ports, mayRead}, reader.request.options));
    });
    for (const auto& [error, note] : mismatches) reader.compilation.fail(error, writer.compilation, note);
  }

  std::vector<Result> finish() {
    std::vector<Result> results;
    for (ProgramStage& stage : stages_) {
      Result result = stage.compilation.finish();
      // What a source says to all of its stages is said once.
      for (const Result& earlier : results)
        std::erase_if(result.diagnostics,
                      [&](const Diagnostic& each) { return llvm::is_contained(earlier.diagnostics, each); });
      results.push_back(std::move(result));
    }
    if (llvm::all_of(results, [](const Result& result) { return result.status == Status::Success; })) {
      reflect::shareBindGroups(results);
      return results;
    }
    for (Result& result : results) {
      if (result) result.status = Status::ShaderError;
      result.output.clear();
      result.reflection.reset();
    }
    return results;
  }

  FileCache& files_;
  PrefixPool* prefixes_;
  Arena arena_;
  std::deque<ProgramStage> stages_;     ///< As they were given.
  std::vector<ProgramStage*> ordered_;  ///< As they run.
  std::deque<link::Boundary> boundaries_;
  link::SharedSlots slots_;
};

}  // namespace

std::vector<Result> linkProgram(FileCache& files, SharedWork* shared, std::span<const Request> requests,
                                std::vector<std::shared_ptr<FrontEnd>>& fronts) {
  return ProgramLinker(files, shared, requests).run(fronts);
}

}  // namespace hlsl2x::driver
