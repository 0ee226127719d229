// Turns the names of shaders and their parts into identifiers that C++ takes, whatever else a program includes.
#pragma once

#include <set>
#include <string>

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/StringSet.h>

namespace hlsl2x::reflect {

/// Sets aside, for the length of a header, any macro that one of its names could be.
class MacroGuard {
 public:
  void note(const std::string& name);
  std::string surround(const std::string& text) const;

 private:
  std::set<std::string> names_;
};

/// Hands out distinct identifiers within one scope.
class CppScope {
 public:
  explicit CppScope(MacroGuard& guard) : guard_(guard) {}

  /// Keeps a name that is good as it is for its own `claim`, so that no changed name takes it first.
  void expect(llvm::StringRef name);
  std::string claim(llvm::StringRef wanted);
  bool has(llvm::StringRef name) const { return taken_.contains(name); }

 private:
  MacroGuard& guard_;
  llvm::StringSet<> taken_, expected_;
  llvm::StringMap<unsigned> suffixes_;  ///< The next number to try after each name.
};

/// A namespace, perhaps nested, that can be opened in the global scope: `log` gives `log_`.
std::string namespaceFor(llvm::StringRef wanted, MacroGuard& guard);

/// A string literal that nothing in the text can escape from.
std::string quoted(llvm::StringRef text);

}  // namespace hlsl2x::reflect
