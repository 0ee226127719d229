// The types, values and metadata of a module of LLVM 3.7.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <llvm/Bitcode/LLVMBitCodes.h>

#include "dxcompiler/read/bitstream.h"

namespace hlsl2x::dxcompiler {

namespace bitc = llvm::bitc;

/// Of types and constants. Their walks recurse on the client's stack.
inline constexpr unsigned kMaxNesting = 256;

template <typename List>
auto& itemAt(List& list, uint64_t index) {
  expectIntact(index < list.size());
  return list[static_cast<size_t>(index)];
}

struct Type {
  unsigned code = bitc::TYPE_CODE_VOID;
  /// An integer's bits, the elements of an array or vector, a pointer's address space, or 1 for a packed struct.
  uint64_t count = 0;
  std::vector<const Type*> parts;  ///< The element, the fields, or a function's result and parameters.
  std::string name;                ///< Of a struct.
  unsigned depth = 1;
  uint32_t size = 0, alignment = 1;  ///< In a structured buffer.
  std::vector<uint32_t> offsets;     ///< Of a struct's fields, likewise.

  bool isArray() const { return code == bitc::TYPE_CODE_ARRAY; }
  bool isVector() const { return code == bitc::TYPE_CODE_VECTOR; }
  bool isStruct() const { return code == bitc::TYPE_CODE_STRUCT_NAMED || code == bitc::TYPE_CODE_STRUCT_ANON; }
  bool isFloat() const {
    return code == bitc::TYPE_CODE_HALF || code == bitc::TYPE_CODE_FLOAT || code == bitc::TYPE_CODE_DOUBLE;
  }
  const Type& element() const { return *itemAt(parts, 0); }
  const Type& withoutArrays() const { return isArray() ? element().withoutArrays() : *this; }
};

struct Value {
  enum class Kind : uint8_t { Variable, Function, Constant, Local };

  Kind kind;
  const Type* type;
  const Record* record = nullptr;
  std::string name;
};

struct Metadata {
  const Record* record;
  std::string text;  ///< Of a string.
};

class Module;

/// A piece of metadata, or nothing. Asking a tuple for more than it has gives nothing.
class Node {
 public:
  Node() = default;
  Node(const Module& module, const Metadata& item) : module_(&module), item_(&item) {}

  explicit operator bool() const { return item_ != nullptr; }
  size_t size() const;
  Node operator[](size_t index) const;
  /// In a list of tags and values, the value that has this tag.
  Node tagged(uint32_t tag) const;

  /// Zero for nothing.
  uint64_t wideNumber() const;
  uint32_t number() const { return static_cast<uint32_t>(wideNumber()); }
  /// Empty for nothing. It lasts as long as the module.
  const char* text() const;
  /// Of a value.
  const Type& type() const;

 private:
  const Module* module_ = nullptr;
  const Metadata* item_ = nullptr;
};

class Module {
 public:
  Module(llvm::StringRef bitcode, Bodies bodies);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  const Type& type(uint64_t id) const { return itemAt(types, id); }
  /// Makes a type that the module's table need not have, such as that of an address.
  const Type& derive(unsigned code, uint64_t count, std::vector<const Type*> parts);
  const Type& pointerTo(const Type& pointee, uint64_t space) {
    return derive(bitc::TYPE_CODE_POINTER, space, {&pointee});
  }

  /// Appends the constants and metadata of the module's block, or of a function's.
  void addContents(const Block& block);
  /// Nothing unless the value is an integer constant.
  std::optional<int64_t> integer(uint64_t valueId) const;
  /// The operands of named metadata.
  std::vector<Node> named(llvm::StringRef name) const;
  Node firstNamed(llvm::StringRef name) const;

  const Block root;
  std::string dataLayout, triple;
  std::deque<Type> types;
  std::vector<Value> values;
  std::deque<Metadata> metadata;
  std::vector<std::pair<std::string, const Record*>> namedMetadata;
  std::map<uint64_t, std::string> metadataKinds;

 private:
  void readTypes();
  void measure(Type& type) const;
  void readGlobals();

  bool widensHalves_ = true;  ///< The data layout gives 16-bit types 32 bits.
  std::deque<Type> derived_;
};

}  // namespace hlsl2x::dxcompiler
