#include "pipeline/find_sources.h"

#include <set>

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>

namespace hlsl2x::pipeline {
namespace {

namespace fs = llvm::sys::fs;

constexpr size_t kMaxAlternatives = 256;

class Walk {
 public:
  explicit Walk(std::string start) : start_(std::move(start)) {}

  /// `path` is relative to the start; it is empty or ends in a slash.
  void visit(const std::string& path, llvm::StringRef pattern) {
    if (!visited_.emplace(path, pattern.size()).second) return;
    const auto [first, rest] = pattern.split('/');
    const bool anyDepth = first == "**";
    if (anyDepth) visit(path, rest.empty() ? "*" : rest);
    const std::optional<llvm::GlobPattern> glob =
        llvm::expectedToOptional(llvm::GlobPattern::create(first, kMaxAlternatives));

    std::error_code error;
    fs::directory_iterator at(start_ + "/" + path, error, /*follow_symlinks=*/false);
    for (; glob && !error && at != fs::directory_iterator(); at.increment(error)) {
      const llvm::StringRef name = llvm::sys::path::filename(at->path());
      if ((name.starts_with(".") && !first.starts_with(".")) || !glob->match(name)) continue;
      if (anyDepth) {
        if (at->type() == fs::file_type::directory_file) visit(path + name.str() + "/", pattern);
      } else if (!rest.empty()) {
        visit(path + name.str() + "/", rest);
      } else if (at->type() == fs::file_type::regular_file || fs::is_regular_file(at->path())) {
        files.insert(path + name.str());
      }
    }
  }

  std::set<std::string> files;

 private:
  std::string start_;
  std::set<std::pair<std::string, size_t>> visited_;
};

}  // namespace

std::string pathIn(llvm::StringRef folder, llvm::StringRef path) {
  if (folder.empty() || llvm::sys::path::is_absolute(path)) return path.str();
  return (folder + (folder.ends_with("/") ? "" : "/") + path).str();
}

std::vector<SourceMatch> findSources(llvm::StringRef root, llvm::StringRef pattern) {
  const std::string slashed = llvm::sys::path::convert_to_slash(pattern, llvm::sys::path::Style::windows);
  const size_t wildcard = slashed.find_first_of("*?[{");
  if (wildcard == std::string::npos) return {{slashed}};

  const std::string fixed = slashed.substr(0, slashed.rfind('/', wildcard) + 1);
  Walk walk(pathIn(root, fixed + "."));
  walk.visit("", llvm::StringRef(slashed).substr(fixed.size()));
  std::vector<SourceMatch> matches;
  matches.reserve(walk.files.size());
  for (const std::string& file : walk.files)
    matches.push_back({fixed + file, llvm::sys::path::parent_path(file).str()});
  return matches;
}

}  // namespace hlsl2x::pipeline
