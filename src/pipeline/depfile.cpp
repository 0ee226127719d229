#include "pipeline/depfile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl2x::pipeline {
namespace {

/// No depfile can spell these. With a '?' in their place, Make still finds the file, by the wildcard; Ninja misses
/// it, and so always runs the compile again.
constexpr llvm::StringLiteral kUnspellable = "\n\r\t;|";

std::string escapeForMake(llvm::StringRef path) {
  std::string escaped;
  size_t backslashes = 0;
  for (const char c : path) {
    if (c == ' ' || c == '#' || c == ':') escaped.append(backslashes + 1, '\\');
    if (c == '$') escaped += '$';
    escaped += kUnspellable.contains(c) ? '?' : c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  if (backslashes != 0) escaped.back() = '?';
  return escaped;
}

}  // namespace

std::string depfileRule(llvm::ArrayRef<std::string> targets, llvm::ArrayRef<std::string> dependencies) {
  std::string rule = llvm::join(llvm::map_range(targets, escapeForMake), " ") + ":";
  for (const std::string& dependency : dependencies) rule += " \\\n  " + escapeForMake(dependency);
  return rule + "\n";
}

}  // namespace hlsl2x::pipeline
