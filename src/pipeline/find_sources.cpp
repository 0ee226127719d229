#include "pipeline/find_sources.h"

#include <set>

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>

#include "support/windows_paths.h"

namespace hlsl2x::pipeline {
namespace {

namespace fs = llvm::sys::fs;

constexpr size_t kMaxAlternatives = 256;

llvm::Expected<llvm::GlobPattern> globOf(llvm::StringRef name) {
  return llvm::GlobPattern::create(name, kMaxAlternatives);
}

/// One that may not be looked at is taken for a file, so that reading it gives the reason.
bool mayBeFile(const std::string& path) {
  fs::file_status status;
  return fs::status(path, status) == std::errc::permission_denied || fs::is_regular_file(status);
}

class Walk {
 public:
  /// `start` is relative to `root`; it is empty or ends in a slash.
  Walk(llvm::StringRef root, std::string start) : root_(root), start_(std::move(start)) {}

  FoundSources find(llvm::StringRef pattern) && {
    add("", pattern);
    while (!waiting_.empty()) {
      const auto [path, rest] = waiting_.pop_back_val();
      visit(path, rest);
    }
    FoundSources found{.fault = faults_.empty() ? "" : *faults_.begin()};
    for (const std::string& file : files_)
      found.matches.push_back({start_ + file, llvm::sys::path::parent_path(file).str()});
    return found;
  }

 private:
  /// `path` is relative to the start; it is empty or ends in a slash.
  void add(const std::string& path, llvm::StringRef pattern) {
    if (added_.emplace(path, pattern.size()).second) waiting_.emplace_back(path, pattern);
  }

  void visit(const std::string& path, llvm::StringRef pattern) {
    const auto [first, rest] = pattern.split('/');
    const bool anyDepth = first == "**";
    if (anyDepth) add(path, rest.empty() ? "*" : rest);
    const std::optional<llvm::GlobPattern> glob = llvm::expectedToOptional(globOf(first));

    std::error_code error;
    fs::directory_iterator at(pathIn(root_, start_ + path + "."), error, /*follow_symlinks=*/false);
    for (; glob && !error && at != fs::directory_iterator(); at.increment(error)) {
      const llvm::StringRef name = llvm::sys::path::filename(at->path());
      if ((name.starts_with(".") && !first.starts_with(".")) || !glob->match(name)) continue;
      if (anyDepth) {
        if (at->type() == fs::file_type::directory_file) add(path + name.str() + "/", pattern);
      } else if (!rest.empty()) {
        add(path + name.str() + "/", rest);
      } else if (at->type() == fs::file_type::regular_file || mayBeFile(at->path())) {
        files_.insert(path + name.str());
      }
    }
    if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory)
      faults_.insert("cannot read the folder '" + start_ + path + "': " + error.message());
  }

  llvm::StringRef root_;
  std::string start_;
  std::set<std::pair<std::string, size_t>> added_;
  llvm::SmallVector<std::pair<std::string, llvm::StringRef>> waiting_;
  std::set<std::string> files_, faults_;
};

}  // namespace

std::string pathIn(llvm::StringRef folder, llvm::StringRef path) {
  if (folder.empty() || isRooted(path)) return path.str();
  return (folder + (folder.ends_with("/") ? "" : "/") + path).str();
}

std::optional<std::string> faultInPattern(llvm::StringRef pattern) {
  const std::string slashed = withSlashes(pattern);
  for (const llvm::StringRef name : llvm::split(slashed, '/')) {
    if (llvm::Error error = globOf(name).takeError()) {
      return llvm::toString(std::move(error)) + " in '" + name.str() + "'; the limit is " +
             std::to_string(kMaxAlternatives) + " alternatives, and [[] and [{] stand for a bracket and a brace";
    }
  }
  return std::nullopt;
}

FoundSources findSources(llvm::StringRef root, llvm::StringRef pattern) {
  const std::string slashed = withSlashes(pattern);
  const size_t wildcard = slashed.find_first_of("*?[{");
  if (wildcard == std::string::npos) return {.matches = {{slashed}}};

  const std::string fixed = slashed.substr(0, slashed.rfind('/', wildcard) + 1);
  return Walk(root, fixed).find(llvm::StringRef(slashed).substr(fixed.size()));
}

}  // namespace hlsl2x::pipeline
