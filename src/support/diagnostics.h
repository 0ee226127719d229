#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "support/source_location.h"

namespace hlsl2x {

enum class Level : uint8_t { Note, Warning, Error };

/// One row of a layer's catalogue. `{0}`, `{1}`... in the text stand for the arguments of `report`.
struct DiagnosticKind {
  Level level;
  const char* name;  ///< Stable. For a warning, the word after -W.
  const char* text;
  bool failsByDefault = false;  ///< A warning that is an error until a switch that names it says otherwise.
};

#define HLSL2X_ERROR(id, name, text) \
  inline constexpr ::hlsl2x::DiagnosticKind id { ::hlsl2x::Level::Error, name, text }
#define HLSL2X_WARNING(id, name, text) \
  inline constexpr ::hlsl2x::DiagnosticKind id { ::hlsl2x::Level::Warning, name, text }
#define HLSL2X_NOTE(id, text) \
  inline constexpr ::hlsl2x::DiagnosticKind id { ::hlsl2x::Level::Note, "", text }

/// Text, a number, or anything with a `describe` function in its namespace.
struct DiagnosticArgument {
  std::string text;

  template <typename T>
  DiagnosticArgument(const T& value) {
    if constexpr (std::same_as<T, char>)
      text = value;
    else if constexpr (std::integral<T>)
      text = std::to_string(value);
    else if constexpr (std::convertible_to<T, llvm::StringRef>)
      text = llvm::StringRef(value);
    else
      text = describe(value);
  }
};

std::string formatDiagnostic(const DiagnosticKind& kind, std::initializer_list<DiagnosticArgument> arguments);

/// A diagnostic as the compiler found it, before its places are resolved and the warning switches applied.
struct Report {
  const DiagnosticKind* kind = nullptr;
  SourceRange range;
  std::string message;
  std::string suggestion;  ///< Text to put in place of the range.
  std::vector<Report> notes;

  template <typename... Arguments>
  Report& note(SourceRange where, const DiagnosticKind& noteKind, const Arguments&... arguments) {
    notes.push_back({&noteKind, where, formatDiagnostic(noteKind, {arguments...})});
    return *this;
  }
  Report& suggest(llvm::StringRef replacement) {
    suggestion = replacement;
    return *this;
  }
};

/// Thrown by `Diagnostics::fatal`, and caught by the driver.
struct CompilationStopped {};

class Diagnostics {
 public:
  template <typename... Arguments>
  Report& report(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) {
    return add({&kind, range, formatDiagnostic(kind, {arguments...})});
  }
  Report& add(Report report);

  /// For an error after which nothing useful can follow, such as a limit that is exceeded.
  template <typename... Arguments>
  [[noreturn]] void fatal(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) {
    report(range, kind, arguments...);
    throw CompilationStopped{};
  }

  bool hasErrors() const { return errorCount_ != 0; }
  unsigned errorCount() const { return errorCount_; }
  std::deque<Report>& reports() { return reports_; }
  const std::deque<Report>& reports() const { return reports_; }

  std::vector<Report> reportsFrom(size_t first) const {
    return {reports_.begin() + static_cast<ptrdiff_t>(first), reports_.end()};
  }
  void addAll(const std::vector<Report>& reports) {
    for (const Report& report : reports) add(report);
  }

  /// Takes back all but the first `count` reports, after a trial such as deducing template arguments.
  void rewind(size_t count);

 private:
  std::deque<Report> reports_;
  unsigned errorCount_ = 0;
};

}  // namespace hlsl2x
