// The text of a listing, and the spelling of the types and values in it.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include "dxcompiler/read/module.h"

namespace hlsl2x::dxcompiler {

/// Between double quotes, with escapes.
std::string quoted(llvm::StringRef text);
/// Quoted if it has to be.
std::string identifier(llvm::StringRef name);
/// The name of a cast, by its code.
const char* castName(uint64_t code);

class Printer {
 public:
  /// A value without its type, by its id.
  struct Plain {
    uint64_t id;
  };
  /// A value after its type.
  struct Typed {
    uint64_t id;
  };

  Printer(Module& module, size_t bitcodeSize);

  Printer& operator<<(llvm::StringRef piece);
  template <std::integral Number>
  Printer& operator<<(Number number) {
    return *this << std::to_string(number);
  }
  Printer& operator<<(const Type& type);
  Printer& operator<<(Plain value);
  Printer& operator<<(Typed value);

  /// Calls `item` for each number from `first` up to `end`, with commas between.
  void list(size_t first, size_t end, llvm::function_ref<void(size_t)> item);
  void fields(const Type& structType);
  /// As bitcode has it: the logarithm plus one, or zero for none.
  void alignment(uint64_t code);

  Module& module;
  std::string text;
  /// A function is printed twice, since it may use values that come later. The first time, values print as nothing.
  bool isTrial = false;

 private:
  void constant(const Value& value);
  void scalar(const Type& type, uint64_t bits);
  void aggregate(const Type& type, const Record& record);

  Budget budget_;
  unsigned depth_ = 0;
};

}  // namespace hlsl2x::dxcompiler
