#include "target/dxil/clang_names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "ir/type.h"

namespace hlsl2x::dxil {
namespace {

std::string scalarSpelling(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Case("uint", "unsigned int")
      .Case("int16_t", "short")
      .Case("uint16_t", "unsigned short")
      .Case("int64_t", "long long")
      .Case("uint64_t", "unsigned long long")
      .Case("float16_t", "half")
      .Default(name)
      .str();
}

std::string wordSpelling(llvm::StringRef word) {
  const auto isSize = [](char c) { return c >= '1' && c <= '4'; };
  for (unsigned kind = 0; kind < ir::kScalarKindCount; ++kind) {
    const llvm::StringRef scalar = ir::nameOf(static_cast<ir::ScalarKind>(kind));
    llvm::StringRef sizes = word;
    if (!sizes.consume_front(scalar)) continue;
    if (sizes.empty()) return scalarSpelling(scalar);
    if (sizes.size() == 1 && isSize(sizes[0])) return "vector<" + scalarSpelling(scalar) + ", " + sizes[0] + ">";
    if (sizes.size() == 3 && isSize(sizes[0]) && sizes[1] == 'x' && isSize(sizes[2]))
      return "matrix<" + scalarSpelling(scalar) + ", " + sizes[0] + ", " + sizes[2] + ">";
  }
  return word.str();
}

}  // namespace

std::string clangSpelling(llvm::StringRef name) {
  if (name == "unnamed" || name.ends_with("::unnamed")) return "anon";
  if (!name.contains('<')) return name.str();
  std::string result;
  while (!name.empty()) {
    const llvm::StringRef word = name.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    name = name.drop_front(word.size());
    result += wordSpelling(word);
    if (name.empty()) break;
    if ((name[0] == '>' && result.ends_with('>')) || (name[0] == '[' && !result.ends_with(']'))) result += ' ';
    result += name[0];
    name = name.drop_front();
  }
  return result;
}

}  // namespace hlsl2x::dxil
