// C++ structs with the bytes of reflected ones, and the text around them that every header has.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include "hlsl2x/reflection.h"
#include "reflect/cpp_names.h"

namespace hlsl2x::reflect {

struct CppType {
  std::string spelling;
  uint32_t size = 0;
  uint32_t alignment = 1;
};

class CppStructs {
 public:
  /// `names` is the scope that the structs are declared in.
  CppStructs(CppScope& names, MacroGuard& guard) : names_(names), guard_(guard) {}

  /// Declares the structs, except those that equal earlier ones, and gives the type of each.
  std::vector<CppType> add(const std::vector<ReflectedStruct>& structs);
  std::string text() const;

 private:
  CppType arrayOf(const CppType& element, uint32_t length, uint32_t stride);
  CppType typeOf(const ReflectedType& type, const CppScope& members);
  CppType declare(const ReflectedStruct& record);

  CppScope& names_;
  MacroGuard& guard_;
  std::vector<ReflectedStruct> declared_;  ///< Their members' `structIndex` is into this list.
  std::vector<CppType> types_;
  llvm::StringMap<std::vector<uint32_t>> declaredByName_;
  std::string text_;
  bool usesStridedArray_ = false;
};

/// Declares `name` as an array of the code: words for SPIR-V, and otherwise bytes followed by a zero.
void writeCodeArray(llvm::raw_ostream& out, llvm::StringRef name, std::string_view code, Target target);

/// The whole header. `includes` are standard headers besides those that the structs need, and `preamble`
/// stands before the namespace.
std::string finishHeader(llvm::StringRef namespaceName, const std::string& body, MacroGuard& guard,
                         llvm::StringRef includes = "", llvm::StringRef preamble = "");

}  // namespace hlsl2x::reflect
