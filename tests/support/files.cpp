#include "tests/support/files.h"

#include <algorithm>
#include <stdexcept>

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

namespace hlsl2x::test {
namespace {

namespace fs = llvm::sys::fs;

void check(std::error_code error, const std::string& path) {
  if (error) throw std::runtime_error(path + ": " + error.message());
}

}  // namespace

std::string readFile(const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  check(buffer.getError(), path);
  return (*buffer)->getBuffer().str();
}

void writeFile(const std::string& path, std::string_view bytes) {
  check(fs::create_directories(llvm::sys::path::parent_path(path)), path);
  std::error_code error;
  llvm::raw_fd_ostream file(path, error);
  check(error, path);
  file << bytes;
}

void removeFolder(const std::string& folder) {
  if (!kUnderWine) {
    fs::remove_directories(folder);
    return;
  }
  // LLVM asks the Windows shell to do it, and wine's cannot.
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; at != end && !error; at.increment(error)) {
    fs::setPermissions(at->path(), fs::all_all);
    if (fs::remove(at->path())) removeFolder(at->path());
  }
  fs::remove(folder);
}

bool fileExists(const std::string& path) { return fs::exists(path); }

std::vector<std::string> listFiles(const std::string& folder, std::string_view suffix) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; at != end && !error; at.increment(error)) {
    if (at->path().ends_with(suffix) && fs::is_regular_file(at->path()))
      names.push_back(llvm::sys::path::convert_to_slash(at->path().substr(folder.size() + 1)));
  }
  check(error, folder);
  std::ranges::sort(names);
  return names;
}

std::string testName(std::string_view path) {
  std::string name(path.substr(0, path.rfind('.')));
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  return name;
}

TemporaryFolder::TemporaryFolder() {
  llvm::SmallString<128> made;
  check(fs::createUniqueDirectory(kUnderWine ? "Z:/tmp/hlsl2x-test" : "hlsl2x-test", made), "a temporary folder");
  path_ = llvm::sys::path::convert_to_slash(made);
  // Without its drive, the path has the same meaning for this machine's own programs.
  if (kUnderWine) path_.erase(0, std::string_view("Z:").size());
}

TemporaryFolder::~TemporaryFolder() { removeFolder(path_); }

std::string TemporaryFolder::write(std::string_view name, std::string_view bytes) const {
  writeFile(path(name), bytes);
  return path(name);
}

}  // namespace hlsl2x::test
