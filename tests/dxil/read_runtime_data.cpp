#include "tests/dxil/read_runtime_data.h"

#include <map>
#include <stdexcept>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace hlsl2x::test {
namespace {

enum TableType : uint32_t { kStrings = 1, kLists = 2, kResources = 3, kFunctions = 4, kBytes = 5, kSubobjects = 6 };

uint32_t wordOf(std::string_view bytes, size_t index) {
  if (index * 4 + 4 > bytes.size()) throw std::runtime_error("RDAT: a word lies past the end");
  return llvm::support::endian::read32le(bytes.data() + index * 4);
}

class Reader {
 public:
  explicit Reader(std::string_view part) {
    for (uint32_t i = 0; i < wordOf(part, 1); ++i) {
      const std::string_view table = part.substr(wordOf(part, 2 + i));
      tables_[wordOf(table, 0)] = table.substr(8, wordOf(table, 1));
    }
  }

  std::vector<std::string_view> rows(TableType type) {
    std::vector<std::string_view> result;
    const std::string_view table = tables_[type];
    for (size_t i = 0; !table.empty() && i < wordOf(table, 0); ++i)
      result.push_back(table.substr(8 + i * wordOf(table, 1), wordOf(table, 1)));
    return result;
  }

  std::string text(uint32_t offset) {
    const std::string_view rest = tables_[kStrings].substr(offset);
    return std::string(rest.substr(0, rest.find('\0')));
  }

  std::vector<uint32_t> list(uint32_t index) {
    std::vector<uint32_t> items;
    for (uint32_t i = 0; index != UINT32_MAX && i < wordOf(tables_[kLists], index); ++i)
      items.push_back(wordOf(tables_[kLists], index + 1 + i));
    return items;
  }

  RuntimeData::Function function(std::string_view row) {
    RuntimeData::Function result{text(wordOf(row, 0)), text(wordOf(row, 1))};
    for (const uint32_t resource : list(wordOf(row, 2)))
      result.resources.push_back(text(wordOf(rows(kResources).at(resource), 6)));
    for (const uint32_t name : list(wordOf(row, 3))) result.callees.push_back(text(name));
    result.kind = wordOf(row, 4);
    result.payloadBytes = wordOf(row, 5);
    result.attributeBytes = wordOf(row, 6);
    result.features = wordOf(row, 7) | uint64_t{wordOf(row, 8)} << 32;
    result.stages = wordOf(row, 9);
    result.shaderModel = (wordOf(row, 10) >> 4 & 15) * 10 + (wordOf(row, 10) & 15);
    return result;
  }

  std::string subobject(std::string_view row) {
    const auto number = [&](size_t index) { return " " + std::to_string(wordOf(row, index)); };
    const auto quoted = [&](uint32_t offset) { return " '" + text(offset) + "'"; };
    std::string result = number(0).substr(1) + " " + text(wordOf(row, 1));
    switch (wordOf(row, 0)) {
      case 1:
      case 2: return result + " " + std::to_string(wordOf(tables_[kBytes].substr(wordOf(row, 2), wordOf(row, 3)), 5));
      case 8:
        result += quoted(wordOf(row, 2));
        for (const uint32_t name : list(wordOf(row, 3))) result += quoted(name);
        return result;
      case 11: return result + number(2) + quoted(wordOf(row, 3)) + quoted(wordOf(row, 4)) + quoted(wordOf(row, 5));
      default: return result + number(2) + number(3);
    }
  }

 private:
  std::map<uint32_t, std::string_view> tables_;
};

}  // namespace

std::vector<std::string> RuntimeData::plainNames() const {
  std::vector<std::string> names;
  for (const Function& function : functions) names.push_back(function.plainName);
  return names;
}

const RuntimeData::Function& RuntimeData::operator[](std::string_view plainName) const {
  for (const Function& function : functions)
    if (function.plainName == plainName) return function;
  throw std::runtime_error("RDAT has no function " + std::string(plainName));
}

RuntimeData readRuntimeData(std::string_view part) {
  Reader reader(part);
  RuntimeData result;
  const auto number = [](uint32_t value) { return value == UINT32_MAX ? "?" : std::to_string(value); };
  for (const std::string_view row : reader.rows(kResources))
    result.resources.push_back(reader.text(wordOf(row, 6)) + " " + "tubs"[wordOf(row, 0)] + number(wordOf(row, 4)) +
                               " space" + number(wordOf(row, 3)));
  for (const std::string_view row : reader.rows(kFunctions)) result.functions.push_back(reader.function(row));
  for (const std::string_view row : reader.rows(kSubobjects)) result.subobjects.push_back(reader.subobject(row));
  return result;
}

}  // namespace hlsl2x::test
