#include "pipeline/remarks.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace hlsl2x::pipeline {

std::string includeReport(const Result& result) {
  std::string report;
  for (size_t i = 1; i < result.dependencies.size(); ++i) report += "included " + result.dependencies[i] + "\n";
  return report;
}

std::string timeReport(const Result& result) {
  llvm::MapVector<llvm::StringRef, double> sums;
  double total = 0;
  for (const PhaseTime& phase : result.phases) {
    sums[phase.name] += phase.seconds;
    total += phase.seconds;
  }
  sums["total"] = total;
  std::string report;
  llvm::raw_string_ostream out(report);
  for (const auto& [name, seconds] : sums)
    out << llvm::format("%9.3f ms %4.0f%%  ", seconds * 1e3, total > 0 ? 100 * seconds / total : 0) << name << '\n';
  return report;
}

}  // namespace hlsl2x::pipeline
