#include "dxcompiler/arguments.h"

#include <deque>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include "dxcompiler/text.h"

namespace hlsl2x::dxcompiler {
namespace {

Words flagsFor(std::span<const Define> defines) {
  Words words;
  for (const Define& define : defines)
    words.insert(words.end(), {"-D", narrow(define.name) + (define.value ? "=" + narrow(define.value) : "")});
  return words;
}

class Arguments final : public Object<IDxcCompilerArgs> {
 public:
  explicit Arguments(const Words& words) { append(words); }

  const wchar_t** HLSL2X_COM_CALL words() override { return pointers_.data(); }
  uint32_t HLSL2X_COM_CALL count() override { return static_cast<uint32_t>(pointers_.size()); }

  Outcome HLSL2X_COM_CALL add(const wchar_t* const* words, uint32_t count) override {
    return guarded([&] { append(narrowAll(listOf(words, count))); });
  }

  Outcome HLSL2X_COM_CALL addUtf8(const char* const* words, uint32_t count) override {
    return guarded([&] {
      const std::span<const char* const> given = listOf(words, count);
      expect(!llvm::is_contained(given, nullptr));
      append({given.begin(), given.end()});
    });
  }

  Outcome HLSL2X_COM_CALL addDefines(const Define* defines, uint32_t count) override {
    return guarded([&] { append(flagsFor(listOf(defines, count))); });
  }

 private:
  void append(const Words& words) {
    for (const std::string& word : words) pointers_.push_back(texts_.emplace_back(widen(word)).c_str());
  }

  std::deque<std::wstring> texts_;
  std::vector<const wchar_t*> pointers_;
};

}  // namespace

Words narrowAll(std::span<const wchar_t* const> words) {
  Words narrowed;
  for (const wchar_t* word : words) narrowed.push_back(narrow(word));
  return narrowed;
}

Words commandLine(const wchar_t* name, const wchar_t* entry, const wchar_t* profile,
                  std::span<const wchar_t* const> words, std::span<const Define> defines) {
  Words line;
  if (name) line.push_back(narrow(name));
  std::string replaced;
  for (const auto& [letter, value] : {std::pair('E', entry), std::pair('T', profile)}) {
    if (!value || *value == 0) continue;
    line.insert(line.end(), {std::string{'-', letter}, narrow(value)});
    replaced += letter;
  }
  const Words given = narrowAll(words);
  for (size_t i = 0; i < given.size(); ++i) {
    const std::string& word = given[i];
    // A folder such as /Engine is no flag.
    const bool isFolder = i > 0 && (given[i - 1] == "-I" || given[i - 1] == "/I");
    if (isFolder || word.size() < 2 || (word[0] != '-' && word[0] != '/') || !llvm::is_contained(replaced, word[1]))
      line.push_back(word);
    else if (word.size() == 2)
      ++i;
  }
  llvm::append_range(line, flagsFor(defines));
  return line;
}

Ref<IDxcCompilerArgs> makeArguments(const Words& words) { return make<Arguments>(words); }

}  // namespace hlsl2x::dxcompiler
