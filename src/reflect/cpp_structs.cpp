#include "reflect/cpp_structs.h"

#include <algorithm>
#include <cmath>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Format.h>

#include "reflect/names.h"

namespace hlsl2x::reflect {
namespace {

using Shape = ReflectedType::Shape;

constexpr llvm::StringLiteral kStridedArray = R"(
// An array whose elements are padded, except for the last: the next member may lie in what would be its padding.
template <typename T, std::size_t Length, std::size_t Stride>
struct StridedArray {
  struct Padded {
    T value;
    std::uint8_t padding[Stride - sizeof(T)];
  };
  Padded leading[Length - 1];
  T last;

  static constexpr std::size_t size() { return Length; }
  constexpr T& operator[](std::size_t i) { return i + 1 < Length ? leading[i].value : last; }
  constexpr const T& operator[](std::size_t i) const { return i + 1 < Length ? leading[i].value : last; }
};
)";

CppType integerOf(uint32_t size, bool isSigned) {
  return {(isSigned ? "std::int" : "std::uint") + std::to_string(size * 8) + "_t", size, size};
}

CppType scalarOf(ComponentType component) {
  const uint32_t size = sizeOf(component);
  if (component == ComponentType::Float || component == ComponentType::Double)
    return {size == 4 ? "float" : "double", size, size};
  return integerOf(size, wordFor(component).starts_with("int"));
}

/// As an initialiser; empty if C++ has no plain spelling for the value.
std::string initialiserOf(const ReflectedMember& member) {
  const ReflectedType& type = member.type;
  const auto isExact = [](double value) { return std::fabs(value) <= 0x1p53; };
  if (member.defaultValue.empty() || !type.arrays.empty() || type.shape > Shape::Vector ||
      type.component == ComponentType::Half || !llvm::all_of(member.defaultValue, isExact))
    return "";
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::interleaveComma(member.defaultValue, out, [&](double value) {
    const bool whole = value == std::trunc(value);
    out << llvm::format(whole ? "%.0f" : type.component == ComponentType::Float ? "%.9g" : "%.17g", value);
    if (type.component >= ComponentType::Float && whole) out << ".0";
    if (type.component == ComponentType::Float) out << 'f';
  });
  return type.shape == Shape::Vector && type.columns > 1 ? " = {" + text + "}" : " = " + text;
}

std::string remarkOn(const ReflectedType& type) {
  if (type.shape == Shape::Struct) return "";
  if (type.shape == Shape::Matrix) return type.rowMajor ? "  // [row][column]" : "  // [column][row]";
  if (type.component == ComponentType::Bool) return "  // bool";
  return type.component == ComponentType::Half ? "  // The bits of a half" : "";
}

/// The members in the order in which they lie, under their names in C++.
std::vector<ReflectedMember> nameMembers(const ReflectedStruct& record, CppScope& scope) {
  std::vector<ReflectedMember> members = record.members;
  llvm::sort(members, [](const ReflectedMember& a, const ReflectedMember& b) {
    return std::tie(a.offset, a.name) < std::tie(b.offset, b.name);
  });
  std::vector<std::string*> names;
  for (ReflectedMember& member : members) {
    if (member.bitFields.empty()) names.push_back(&member.name);
    for (ReflectedBitField& bits : member.bitFields) names.push_back(&bits.name);
  }
  for (const std::string* name : names) scope.expect(*name);
  for (std::string* name : names) *name = scope.claim(*name);
  return members;
}

void writeBitFields(llvm::raw_ostream& out, const ReflectedMember& unit, const CppType& type) {
  uint32_t next = 0;
  for (const ReflectedBitField& bits : unit.bitFields) {
    if (bits.firstBit > next) out << "  " << type.spelling << " : " << bits.firstBit - next << ";\n";
    out << "  " << integerOf(type.size, bits.isSigned).spelling << ' ' << bits.name << " : " << bits.width << ";\n";
    next = bits.firstBit + bits.width;
  }
  if (next < type.size * 8) out << "  " << type.spelling << " : " << type.size * 8 - next << ";\n";
}

}  // namespace

std::vector<CppType> CppStructs::add(const std::vector<ReflectedStruct>& structs) {
  for (const ReflectedStruct& record : structs) names_.expect(record.name);
  std::vector<uint32_t> indices;
  std::vector<CppType> types;
  for (ReflectedStruct record : structs) {
    for (ReflectedMember& member : record.members)
      if (member.type.shape == Shape::Struct) member.type.structIndex = indices[member.type.structIndex];
    std::vector<uint32_t>& variants = declaredByName_[record.name];
    const auto same = llvm::find_if(variants, [&](uint32_t index) { return declared_[index] == record; });
    indices.push_back(same == variants.end() ? declared_.size() : *same);
    if (same == variants.end()) {
      variants.push_back(indices.back());
      types_.push_back(declare(record));
      declared_.push_back(std::move(record));
    }
    types.push_back(types_[indices.back()]);
  }
  return types;
}

std::string CppStructs::text() const { return (usesStridedArray_ ? kStridedArray.str() : "") + text_; }

CppType CppStructs::arrayOf(const CppType& element, uint32_t length, uint32_t stride) {
  const std::string arguments = "<" + element.spelling + ", " + std::to_string(length);
  const uint32_t size = (length - 1) * stride + element.size;
  if (length == 1 || stride == element.size) return {"std::array" + arguments + ">", size, element.alignment};
  usesStridedArray_ = true;
  return {"StridedArray" + arguments + ", " + std::to_string(stride) + ">", size, element.alignment};
}

CppType CppStructs::typeOf(const ReflectedType& type, const CppScope& members) {
  CppType result = type.shape == Shape::Struct ? types_[type.structIndex] : scalarOf(type.component);
  // A member hides a struct of its name, and C++20 gives a meaning to a line that starts with either word.
  if (members.has(result.spelling) || result.spelling == "import" || result.spelling == "module")
    result.spelling.insert(0, "struct ");
  const Lines lines = linesOf(type);
  if (lines.length > 1) result = arrayOf(result, lines.length, result.size);
  if (lines.count > 1) result = arrayOf(result, lines.count, type.matrixStride);
  for (const ArrayExtent& array : llvm::reverse(type.arrays)) result = arrayOf(result, array.length, array.stride);
  return result;
}

CppType CppStructs::declare(const ReflectedStruct& record) {
  CppType result{names_.claim(record.name), std::max(record.size, 1u)};
  CppScope scope(guard_);
  std::string fields, checks;
  llvm::raw_string_ostream out(fields);
  uint32_t cursor = 0;
  const auto padTo = [&](uint32_t offset) {
    if (offset <= cursor) return;
    std::string name = "padding" + std::to_string(cursor);
    if (names_.has(name)) name += "_bytes";
    out << "  std::uint8_t " << scope.claim(name) << '[' << offset - cursor << "];\n";
  };
  for (const ReflectedMember& member : nameMembers(record, scope)) {
    const CppType type = typeOf(member.type, scope);
    padTo(member.offset);
    cursor = member.offset + type.size;
    result.alignment = std::max(result.alignment, type.alignment);
    if (!member.bitFields.empty()) {
      writeBitFields(out, member, type);
      continue;
    }
    out << "  " << type.spelling << ' ' << member.name << initialiserOf(member) << ';' << remarkOn(member.type) << '\n';
    checks += "static_assert(offsetof(" + result.spelling + ", " + member.name +
              ") == " + std::to_string(member.offset) + ");\n";
  }
  padTo(record.size);

  // C++ would round the size up to the alignment, which a constant buffer does not.
  const bool unrounded = result.size % result.alignment != 0;
  if (unrounded) result.alignment = 1;
  llvm::raw_string_ostream(text_) << '\n'
                                  << (unrounded ? "#pragma pack(push, 1)\n" : "") << "struct " << result.spelling
                                  << " {\n"
                                  << fields << "};\n"
                                  << (unrounded ? "#pragma pack(pop)\n" : "") << checks << "static_assert(sizeof("
                                  << result.spelling << ") == " << result.size << ");\n";
  return result;
}

void writeCodeArray(llvm::raw_ostream& out, llvm::StringRef name, std::string_view code, Target target) {
  const bool words = target == Target::Spirv && code.size() % 4 == 0 && !code.empty();
  const size_t unit = words ? 4 : 1, perLine = words ? 32 : 16;
  out << (words ? "inline constexpr std::uint32_t " : "alignas(4) inline constexpr unsigned char ") << name << "[] = {";
  for (size_t at = 0; at < code.size(); at += unit) {
    const uint32_t value = words ? llvm::support::endian::read32le(&code[at]) : static_cast<uint8_t>(code[at]);
    out << (at % perLine == 0 ? "\n    " : " ") << llvm::format_hex(value, 2 + 2 * unit) << ',';
  }
  out << (words ? "" : "\n    0") << "\n};\n";
}

std::string finishHeader(llvm::StringRef namespaceName, const std::string& body, MacroGuard& guard,
                         llvm::StringRef includes, llvm::StringRef preamble) {
  const std::string name = namespaceFor(namespaceName, guard);
  return "// Generated by hlsl2x.\n#pragma once\n\n#include <array>\n#include <cstddef>\n#include <cstdint>\n" +
         includes.str() + "\n" + preamble.str() +
         guard.surround("namespace " + name + " {\n" + body + "\n}  // namespace " + name + "\n");
}

}  // namespace hlsl2x::reflect
