#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hlsl2x/api.h"

namespace hlsl2x {

enum class Severity : uint8_t { Note, Warning, Error };

struct SourcePlace {
  std::string file;
  uint32_t line = 0;    ///< From 1; 0 if the place is the whole file, or nowhere.
  uint32_t column = 0;  ///< In bytes of UTF-8, from 1.

  bool operator==(const SourcePlace&) const = default;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string name;  ///< Stable between versions. For a warning, the word after -W. Notes have none.
  std::string message;
  SourcePlace place;
  uint32_t length = 0;                    ///< How many bytes of `sourceLine`, from the column, it is about.
  std::string sourceLine;                 ///< Without its line end.
  std::string suggestion;                 ///< Text to put in place of those bytes, if there is a fix.
  std::vector<SourcePlace> includedFrom;  ///< Outermost first.
  std::vector<Diagnostic> notes;          ///< The macros that it was expanded from come first.

  bool operator==(const Diagnostic&) const = default;
};

enum class DiagnosticFormat : uint8_t {
  Clang,  ///< `file:line:column: error: message`, with the source line and a caret.
  Msvc,   ///< `file(line,column): error name: message`, which Visual Studio follows.
  Json,   ///< One object a line.
};

HLSL2X_API std::string formatDiagnostics(std::span<const Diagnostic> diagnostics,
                                         DiagnosticFormat format = DiagnosticFormat::Clang, bool colour = false);

}  // namespace hlsl2x
