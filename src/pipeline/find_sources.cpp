#include "pipeline/find_sources.h"

#include <set>

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>

namespace hlsl2x::pipeline {
namespace {

namespace fs = llvm::sys::fs;

constexpr size_t kMaxAlternatives = 256;

llvm::Expected<llvm::GlobPattern> globOf(llvm::StringRef name) {
  return llvm::GlobPattern::create(name, kMaxAlternatives);
}

class Walk {
 public:
  explicit Walk(std::string start) : start_(std::move(start)) {}

  std::set<std::string> find(llvm::StringRef pattern) && {
    add("", pattern);
    while (!waiting_.empty()) {
      const auto [path, rest] = waiting_.pop_back_val();
      visit(path, rest);
    }
    return std::move(files_);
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
    fs::directory_iterator at(start_ + "/" + path, error, /*follow_symlinks=*/false);
    for (; glob && !error && at != fs::directory_iterator(); at.increment(error)) {
      const llvm::StringRef name = llvm::sys::path::filename(at->path());
      if ((name.starts_with(".") && !first.starts_with(".")) || !glob->match(name)) continue;
      if (anyDepth) {
        if (at->type() == fs::file_type::directory_file) add(path + name.str() + "/", pattern);
      } else if (!rest.empty()) {
        add(path + name.str() + "/", rest);
      } else if (at->type() == fs::file_type::regular_file || fs::is_regular_file(at->path())) {
        files_.insert(path + name.str());
      }
    }
  }

  std::string start_;
  std::set<std::pair<std::string, size_t>> added_;
  llvm::SmallVector<std::pair<std::string, llvm::StringRef>> waiting_;
  std::set<std::string> files_;
};

}  // namespace

std::string pathIn(llvm::StringRef folder, llvm::StringRef path) {
  if (folder.empty() || llvm::sys::path::is_absolute(path)) return path.str();
  return (folder + (folder.ends_with("/") ? "" : "/") + path).str();
}

std::string withSlashes(llvm::StringRef path) {
  return llvm::sys::path::convert_to_slash(path, llvm::sys::path::Style::windows);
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

std::vector<SourceMatch> findSources(llvm::StringRef root, llvm::StringRef pattern) {
  const std::string slashed = withSlashes(pattern);
  const size_t wildcard = slashed.find_first_of("*?[{");
  if (wildcard == std::string::npos) return {{slashed}};

  const std::string fixed = slashed.substr(0, slashed.rfind('/', wildcard) + 1);
  const std::set<std::string> files =
      Walk(pathIn(root, fixed + ".")).find(llvm::StringRef(slashed).substr(fixed.size()));
  std::vector<SourceMatch> matches;
  matches.reserve(files.size());
  for (const std::string& file : files) matches.push_back({fixed + file, llvm::sys::path::parent_path(file).str()});
  return matches;
}

}  // namespace hlsl2x::pipeline
