#include "pipeline/depfile.h"

#include <algorithm>
#include <vector>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "support/windows_paths.h"

namespace hlsl2x::pipeline {
namespace {

/// No depfile can spell these. With a '?' in their place, Make still finds the file, by the wildcard; Ninja misses
/// it, and so always runs the compile again.
constexpr llvm::StringLiteral kUnspellable = "\n\r\t;|";

std::string escapeForMake(llvm::StringRef path) {
  std::string escaped;
  size_t backslashes = 0;
  if (platform::kHasWindowsRoots && path.contains('\\')) return escapeForMake(withSlashes(path));
  // Tools on Windows know a drive's colon, and not all of them know its escape.
  if (platform::kHasWindowsRoots && path.substr(1).starts_with(":/")) {
    escaped = path.take_front(2);
    path = path.drop_front(2);
  }
  for (const char c : path) {
    if (c == ' ' || c == '#' || c == ':') escaped.append(backslashes + 1, '\\');
    if (c == '$') escaped += '$';
    escaped += kUnspellable.contains(c) ? '?' : c;
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  if (backslashes != 0) escaped.back() = '?';
  return escaped;
}

bool hasEquals(llvm::StringRef path) { return path.contains('='); }

/// Make takes "a=b: c" as an assignment, and has no escape for it.
std::string escapeTarget(llvm::StringRef path) {
  std::string escaped = escapeForMake(path);
  std::ranges::replace(escaped, '=', '?');
  return escaped;
}

}  // namespace

std::string depfileRules(llvm::ArrayRef<std::string> targets, llvm::ArrayRef<std::string> dependencies,
                         EmptyRules emptyRules) {
  // Make also takes "a: b=c" as an assignment, but only if the '=' is in the first word after the colon. Where every
  // path has one, /dev/null stands first: its date changes only when the machine starts.
  std::vector<llvm::StringRef> listed(dependencies.begin(), dependencies.end());
  if (const auto plain = llvm::find_if_not(listed, hasEquals); plain != listed.end())
    std::rotate(listed.begin(), plain, plain + 1);
  else if (!listed.empty())
    listed.insert(listed.begin(), "/dev/null");

  std::string rules = llvm::join(llvm::map_range(targets, escapeTarget), " ") + ":";
  for (const llvm::StringRef dependency : listed) rules += " \\\n  " + escapeForMake(dependency);
  rules += "\n";
  if (emptyRules == EmptyRules::No) return rules;
  for (const std::string& dependency : dependencies) {
    if (!hasEquals(dependency)) rules += escapeForMake(dependency) + ":\n";
  }
  return rules;
}

}  // namespace hlsl2x::pipeline
