#include "support/diagnostics.h"

#include <llvm/ADT/StringExtras.h>

#include "support/internal_error.h"

namespace hlsl2x {
namespace {

constexpr unsigned kMaxErrors = 200;

HLSL2X_ERROR(TooManyErrors, "too-many-errors", "too many errors; stopping here");

}  // namespace

std::string formatDiagnostic(const DiagnosticKind& kind, std::initializer_list<DiagnosticArgument> arguments) {
  std::string message;
  for (const char* at = kind.text; *at != '\0'; ++at) {
    if (at[0] != '{' || !llvm::isDigit(at[1]) || at[2] != '}') {
      message += *at;
      continue;
    }
    const size_t index = at[1] - '0';
    require(index < arguments.size(), "a diagnostic lacks an argument");
    message += arguments.begin()[index].text;
    at += 2;
  }
  return message;
}

Report& Diagnostics::add(Report report) {
  if (report.kind->level == Level::Error && ++errorCount_ > kMaxErrors) {
    reports_.push_back({&TooManyErrors, report.range, TooManyErrors.text});
    throw CompilationStopped{};
  }
  return reports_.emplace_back(std::move(report));
}

void Diagnostics::rewind(size_t count) {
  for (; reports_.size() > count; reports_.pop_back()) errorCount_ -= reports_.back().kind->level == Level::Error;
}

}  // namespace hlsl2x
