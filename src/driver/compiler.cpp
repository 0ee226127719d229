#include "hlsl2x/compiler.h"

#include "driver/session.h"
#include "driver/shared_work.h"
#include "driver/workers.h"

namespace hlsl2x {

struct Compiler::State {
  explicit State(FileReader reader) : files(std::move(reader)) {}

  FileCache files;
  SourcePool pool;
  driver::SharedWork shared;
};

Compiler::Compiler(FileReader reader) : state_(std::make_unique<State>(std::move(reader))) {}
Compiler::~Compiler() = default;

Result Compiler::compile(const Request& request) const { return std::move(compile({&request, 1}).front()); }

Result Compiler::compileAfresh(const Request& request, const FileReader& reader) const {
  FileCache files(reader, state_->pool);
  Result result;
  driver::runOnWorker([&] { result = driver::Session(files, &state_->shared).compile(request); });
  return result;
}

std::vector<Result> Compiler::compile(std::span<const Request> requests) const {
  std::vector<Result> results;
  driver::runOnWorker([&] {
    driver::Session session(state_->files, &state_->shared);
    for (const Request& request : requests) results.push_back(session.compile(request));
  });
  return results;
}

std::vector<Result> Compiler::link(std::span<const Request> stages) const {
  std::vector<Result> results;
  driver::runOnWorker([&] { results = driver::Session(state_->files, &state_->shared).link(stages); });
  return results;
}

}  // namespace hlsl2x
