#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

#include "hlsl2x/diagnostic.h"

namespace hlsl2x {
namespace {

/// Generated code has lines of any length; only this much is shown on each side of the caret.
constexpr size_t kShownBytes = 120;

constexpr const char* kBold = "\033[1m";
constexpr const char* kGreen = "\033[1;32m";
constexpr const char* kPlain = "\033[0m";

const char* wordFor(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

const char* colourFor(Severity severity) {
  return severity == Severity::Error ? "\033[1;31m" : severity == Severity::Warning ? "\033[1;35m" : "\033[1;36m";
}

std::string asUtf8(llvm::StringRef text) { return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text); }

std::string withoutControls(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7F; }, ' ');
  return text;
}

/// Source text as a terminal may be given it.
std::string printable(llvm::StringRef text) { return withoutControls(asUtf8(text)); }

/// A line end in a name would pass for the start of another message.
std::string fileOf(const SourcePlace& place) { return place.file.empty() ? "hlsl2x" : withoutControls(place.file); }

/// One `mark` for each character of `text`. Tabs stay, so that the result lines up whatever their width.
std::string under(llvm::StringRef text, char mark) {
  std::string marks;
  for (const char c : text) {
    if ((c & 0xC0) != 0x80) marks += c == '\t' ? c : mark;
  }
  return marks;
}

class ClangFormat {
 public:
  ClangFormat(llvm::raw_ostream& out, bool colour) : out_(out), colour_(colour) {}

  void write(const Diagnostic& diagnostic) {
    const SourcePlace& place = diagnostic.place;
    if (!diagnostic.includedFrom.empty() && diagnostic.includedFrom != lastTrail_) {
      for (const SourcePlace& includer : diagnostic.includedFrom)
        out_ << "In file included from " << fileOf(includer) << ':' << includer.line << ":\n";
    }
    lastTrail_ = diagnostic.includedFrom;

    out_ << style(kBold) << fileOf(place);
    if (place.line != 0) out_ << ':' << place.line << ':' << place.column;
    out_ << ": " << style(colourFor(diagnostic.severity)) << wordFor(diagnostic.severity) << ": " << style(kPlain)
         << style(kBold) << diagnostic.message;
    if (diagnostic.severity == Severity::Warning) out_ << " [-W" << diagnostic.name << ']';
    out_ << style(kPlain) << '\n';
    if (!diagnostic.sourceLine.empty()) writeSource(diagnostic);
    for (const Diagnostic& note : diagnostic.notes) write(note);
  }

 private:
  const char* style(const char* escape) const { return colour_ ? escape : ""; }

  void writeSource(const Diagnostic& diagnostic) {
    const llvm::StringRef line = diagnostic.sourceLine;
    const llvm::StringRef head = line.take_front(diagnostic.place.column - 1), tail = line.substr(head.size());
    const std::string before = (head.size() > kShownBytes ? "..." : "") + printable(head.take_back(kShownBytes));
    const llvm::StringRef shown = tail.take_front(kShownBytes);
    std::string marks = under(printable(shown.take_front(diagnostic.length)), '~');
    marks.replace(0, 1, "^");

    const std::string number = std::to_string(diagnostic.place.line);
    const size_t width = std::max<size_t>(number.size(), 5);
    out_.indent(width - number.size()) << number << " | " << before << printable(shown)
                                       << (tail.size() > kShownBytes ? "...\n" : "\n");
    for (const std::string& text : {marks, diagnostic.suggestion}) {
      if (!text.empty())
        out_.indent(width) << " | " << under(before, ' ') << style(kGreen) << text << style(kPlain) << '\n';
    }
  }

  llvm::raw_ostream& out_;
  bool colour_;
  std::vector<SourcePlace> lastTrail_;
};

void writeMsvc(llvm::raw_ostream& out, const Diagnostic& diagnostic) {
  const SourcePlace& place = diagnostic.place;
  out << fileOf(place);
  if (place.line != 0) out << '(' << place.line << ',' << place.column << ')';
  out << ": " << wordFor(diagnostic.severity) << (diagnostic.name.empty() ? "" : " ") << diagnostic.name << ": "
      << withoutControls(diagnostic.message) << '\n';
  for (const Diagnostic& note : diagnostic.notes) writeMsvc(out, note);
}

void writePlace(llvm::json::OStream& json, const SourcePlace& place) {
  json.attribute("file", asUtf8(place.file));
  json.attribute("line", place.line);
  json.attribute("column", place.column);
}

void writeJson(llvm::json::OStream& json, const Diagnostic& diagnostic) {
  json.object([&] {
    json.attribute("severity", wordFor(diagnostic.severity));
    json.attribute("name", diagnostic.name);
    json.attribute("message", asUtf8(diagnostic.message));
    writePlace(json, diagnostic.place);
    json.attribute("length", diagnostic.length);
    if (!diagnostic.suggestion.empty()) json.attribute("suggestion", asUtf8(diagnostic.suggestion));
    json.attributeArray("includedFrom", [&] {
      for (const SourcePlace& includer : diagnostic.includedFrom) json.object([&] { writePlace(json, includer); });
    });
    json.attributeArray("notes", [&] {
      for (const Diagnostic& note : diagnostic.notes) writeJson(json, note);
    });
  });
}

}  // namespace

std::string formatDiagnostics(std::span<const Diagnostic> diagnostics, DiagnosticFormat format, bool colour) {
  std::string text;
  llvm::raw_string_ostream out(text);
  ClangFormat clang(out, colour);
  for (const Diagnostic& diagnostic : diagnostics) {
    switch (format) {
      case DiagnosticFormat::Clang: clang.write(diagnostic); break;
      case DiagnosticFormat::Msvc: writeMsvc(out, diagnostic); break;
      case DiagnosticFormat::Json: {
        llvm::json::OStream json(out);
        writeJson(json, diagnostic);
        out << '\n';
        break;
      }
    }
  }
  return text;
}

}  // namespace hlsl2x
