// Random nested types in every kind of buffer. The model below knows the offsets from the APIs' own rules, and shares
// nothing with the compiler.
#include <algorithm>
#include <cstring>

#include <gtest/gtest.h>

#include "tests/execution/property.h"
#include "tests/execution/random.h"

namespace hlsl2x::execution {
namespace {

struct Scalar {
  const char* name;
  unsigned size;
  const char* asUint;  ///< With `@` for the value; a 64-bit one gives its high half.
  const char* feature = nullptr;
};

constexpr Scalar kScalars[] = {
    {"float", 4, "asuint(@)"},
    {"float", 4, "asuint(@)"},
    {"int", 4, "asuint(@)"},
    {"uint", 4, "@"},
    {"bool", 4, "uint(@)"},
    {"uint16_t", 2, "uint(@)", "int16"},
    {"uint64_t", 8, "uint(@ >> 32)", "int64"},
};

struct Node {
  const Scalar* scalar = nullptr;  ///< Otherwise it is a struct.
  unsigned rows = 0, columns = 0;  ///< A vector has only columns, and a scalar neither.
  bool rowMajor = false;
  std::string structName;
  std::vector<Node> members;
  std::vector<unsigned> lengths;

  Node element() const {
    Node inner = *this;
    inner.lengths.erase(inner.lengths.begin());
    return inner;
  }
  unsigned lineCount() const { return rows == 0 ? 1 : rowMajor ? rows : columns; }
  unsigned lineLength() const { return rows != 0 && !rowMajor ? rows : std::max(columns, 1u); }
};

struct Leaf {
  std::string path;
  const Scalar* scalar;
  unsigned offset;
};

enum class Packing { Registers, Tight, Std140, Std430 };

unsigned roundUp(unsigned value, unsigned multiple) { return (value + multiple - 1) / multiple * multiple; }

/// Walks a type as the rules describe it, moving a cursor through the buffer.
class Model {
 public:
  explicit Model(Packing packing) : packing_(packing) {}

  std::vector<Leaf> leaves;
  unsigned cursor = 0;

  void place(const Node& node, const std::string& path) {
    if (!node.lengths.empty()) {
      for (unsigned i = 0; i < node.lengths[0]; ++i) {
        cursor = roundUp(cursor, alignmentOf(node));
        place(node.element(), path + "[" + (i % 2 == 1 ? "zero + " : "") + std::to_string(i) + "]");
      }
    } else if (node.scalar == nullptr) {
      cursor = roundUp(cursor, alignmentOf(node));
      for (size_t i = 0; i < node.members.size(); ++i) place(node.members[i], path + ".m" + std::to_string(i));
    } else {
      placeNumbers(node, path);
    }
    if (packing_ != Packing::Registers && isAggregate(node)) cursor = roundUp(cursor, alignmentOf(node));
  }

 private:
  bool isVectorLike(const Node& node) const {
    return node.lineCount() == 1 || (packing_ != Packing::Registers && node.lineLength() == 1);
  }
  bool isAggregate(const Node& node) const {
    return !node.lengths.empty() || node.scalar == nullptr || !isVectorLike(node);
  }

  unsigned alignmentOf(const Node& node) const {
    unsigned alignment = 1;
    for (const Node& member : node.members) alignment = std::max(alignment, alignmentOf(member));
    if (node.scalar != nullptr) {
      const unsigned length = node.lineLength() * (isVectorLike(node) ? node.lineCount() : 1);
      const bool byVector = packing_ == Packing::Std140 || packing_ == Packing::Std430;
      alignment = node.scalar->size * (byVector ? (length == 3 ? 4 : length) : 1);
    }
    const bool byRegister = packing_ == Packing::Registers || packing_ == Packing::Std140;
    return byRegister && isAggregate(node) ? std::max(alignment, 16u) : alignment;
  }

  void placeNumbers(const Node& node, const std::string& path) {
    const unsigned size = node.scalar->size;
    for (unsigned line = 0; line < node.lineCount(); ++line) {
      if (line == 0 || !isVectorLike(node)) cursor = roundUp(cursor, alignmentOf(node));
      if (packing_ == Packing::Registers && cursor % 16 + node.lineLength() * size > 16) cursor = roundUp(cursor, 16);
      for (unsigned i = 0; i < node.lineLength(); ++i, cursor += size) {
        const auto subscript = [&](unsigned index) {
          return std::string(leaves.size() % 5 == 0 ? "[zero + " : "[") + std::to_string(index) + "]";
        };
        const std::string tail = node.rows != 0
                                     ? subscript(node.rowMajor ? line : i) + subscript(node.rowMajor ? i : line)
                                 : node.columns != 0 ? subscript(i)
                                                     : "";
        leaves.push_back({path + tail, node.scalar, cursor});
      }
    }
  }

  const Packing packing_;
};

class TypeGenerator {
 public:
  TypeGenerator(Random& random, std::vector<const Scalar*> scalars) : random_(random), scalars_(std::move(scalars)) {}

  std::string declarations;

  Node makeStruct(unsigned depth) {
    Node node;
    std::string body;
    for (unsigned i = 0, count = depth == 0 ? 5 : random_.between(1, 3); i < count; ++i) {
      node.members.push_back(makeMember(depth));
      body += "  " + declare(node.members.back(), "m" + std::to_string(i)) + ";\n";
    }
    node.structName = depth == 0 ? "Root" : "Nested" + std::to_string(structCount_++);
    declarations += "struct " + node.structName + " {\n" + body + "};\n";
    return node;
  }

 private:
  Node makeMember(unsigned depth) {
    Node node = depth < 2 && random_.oneIn(4) ? makeStruct(depth + 1)
                                              : Node{.scalar = scalars_[random_.below(scalars_.size())]};
    if (node.scalar != nullptr && !random_.oneIn(3)) node.columns = random_.between(2, 4);
    if (node.scalar != nullptr && node.scalar->size != 2 && random_.oneIn(4)) {
      node.rows = random_.between(1, 4);
      node.columns = random_.between(1, 4);
      node.rowMajor = random_.oneIn(2);
    }
    if (random_.oneIn(4))
      node.lengths.push_back(node.scalar && node.columns == 0 && random_.oneIn(3) ? 9 : random_.between(1, 2));
    if (node.scalar != nullptr && node.rows == 0 && random_.oneIn(10)) node.lengths.push_back(2);
    return node;
  }

  static std::string declare(const Node& node, const std::string& name) {
    std::string text = node.scalar == nullptr ? node.structName : node.scalar->name;
    if (node.rows != 0)
      text = (node.rowMajor ? "row_major " : "column_major ") + text + std::to_string(node.rows) + "x";
    if (node.columns != 0) text += std::to_string(node.columns);
    text += " " + name;
    for (const unsigned length : node.lengths) text += "[" + std::to_string(length) + "]";
    return text;
  }

  Random& random_;
  const std::vector<const Scalar*> scalars_;
  unsigned structCount_ = 0;
};

/// Builds a shader that reads one type from each kind of buffer and writes it to each writable kind.
class LayoutCase {
 public:
  LayoutCase(unsigned seed, const Device& device) : random_(seed) {
    std::vector<const Scalar*> scalars;
    for (const Scalar& scalar : kScalars)
      if (scalar.feature == nullptr || (seed % 2 == 0 && device.has(scalar.feature))) scalars.push_back(&scalar);
    TypeGenerator types(random_, scalars);
    root_ = types.makeStruct(0);
    const bool openGl = seed % 5 == 0;
    result_.arguments =
        std::string(openGl ? "--layout opengl" : "") + (device.has("int16") ? " -enable-16bit-types" : "");
    if (openGl) result_.skippedBy = {"dxil"};  // It has only Direct3D's layout.
    constants_ = openGl ? Packing::Std140 : Packing::Registers;
    storage_ = openGl ? Packing::Std430 : Packing::Tight;
    result_.source = types.declarations;
  }

  Case build() {
    result_.source +=
        "cbuffer Block { Root inBlock; };\nConstantBuffer<Root> constants;\nStructuredBuffer<Root> structured;\n"
        "ByteAddressBuffer raw;\nRWStructuredBuffer<Root> written;\nRWByteAddressBuffer writtenRaw;\n"
        "RWStructuredBuffer<uint> result;\n"
        "[numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {\n"
        "  Root copy = constants;\n  Root rawCopy = raw.Load<Root>(zero);\n";
    result_.expectations.push_back({.name = "result"});
    const std::vector<uint64_t> ofBlock = read("Block", constants_, {"inBlock"});
    const std::vector<uint64_t> ofConstants = read("constants", constants_, {"copy"});
    read("structured", storage_, {"structured[0]", "structured[zero + 1]"});
    const std::vector<uint64_t> ofRaw = read("raw", Packing::Tight, {"rawCopy"});
    result_.job.resources.push_back({.name = "result", .bytes = Bytes(4 * result_.expectations[0].values.size())});

    result_.source += "  written[0] = copy;\n  writtenRaw.Store<Root>(zero, rawCopy);\n";
    for (const Leaf& leaf : modelOf(storage_, {""}).leaves)
      result_.source += "  written[zero + 1]" + leaf.path + " = inBlock" + leaf.path + ";\n";
    result_.source += "}\n";
    std::vector<uint64_t> ofWritten = ofConstants;
    ofWritten.insert(ofWritten.end(), ofBlock.begin(), ofBlock.end());
    expectWritten("written", modelOf(storage_, {"", ""}), ofWritten);
    expectWritten("writtenRaw", modelOf(Packing::Tight, {""}), ofRaw);
    return std::move(result_);
  }

 private:
  Model modelOf(Packing packing, const std::vector<std::string>& elements) const {
    Model model(packing);
    for (const std::string& element : elements) model.place(root_, element);
    return model;
  }

  /// Fills a buffer, and has the shader copy each scalar of it to the result. Returns the scalars' values.
  std::vector<uint64_t> read(const char* name, Packing packing, const std::vector<std::string>& elements) {
    const Model model = modelOf(packing, elements);
    Bytes bytes(roundUp(model.cursor, 16), 0xEE);
    std::vector<uint64_t> values;
    std::vector<Value>& expected = result_.expectations[0].values;
    for (const Leaf& leaf : model.leaves) {
      const bool isBool = std::string_view(leaf.scalar->name) == "bool";
      // As a float, this is an ordinary number, which no driver may change in passing.
      uint64_t stored = 0x4000'0000 | (random_.bits() & 0x00FF'FFFF);
      if (isBool && random_.oneIn(2)) stored = 0;
      if (leaf.scalar->size == 2) stored &= 0xFFFF;
      if (leaf.scalar->size == 8) stored = stored << 32 | random_.bits();
      std::memcpy(&bytes[leaf.offset], &stored, leaf.scalar->size);
      values.push_back(isBool ? stored != 0 : stored);

      std::string conversion = leaf.scalar->asUint;
      conversion.replace(conversion.find('@'), 1, leaf.path);
      result_.source += "  result[" + std::to_string(expected.size()) + "] = " + conversion + ";\n";
      expected.push_back({.bits = values.back() >> (leaf.scalar->size == 8 ? 32 : 0)});
    }
    result_.job.resources.push_back({.name = name, .bytes = std::move(bytes)});
    return values;
  }

  void expectWritten(const char* name, const Model& model, const std::vector<uint64_t>& values) {
    Expectation expectation{.name = name};
    unsigned cursor = 0;
    for (size_t i = 0; i < values.size(); ++i) {
      const Leaf& leaf = model.leaves[i];
      for (; cursor < leaf.offset; cursor += 2) expectation.values.push_back({Value::Kind::Ignored, 2});
      expectation.values.push_back({Value::Kind::Integer, static_cast<uint8_t>(leaf.scalar->size), values[i]});
      cursor += leaf.scalar->size;
    }
    result_.expectations.push_back(std::move(expectation));
    result_.job.resources.push_back({.name = name, .bytes = Bytes(roundUp(model.cursor, 4))});
  }

  Random random_;
  Node root_;
  Packing constants_, storage_;
  Case result_;
};

using RandomLayouts = PropertyTest;

TEST_P(RandomLayouts, MatchTheModel) { check(LayoutCase(seed(), deviceNamed(deviceName())).build()); }

INSTANTIATE_TEST_SUITE_P(, RandomLayouts, PropertyTest::runs(6), PropertyTest::nameOf);

}  // namespace
}  // namespace hlsl2x::execution
