#include "pipeline/shared_diagnostics.h"

#include <llvm/ADT/STLExtras.h>

#include "pipeline/find_sources.h"

namespace hlsl2x::pipeline {
namespace {

void relocate(SourcePlace& place, const std::string& folder) {
  if (!place.file.empty() && !place.file.starts_with('<')) place.file = pathIn(folder, place.file);
}

void relocate(Diagnostic& diagnostic, const std::string& folder) {
  relocate(diagnostic.place, folder);
  for (SourcePlace& includer : diagnostic.includedFrom) relocate(includer, folder);
  for (Diagnostic& note : diagnostic.notes) relocate(note, folder);
}

}  // namespace

void SharedDiagnostics::add(llvm::ArrayRef<Diagnostic> diagnostics, size_t order, const std::string& label) {
  for (const auto& [index, diagnostic] : llvm::enumerate(diagnostics)) {
    const SourcePlace& place = diagnostic.place;
    // A full disk fails every file for one reason, which follows the file's name.
    const std::string& message = diagnostic.message;
    const std::string gist = diagnostic.name == "cannot-write" ? message.substr(message.rfind("': ")) : message;
    Entry& entry = entries_[{place.file, place.line, place.column, gist}];
    if (entry.count++ == 0 || std::pair(order, index) < entry.order)
      entry = {diagnostic, {order, index}, label, entry.count};
  }
}

std::vector<Diagnostic> SharedDiagnostics::take(const std::string& folder) {
  std::vector<Entry*> ordered;
  for (Entry& entry : llvm::make_second_range(entries_)) ordered.push_back(&entry);
  std::ranges::sort(ordered, {}, &Entry::order);

  std::vector<Diagnostic> diagnostics;
  for (Entry* entry : ordered) {
    Diagnostic& diagnostic = diagnostics.emplace_back(std::move(entry->first));
    relocate(diagnostic, folder);
    const size_t others = entry->count - 1;
    const std::string more =
        others == 0 ? "" : ", and in " + std::to_string(others) + (others == 1 ? " other compile" : " other compiles");
    diagnostic.notes.push_back({.severity = Severity::Note, .message = "in " + entry->label + more});
  }
  entries_.clear();
  return diagnostics;
}

}  // namespace hlsl2x::pipeline
