#pragma once

#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "editor/analysis.h"
#include "tests/support/files.h"

namespace hlsl2x::test {

using Names = std::vector<std::string>;

/// An editor with files open in an empty folder. In a text, `@` marks the place that a question is about.
class Editing : public ::testing::Test {
 protected:
  /// The shader is "main.hlsl".
  void open(std::string text, const std::string& name = "main.hlsl");
  editor::Analysis& analysis();
  std::string path(const std::string& name = "main.hlsl") const { return folder.path(name); }

  /// Each as "line: message".
  Names errors();
  Names errorsOf(std::string text);
  editor::Completions complete(std::string text);
  Names labels(std::string text);
  /// The active parameter is in brackets.
  Names signatures(std::string text);
  std::string hover(std::string text);
  /// The marked file's text, with each occurrence of the marked name in brackets.
  std::string occurrences(std::string text);
  std::string textOf(const editor::Place& place);

  TemporaryFolder folder;
  editor::Files files;
  editor::Shader shader{path()};
  std::string markedPath;
  uint32_t mark = 0;

 private:
  std::unique_ptr<editor::Analysis> analysis_;
};

}  // namespace hlsl2x::test
