#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/paths.h"

namespace hlsl2x::test {

/// These throw if they cannot do their job, which fails the test.
std::string readFile(const std::string& path);
void writeFile(const std::string& path, std::string_view bytes);

/// With all that is in it.
void removeFolder(const std::string& folder);

bool fileExists(const std::string& path);
/// The files under `folder`, at any depth, whose names end in `suffix`. Sorted, and relative to `folder`.
std::vector<std::string> listFiles(const std::string& folder, std::string_view suffix = "");
/// "matrix/row-major.hlsl" becomes "matrix_row_major", which GoogleTest takes as a parameter's name.
std::string testName(std::string_view path);

/// A new folder, removed with its contents at the end of the scope.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const { return path_ + "/" + std::string(name); }
  /// Makes the folders on the way, and returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const { return readFile(path(name)); }
  bool has(std::string_view name) const { return fileExists(path(name)); }

 private:
  std::string path_;
};

struct ProgramRun {
  int status = 0;  ///< Negative if the program did not start or was killed.
  std::string output;
  std::string errors;
};

/// Where PATH has the program.
std::optional<std::string> findProgram(std::string_view name);
/// Runs a program, named by its path or found on PATH, in `folder` if one is given.
ProgramRun runProgram(const std::vector<std::string>& words, const std::string& folder = "",
                      std::string_view input = "");
/// Under wine, `runProgram` runs this machine's programs, and this runs one for Windows. Elsewhere they are the same.
ProgramRun runNativeProgram(const std::vector<std::string>& words, const std::string& folder = "",
                            std::string_view input = "");

}  // namespace hlsl2x::test
