#include "driver/warnings.h"

#include <set>
#include <tuple>

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::driver {
namespace {

/// More than anyone reads. It bounds the work on generated code that repeats one mistake.
constexpr unsigned kMaxWarnings = 1000;

struct Treatment {
  bool enabled = true;
  std::optional<bool> isError;  ///< None follows -Werror.
};

bool covers(llvm::StringRef group, llvm::StringRef warning) {
  if (group == warning || group == "everything") return true;
  return group == "conversion" && warning.ends_with("-conversion");
}

void applySwitch(llvm::StringRef text, llvm::StringRef warning, Treatment& treatment, bool& allAreErrors) {
  const bool positive = !text.consume_front("no-");
  if (text == "error") {
    allAreErrors = positive;
  } else if (text.consume_front("error=")) {
    if (covers(text, warning)) treatment = {treatment.enabled || positive, positive};
  } else if (covers(text, warning)) {
    treatment.enabled = positive;
  }
}

void applyPragmas(llvm::ArrayRef<DiagnosticPragma> pragmas, llvm::StringRef warning, Treatment& treatment) {
  using Action = DiagnosticPragma::Action;
  llvm::SmallVector<Treatment, 4> saved;
  for (const DiagnosticPragma& pragma : pragmas) {
    if (pragma.action == Action::Push) {
      saved.push_back(treatment);
    } else if (pragma.action == Action::Pop) {
      if (!saved.empty()) treatment = saved.pop_back_val();
    } else if (covers(pragma.name, warning)) {
      treatment.enabled = pragma.action != Action::Ignored;
      treatment.isError = pragma.action == Action::Error ? std::optional(true) : std::nullopt;
    }
  }
}

/// Nothing if the warning is not to be shown.
std::optional<Severity> severityOfWarning(const Report& report, const SourceManager& sources,
                                          const WarningOptions& options) {
  const llvm::StringRef name = report.kind->name;
  Treatment treatment;
  bool allAreErrors = options.asErrors;
  for (const std::string& text : options.switches) applySwitch(text, name, treatment, allAreErrors);
  if (report.range.begin) applyPragmas(sources.pragmasBefore(report.range.begin), name, treatment);

  if (!treatment.enabled) return std::nullopt;
  if (treatment.isError == true) return Severity::Error;
  if (options.silent) return std::nullopt;
  return treatment.isError.value_or(allAreErrors) ? Severity::Error : Severity::Warning;
}

}  // namespace

void showReports(const Diagnostics& reports, const SourceManager& sources, const WarningOptions& options,
                 std::vector<Diagnostic>& shown) {
  // A template or a cloned function reports its mistake once for each copy.
  std::set<std::tuple<uint32_t, llvm::StringRef>> seen;
  unsigned warnings = 0, promoted = 0;
  for (const Report& report : reports.reports()) {
    const bool isWarning = report.kind->level == Level::Warning;
    const std::optional<Severity> severity = isWarning ? severityOfWarning(report, sources, options) : std::nullopt;
    if (isWarning && !severity) continue;
    if (!seen.emplace(report.range.begin.id, report.message).second) continue;
    if (isWarning && ++(severity == Severity::Error ? promoted : warnings) > kMaxWarnings) continue;

    Diagnostic& diagnostic = shown.emplace_back(sources.resolve(report));
    if (severity != Severity::Error) continue;
    diagnostic.severity = Severity::Error;
    diagnostic.message += " [-Werror,-W" + diagnostic.name + "]";
  }
}

}  // namespace hlsl2x::driver
