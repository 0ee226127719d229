#include "driver/session.h"

#include <llvm/ADT/STLExtras.h>

#include "driver/compilation.h"
#include "driver/link_program.h"

namespace hlsl2x::driver {

Session::Session(FileCache& files, SharedWork* shared) : files_(files), shared_(shared) {}
Session::~Session() = default;

Result Session::compile(const Request& request) {
  last_ = std::make_unique<Compilation>(files_, request, shared_);
  last_->shareResult();
  std::erase_if(fronts_, [&](const std::shared_ptr<FrontEnd>& front) {
    return request.task == Task::Preprocess || !front->module || !front->serves(request);
  });
  last_->analyse(fronts_.empty() ? nullptr : fronts_.front());
  fronts_ = {last_->front()};
  last_->selectEntryPoints();
  if (request.task != Task::Check) {
    last_->extractEntry();
    last_->generate();
  }
  return last_->finish();
}

std::vector<Result> Session::link(std::span<const Request> stages) {
  last_.reset();
  if (llvm::all_of(stages, [](const Request& each) { return each.task == Task::Compile || each.task == Task::Check; }))
    return linkProgram(files_, shared_, stages, fronts_);
  std::vector<Result> results;
  std::vector<std::shared_ptr<FrontEnd>> fronts;
  for (const Request& stage : stages) {
    results.push_back(compile(stage));
    fronts.push_back(fronts_.front());
  }
  fronts_ = std::move(fronts);
  return results;
}

}  // namespace hlsl2x::driver
