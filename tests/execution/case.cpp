#include "tests/execution/case.h"

#include <bit>
#include <stdexcept>

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace hlsl2x::execution {
namespace {

using llvm::StringRef;
using Words = llvm::SmallVector<StringRef, 8>;

constexpr uint8_t kUnwrittenByte = 0xCD;

[[noreturn]] void malformed(StringRef text) {
  throw std::runtime_error("the case has a malformed '" + text.str() + "'");
}

Words wordsOf(StringRef text) {
  Words words;
  llvm::SplitString(text, words);
  return words;
}

uint32_t parseCount(StringRef text) {
  uint32_t count = 0;
  if (text.getAsInteger(10, count)) malformed(text);
  return count;
}

uint64_t floatBits(double number, unsigned size) {
  llvm::APFloat value(number);
  bool inexact = false;
  if (size != 8)
    value.convert(size == 2 ? llvm::APFloat::IEEEhalf() : llvm::APFloat::IEEEsingle(),
                  llvm::APFloat::rmNearestTiesToEven, &inexact);
  return value.bitcastToAPInt().getZExtValue();
}

Value parseValue(StringRef word, int64_t addend = 0) {
  if (word == "_" || word == "_s") return {Value::Kind::Ignored, static_cast<uint8_t>(word == "_" ? 4 : 2), 0xEEEEEEEE};
  StringRef digits = word;
  const bool near = digits.consume_front("~");
  if (digits.contains('.') || digits.ends_with("inf")) {
    const uint8_t size = digits.consume_back("h") ? 2 : digits.consume_back("d") ? 8 : 4;
    double number = 0;
    if (digits.getAsDouble(number) || (near && size != 4)) malformed(word);
    return {near ? Value::Kind::NearFloat : Value::Kind::Float, size,
            floatBits(addend ? number + addend : number, size)};
  }
  const uint8_t size = digits.consume_back("s") ? 2 : digits.consume_back("l") ? 8 : 4;
  const bool negative = digits.consume_front("-");
  uint64_t magnitude = 0;
  if (near || digits.getAsInteger(0, magnitude)) malformed(word);
  return {Value::Kind::Integer, size, ((negative ? -magnitude : magnitude) + addend) & llvm::maxUIntN(size * 8)};
}

void addValues(StringRef text, std::vector<Value>& values) {
  constexpr int64_t kLongestRange = 4096;
  for (const StringRef word : wordsOf(text)) {
    if (const auto [first, last] = word.split(".."); !last.empty()) {
      int64_t step = 0;
      do {
        if (step > kLongestRange) malformed(word);
        values.push_back(parseValue(first, step++));
      } while (values.back().bits != parseValue(last).bits);
    } else {
      const auto [value, repeats] = word.split('*');
      values.insert(values.end(), repeats.empty() ? 1 : parseCount(repeats), parseValue(value));
    }
  }
}

void addBytes(StringRef text, Bytes& bytes) {
  std::vector<Value> values;
  addValues(text, values);
  for (const Value& value : values)
    for (unsigned byte = 0; byte < value.size; ++byte) bytes.push_back(static_cast<uint8_t>(value.bits >> (8 * byte)));
}

void parseSize(StringRef text, std::array<uint32_t, 3>& size) {
  size_t axis = 0;
  for (const StringRef extent : llvm::split(text, 'x')) size.at(axis++) = parseCount(extent);
}

void parseTextureWord(StringRef word, Resource& resource) {
  static constexpr StringRef kFormats[] = {"r32f", "rg32f", "rgba32f", "r32u", "rgba32u", "r32i", "rgba32i", "depth"};
  static constexpr StringRef kShapes[] = {"1d", "2d", "array", "3d", "cube"};
  if (llvm::is_contained(kFormats, word))
    resource.format = static_cast<Format>(llvm::find(kFormats, word) - kFormats);
  else if (llvm::is_contained(kShapes, word))
    resource.shape = static_cast<Shape>(llvm::find(kShapes, word) - kShapes);
  else if (word.consume_front("levels="))
    resource.levels = parseCount(word);
  else
    parseSize(word, resource.size);
}

/// The entry of this name, such as `maps[2]`, which is added if it is new.
template <typename Entry>
Entry& entryFor(StringRef text, std::vector<Entry>& entries) {
  const auto [name, subscript] = text.split('[');
  const uint32_t element = subscript.empty() ? 0 : parseCount(subscript.drop_back());
  for (Entry& entry : entries)
    if (entry.name == name && entry.element == element) return entry;
  return entries.emplace_back(Entry{.name = name.str(), .element = element});
}

void parseAttribute(StringRef semantic, StringRef text, Draw& draw) {
  const StringRef name = semantic.rtrim("0123456789");
  const uint32_t index = name == semantic ? 0 : parseCount(semantic.drop_front(name.size()));
  std::vector<Value> values;
  addValues(text, values);
  VertexAttribute& attribute = draw.attributes.emplace_back(VertexAttribute{name.str(), index});
  for (const Value& value : values) attribute.values.push_back(std::bit_cast<float>(static_cast<uint32_t>(value.bits)));
}

void parseSetting(StringRef key, StringRef text, Case& result) {
  const Words words = wordsOf(text);
  if (key == "args") result.arguments = text;
  if (key == "stages") result.isLinked = text.trim() == "linked";
  if (key == "needs") result.needs.insert(result.needs.end(), words.begin(), words.end());
  if (key == "refused") result.refusedBy.insert(result.refusedBy.end(), words.begin(), words.end());
  if (key == "skipped") result.skippedBy.insert(result.skippedBy.end(), words.begin(), words.end());
  if (key == "groups")
    for (auto [count, word] : llvm::zip(result.job.groups, words)) count = parseCount(word);
  if (key != "draw") return;
  if (words.size() != 2) malformed(text);
  std::array<uint32_t, 3> size = {1, 1, 1};
  parseSize(words[0], size);
  result.isDraw = true;
  result.needs.emplace_back("draw");
  result.job.draw.width = size[0];
  result.job.draw.height = size[1];
  result.job.draw.vertexCount = parseCount(words[1]);
}

void parseNamed(const Words& head, StringRef text, Case& result) {
  const StringRef key = head[0];
  const auto resource = [&]() -> Resource& { return entryFor(head[1], result.job.resources); };
  if (key == "expect") addValues(text, entryFor(head[1], result.expectations).values);
  if (key == "expect-counter") entryFor(head[1], result.expectations).counter = parseCount(text.trim());
  if (key == "attribute") parseAttribute(head[1], text, result.job.draw);
  if (key == "address" && head.size() == 3) resource().addresses.push_back({parseCount(head[2]), text.trim().str()});
  if (key == "counter") resource().counter = parseCount(text.trim());
  if (key == "buffer" || key == "typed" || key == "texture") addBytes(text, resource().bytes);
  if (key == "typed" || key == "texture") {
    resource().kind = key == "typed" ? Resource::Kind::TypedBuffer : Resource::Kind::Texture;
    for (const StringRef word : llvm::drop_begin(head, 2)) parseTextureWord(word, resource());
  }
  if (key == "sampler") {
    resource().kind = Resource::Kind::Sampler;
    resource().linear = text.contains("linear");
    resource().repeat = text.contains("repeat");
    resource().compareLess = text.contains("less");
  }
}

}  // namespace

Case parseCase(std::string_view source) {
  Case result{.source = std::string(source)};
  for (StringRef line : llvm::split(source, '\n')) {
    if (!line.consume_front("// ") || !line.contains(':')) continue;
    const auto [before, text] = line.split(':');
    const Words head = wordsOf(before);
    if (head.size() == 1) parseSetting(head[0], text, result);
    if (head.size() > 1) parseNamed(head, text, result);
  }
  if (result.expectations.empty()) throw std::runtime_error("the case expects nothing");

  for (const Expectation& expectation : result.expectations) {
    if (expectation.name == "pixels") continue;
    Bytes& bytes =
        entryFor(expectation.name + "[" + std::to_string(expectation.element) + "]", result.job.resources).bytes;
    if (!bytes.empty()) continue;
    for (const Value& value : expectation.values) bytes.insert(bytes.end(), value.size, kUnwrittenByte);
  }
  return result;
}

}  // namespace hlsl2x::execution
