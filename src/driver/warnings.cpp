#include "driver/warnings.h"

#include <set>
#include <tuple>

#include <llvm/ADT/StringMap.h>

#include "support/payload_qualifiers.h"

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

/// How one warning is treated along the source. Each pragma is applied once, however many reports follow it.
class History {
 public:
  History(const DiagnosticKind& kind, const WarningOptions& options)
      : warning_(kind.name), silent_(options.silent), allAreErrors_(options.asErrors) {
    if (kind.failsByDefault) treatments_[0].isError = true;
    for (const std::string& text : options.switches) applySwitch(text, warning_, treatments_[0], allAreErrors_);
  }

  /// After these pragmas, which start at the source's first. Nothing if the warning is not to be shown.
  std::optional<Severity> severityAfter(llvm::ArrayRef<DiagnosticPragma> pragmas) {
    while (treatments_.size() <= pragmas.size())
      treatments_.push_back(apply(pragmas[treatments_.size() - 1], treatments_.back()));
    const Treatment& treatment = treatments_[pragmas.size()];
    if (!treatment.enabled) return std::nullopt;
    if (treatment.isError == true) return Severity::Error;
    if (silent_) return std::nullopt;
    return treatment.isError.value_or(allAreErrors_) ? Severity::Error : Severity::Warning;
  }

 private:
  Treatment apply(const DiagnosticPragma& pragma, Treatment before) {
    using Action = DiagnosticPragma::Action;
    if (pragma.action == Action::Pop) return pushed_.empty() ? before : pushed_.pop_back_val();
    if (pragma.action == Action::Push) pushed_.push_back(before);
    if (pragma.action == Action::Push || !covers(pragma.name, warning_)) return before;
    return {pragma.action != Action::Ignored, pragma.action == Action::Error ? std::optional(true) : std::nullopt};
  }

  llvm::StringRef warning_;
  bool silent_, allAreErrors_;
  std::vector<Treatment> treatments_ = {{}};  ///< By the number of pragmas before.
  llvm::SmallVector<Treatment, 4> pushed_;
};

}  // namespace

void showReports(const Diagnostics& reports, const SourceManager& sources, const WarningOptions& options,
                 std::vector<Diagnostic>& shown) {
  showReports(reports, sources, options, [&](const Report&, Diagnostic each) { shown.push_back(std::move(each)); });
  // DXC looks at payloads only in a unit that has no other mistake, so a build's first error is never about one.
  if (reports.errorCount() != 0)
    std::erase_if(shown, [](const Diagnostic& each) { return each.name == kPayloadQualifiers; });
}

void showReports(const Diagnostics& reports, const SourceManager& sources, const WarningOptions& options,
                 llvm::function_ref<void(const Report&, Diagnostic)> show) {
  // A template or a cloned function reports its mistake once for each copy.
  std::set<std::tuple<uint32_t, llvm::StringRef>> seen;
  llvm::StringMap<History> histories;
  const auto severityOfWarning = [&](const Report& report) {
    History& history = histories.try_emplace(report.kind->name, *report.kind, options).first->second;
    return history.severityAfter(report.range.begin ? sources.pragmasBefore(report.range.begin)
                                                    : llvm::ArrayRef<DiagnosticPragma>());
  };
  unsigned warnings = 0, promoted = 0;
  for (const Report& report : reports.reports()) {
    const bool isWarning = report.kind->level == Level::Warning;
    const std::optional<Severity> severity = isWarning ? severityOfWarning(report) : std::nullopt;
    if (isWarning && !severity) continue;
    if (!seen.emplace(report.range.begin.id, report.message).second) continue;
    if (isWarning && ++(severity == Severity::Error ? promoted : warnings) > kMaxWarnings) continue;

    Diagnostic diagnostic = sources.resolve(report);
    if (severity == Severity::Error) {
      diagnostic.severity = Severity::Error;
      diagnostic.message += (report.kind->failsByDefault ? " [-W" : " [-Werror,-W") + diagnostic.name + "]";
    }
    show(report, std::move(diagnostic));
  }
}

}  // namespace hlsl2x::driver
