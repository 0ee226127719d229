#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/StringMap.h>

#include "editor/workspace/name_tokens.h"
#include "editor/workspace/workspace.h"

namespace hlsl2x::editor {

/// Asked between analyses. To stop the work, it throws.
using Checkpoint = std::function<void()>;

/// One way to read a shader: as it is configured, or with some branches of `#if`s forced.
struct Reading {
  Shader shader;
  std::vector<Fix> edits;
};

/// An analysis of texts that the editor does not have.
class TrialAnalysis {
 public:
  /// No two edits may overlap.
  TrialAnalysis(Files& files, const Shader& shader, std::vector<Fix> edits);

  Analysis& analysis() { return analysis_; }
  Files& files() { return files_; }

 private:
  Files files_;
  Analysis analysis_;
};

/// Finds the uses of a symbol in the whole workspace.
///
/// Summaries say which files spell its name. Shaders that include those are then analysed until each such token has
/// been given a meaning. A token that stands for different declarations in different shaders, or in different branches,
/// makes them one symbol.
class NameSearch {
 public:
  enum class Effort : uint8_t {
    Quick,
    Thorough,  ///< Also analyses one shader for each set of files that spell the name.
  };

  /// `symbol` is what the analysis of the open document `path` found.
  NameSearch(Workspace& workspace, const std::string& path, SymbolAt symbol, Effort effort, Checkpoint checkpoint);

  /// In order of path and offset.
  std::vector<Occurrence> occurrences() const;
  /// A token that may stand for the symbol, and whose meaning could not be found.
  std::optional<Place> firstDoubt() const;
  /// Empty if none of the declarations has a reason.
  std::string whyNotRenameable() const;

  /// Those that were analysed.
  llvm::ArrayRef<Reading> readings() const { return readings_; }
  /// All the shaders that may see the symbol.
  const std::set<std::string>& shaders() const { return shaders_; }

 private:
  struct Token {
    uint32_t length = 0;
    bool isInQuestion = false;  ///< False if its place or its neighbours show that it is something else.
    bool isInString = false;
    bool isDeclaration = false;
    bool wasForced = false;
    std::optional<unsigned> meaning;  ///< An index in `meanings_`.
  };
  struct File {
    std::map<uint32_t, Token> tokens;
    std::optional<size_t> reading;  ///< The last one that read it.
    unsigned misses = 0;            ///< How many analyses have told nothing new of it.

    size_t doubts() const;
  };

  File& fileAt(const std::string& path);
  bool mayBeOurs(const std::string& path, const NameToken& spelling) const;
  bool isOurs(const Token& token) const;
  unsigned meaningOf(const SymbolAt& symbol);
  void label(const Place& place, unsigned meaning, bool isDeclaration);
  void examine(Analysis& analysis, Reading reading);
  void examineShader(const std::string& shader);
  bool examineMoreShaders();
  bool examineSkippedCode();

  Workspace& workspace_;
  SymbolAt symbol_;
  Effort effort_;
  Checkpoint checkpoint_;
  std::optional<Place> function_;  ///< That which declares a local symbol.
  std::map<std::string, File> files_;
  std::vector<SymbolAt> meanings_;  ///< The first is `symbol_`.
  llvm::StringMap<unsigned> byIdentity_;
  llvm::IntEqClasses same_;
  std::vector<Reading> readings_;
  std::set<std::string> shaders_, seeds_;
  std::map<std::string, std::vector<std::string>> spellersIn_;  ///< For each shader, its files that spell the name.
  std::set<std::vector<std::string>> setsSeen_;
  size_t forced_ = 0;
};

}  // namespace hlsl2x::editor
