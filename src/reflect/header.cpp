#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include "hlsl2x/reflection.h"
#include "link/layout.h"
#include "reflect/names.h"
#include "support/c_locale.h"

namespace hlsl2x {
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

/// With a space on either side of each.
constexpr llvm::StringLiteral kReservedWords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default"
    " delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long"
    " mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t while xor"
    " xor_eq NULL errno linux offsetof unix std bindings constants locations StridedArray kCode kCodeSize"
    " kThreadGroupSize ";

/// Hands out distinct identifiers within one scope.
class Scope {
 public:
  std::string claim(llvm::StringRef wanted) {
    std::string base;
    for (const char c : wanted)
      if (llvm::isAlnum(c) || c == '_' || (!base.empty() && base.back() != '_')) base += llvm::isAlnum(c) ? c : '_';
    if (!wanted.ends_with("_") && llvm::StringRef(base).ends_with("_")) base.pop_back();
    if (base.empty() || llvm::isDigit(base.front())) base.insert(0, "_");
    if (kReservedWords.contains(" " + base + " ")) base += '_';
    std::string name = base;
    for (unsigned suffix = 2; !taken_.insert(name).second; ++suffix) name = base + "_" + std::to_string(suffix);
    return name;
  }

 private:
  llvm::StringSet<> taken_;
};

struct CppType {
  std::string spelling;
  uint32_t size = 0;
  uint32_t alignment = 1;
};

CppType integerOf(uint32_t size, bool isSigned) {
  return {(isSigned ? "std::int" : "std::uint") + std::to_string(size * 8) + "_t", size, size};
}

CppType scalarOf(ComponentType component) {
  const uint32_t size = reflect::sizeOf(component);
  if (component == ComponentType::Float || component == ComponentType::Double)
    return {size == 4 ? "float" : "double", size, size};
  return integerOf(size, reflect::wordFor(component).starts_with("int"));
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

class HeaderWriter {
 public:
  HeaderWriter(const Reflection& reflection, llvm::raw_ostream& out) : reflection_(reflection), out_(out) {}

  bool usesStridedArray() const { return usesStridedArray_; }

  void writeStructs() {
    for (const ReflectedStruct& record : reflection_.structs) writeStruct(record);
  }

  void writeBindings() {
    if (reflection_.resources.empty()) return;
    out_ << "\nnamespace bindings {\n";
    Scope scope;
    for (const ReflectedResource& resource : reflection_.resources) {
      out_ << "namespace " << scope.claim(resource.name) << " {\n";
      out_ << "inline constexpr bool kUsed = " << (resource.used ? "true" : "false") << ";\n";
      if (resource.count != 1) writeConstant("kCount", resource.count);
      if (resource.hlslRegister) {
        writeConstant("kRegister", resource.hlslRegister->number);
        writeConstant("kSpace", resource.hlslRegister->space);
      }
      if (resource.slot) {
        writeConstant("kSet", resource.slot->set);
        writeConstant("kBinding", resource.slot->binding);
      }
      if (resource.counterSlot) writeConstant("kCounterBinding", resource.counterSlot->binding);
      if (resource.sizeIndex) writeConstant("kSizeIndex", *resource.sizeIndex);
      if (resource.stride != 0) writeConstant("kStride", resource.stride);
      // A constant buffer is read in whole registers, so what is bound must be as long as they are.
      if (resource.contents && resource.kind == ResourceKind::ConstantBuffer)
        writeConstant("kSize", llvm::alignTo(resource.contents->size, link::kRegisterSize));
      out_ << "}\n";
    }
    out_ << "}  // namespace bindings\n";
  }

  void writeEntryPoint(const ReflectedEntryPoint& entry) {
    if (const auto [x, y, z] = entry.threadGroupSize; x != 0)
      out_ << "\ninline constexpr std::array<std::uint32_t, 3> kThreadGroupSize = {" << x << ", " << y << ", " << z
           << "};\n";
    if (entry.stage != Stage::Vertex) return;
    out_ << "\nnamespace locations {\n";
    Scope scope;
    for (const ReflectedVarying& input : entry.inputs)
      if (input.location)
        writeConstant(scope.claim(input.semantic + std::to_string(input.semanticIndex)), *input.location);
    out_ << "}  // namespace locations\n";
  }

  void writeConstantIds() {
    if (reflection_.constants.empty()) return;
    out_ << "\nnamespace constants {\n";
    Scope scope;
    for (const ReflectedConstant& constant : reflection_.constants)
      writeConstant(scope.claim(constant.name), constant.id);
    out_ << "}  // namespace constants\n";
  }

  void writeCode(std::string_view code) {
    const bool words = reflection_.target == Target::Spirv && code.size() % 4 == 0 && !code.empty();
    const size_t unit = words ? 4 : 1, perLine = words ? 32 : 16;
    out_ << "\n// In bytes." << (words ? "" : " A zero follows them, so that text can be passed as a C string.")
         << '\n';
    out_ << "inline constexpr std::size_t kCodeSize = " << code.size() << ";\n";
    out_ << (words ? "inline constexpr std::uint32_t" : "alignas(4) inline constexpr unsigned char") << " kCode[] = {";
    for (size_t at = 0; at < code.size(); at += unit) {
      const uint32_t value = words ? llvm::support::endian::read32le(&code[at]) : static_cast<uint8_t>(code[at]);
      out_ << (at % perLine == 0 ? "\n    " : " ") << llvm::format_hex(value, 2 + 2 * unit) << ',';
    }
    out_ << (words ? "" : "\n    0") << "\n};\n";
  }

 private:
  void writeConstant(llvm::StringRef name, uint32_t value) {
    out_ << "inline constexpr std::uint32_t " << name << " = " << value << ";\n";
  }

  CppType arrayOf(const CppType& element, uint32_t length, uint32_t stride) {
    const std::string arguments = "<" + element.spelling + ", " + std::to_string(length);
    const uint32_t size = (length - 1) * stride + element.size;
    if (length == 1 || stride == element.size) return {"std::array" + arguments + ">", size, element.alignment};
    usesStridedArray_ = true;
    return {"StridedArray" + arguments + ", " + std::to_string(stride) + ">", size, element.alignment};
  }

  /// `hiding` holds the names of the members around, each of which would hide a struct of the same name.
  CppType typeOf(const ReflectedType& type, const llvm::StringSet<>& hiding) {
    CppType result = type.shape == Shape::Struct ? structs_[type.structIndex] : scalarOf(type.component);
    if (hiding.contains(result.spelling)) result.spelling.insert(0, "struct ");
    const reflect::Lines lines = reflect::linesOf(type);
    if (lines.length > 1) result = arrayOf(result, lines.length, result.size);
    if (lines.count > 1) result = arrayOf(result, lines.count, type.matrixStride);
    for (const ArrayExtent& array : llvm::reverse(type.arrays)) result = arrayOf(result, array.length, array.stride);
    return result;
  }

  static void writeBitFields(llvm::raw_ostream& out, const ReflectedMember& unit, const CppType& type, Scope& scope) {
    uint32_t next = 0;
    for (const ReflectedBitField& bits : unit.bitFields) {
      if (bits.firstBit > next) out << "  " << type.spelling << " : " << bits.firstBit - next << ";\n";
      out << "  " << integerOf(type.size, bits.isSigned).spelling << ' ' << scope.claim(bits.name) << " : "
          << bits.width << ";\n";
      next = bits.firstBit + bits.width;
    }
    if (next < type.size * 8) out << "  " << type.spelling << " : " << type.size * 8 - next << ";\n";
  }

  void writeStruct(const ReflectedStruct& record) {
    CppType result{names_.claim(record.name), std::max(record.size, 1u)};
    std::vector<const ReflectedMember*> members;
    llvm::StringSet<> memberNames;
    for (const ReflectedMember& member : record.members) {
      members.push_back(&member);
      memberNames.insert(member.name);
    }
    llvm::sort(members, [](const ReflectedMember* a, const ReflectedMember* b) { return a->offset < b->offset; });

    std::string fields, checks;
    llvm::raw_string_ostream out(fields);
    Scope scope;
    uint32_t cursor = 0;
    const auto padTo = [&](uint32_t offset) {
      if (offset > cursor)
        out << "  std::uint8_t " << scope.claim("padding" + std::to_string(cursor)) << '[' << offset - cursor << "];\n";
    };
    for (const ReflectedMember* member : members) {
      const CppType type = typeOf(member->type, memberNames);
      padTo(member->offset);
      cursor = member->offset + type.size;
      result.alignment = std::max(result.alignment, type.alignment);
      if (!member->bitFields.empty()) {
        writeBitFields(out, *member, type, scope);
        continue;
      }
      const std::string name = scope.claim(member->name);
      out << "  " << type.spelling << ' ' << name << initialiserOf(*member) << ';' << remarkOn(member->type) << '\n';
      checks +=
          "static_assert(offsetof(" + result.spelling + ", " + name + ") == " + std::to_string(member->offset) + ");\n";
    }
    padTo(record.size);

    // C++ would round the size up to the alignment, which a constant buffer does not.
    const bool unrounded = result.size % result.alignment != 0;
    if (unrounded) result.alignment = 1;
    out_ << '\n'
         << (unrounded ? "#pragma pack(push, 1)\n" : "") << "struct " << result.spelling << " {\n"
         << fields << "};\n"
         << (unrounded ? "#pragma pack(pop)\n" : "") << checks << "static_assert(sizeof(" << result.spelling
         << ") == " << result.size << ");\n";
    structs_.push_back(std::move(result));
  }

  static std::string remarkOn(const ReflectedType& type) {
    if (type.shape == Shape::Struct) return "";
    if (type.shape == Shape::Matrix) return type.rowMajor ? "  // [row][column]" : "  // [column][row]";
    if (type.component == ComponentType::Bool) return "  // bool";
    return type.component == ComponentType::Half ? "  // The bits of a half" : "";
  }

  const Reflection& reflection_;
  llvm::raw_ostream& out_;
  Scope names_;
  std::vector<CppType> structs_;
  bool usesStridedArray_ = false;
};

}  // namespace

std::string toCppHeader(const Reflection& reflection, const HeaderOptions& options) {
  const CLocale locale;
  std::string body;
  llvm::raw_string_ostream out(body);
  HeaderWriter writer(reflection, out);
  writer.writeStructs();
  writer.writeBindings();
  writer.writeConstantIds();
  if (reflection.entryPoints.size() == 1) writer.writeEntryPoint(reflection.entryPoints.front());
  if (options.code) writer.writeCode(*options.code);

  std::string name;
  for (const llvm::StringRef part : llvm::split(options.namespaceName, "::"))
    name += (name.empty() ? "" : "::") + Scope().claim(part);
  return "// Generated by hlsl2x.\n#pragma once\n\n#include <array>\n#include <cstddef>\n#include "
         "<cstdint>\n\nnamespace " +
         name + " {\n" + (writer.usesStridedArray() ? kStridedArray.str() : "") + body + "\n}  // namespace " + name +
         "\n";
}

}  // namespace hlsl2x
