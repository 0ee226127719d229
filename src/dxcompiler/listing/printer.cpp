#include "dxcompiler/listing/printer.h"

#include <array>

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace hlsl2x::dxcompiler {
namespace {

/// Real modules give about 10 characters for a byte, and more if their types have long names.
constexpr unsigned kMaxTextPerByte = 512;
constexpr uint64_t kMaxAlignmentCode = 32;

/// In decimal if that is exact, and otherwise as the bits of a double.
std::string floatText(const Type& type, uint64_t bits) {
  if (type.code == bitc::TYPE_CODE_HALF) return "0xH" + llvm::utohexstr(bits & 0xFFFF, false, 4);
  const bool isDouble = type.code == bitc::TYPE_CODE_DOUBLE;
  llvm::APFloat number(isDouble ? llvm::APFloat::IEEEdouble() : llvm::APFloat::IEEEsingle(),
                       isDouble ? llvm::APInt(64, bits) : llvm::APInt(32, bits & UINT32_MAX));
  bool isInexact = false;
  number.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  if (number.isFinite()) {
    llvm::SmallString<32> decimal;
    number.toString(decimal, /*FormatPrecision=*/7, /*FormatMaxPadding=*/0, /*TruncateZero=*/false);
    // It pads the seven digits with an eighth.
    decimal.erase(llvm::find(decimal, 'e') - 1);
    if (llvm::APFloat(llvm::APFloat::IEEEdouble(), decimal).bitwiseIsEqual(number)) return std::string(decimal);
  }
  return "0x" + llvm::utohexstr(number.bitcastToAPInt().getZExtValue());
}

}  // namespace

std::string quoted(llvm::StringRef text) {
  std::string escaped = "\"";
  for (const char c : text) {
    if (llvm::isPrint(c) && c != '\\' && c != '"')
      escaped += c;
    else
      escaped += "\\" + llvm::toHex({&c, 1});
  }
  return escaped + '"';
}

std::string identifier(llvm::StringRef name) {
  const auto isPlain = [](char c) { return llvm::isAlnum(c) || c == '-' || c == '.' || c == '_'; };
  return !name.empty() && !llvm::isDigit(name[0]) && llvm::all_of(name, isPlain) ? name.str() : quoted(name);
}

const char* castName(uint64_t code) {
  static constexpr std::array kByCode = {"trunc",    "zext",    "sext",         "fptoui", "fptosi",
                                         "uitofp",   "sitofp",  "fptrunc",      "fpext",  "ptrtoint",
                                         "inttoptr", "bitcast", "addrspacecast"};
  return itemAt(kByCode, code);
}

/// From here on, a value's name is as the listing spells it.
Printer::Printer(Module& module, size_t bitcodeSize) : module(module), budget_(bitcodeSize, kMaxTextPerByte) {
  unsigned unnamed = 0;
  for (Value& value : module.values) {
    if (value.kind == Value::Kind::Constant) continue;
    value.name = "@" + (value.name.empty() ? std::to_string(unnamed++) : identifier(value.name));
  }
}

Printer& Printer::operator<<(llvm::StringRef piece) {
  budget_.spend(piece.size());
  text += piece;
  return *this;
}

void Printer::list(size_t first, size_t end, llvm::function_ref<void(size_t)> item) {
  for (size_t index = first; index < end; ++index) {
    if (index != first) *this << ", ";
    item(index);
  }
}

void Printer::alignment(uint64_t code) {
  expectIntact(code <= kMaxAlignmentCode);
  if (code != 0) *this << ", align " << (uint64_t{1} << (code - 1));
}

void Printer::fields(const Type& structType) {
  const bool isPacked = structType.count != 0, isEmpty = structType.parts.empty();
  *this << (isPacked ? "<" : "") << (isEmpty ? "{" : "{ ");
  list(0, structType.parts.size(), [&](size_t i) { *this << *structType.parts[i]; });
  *this << (isEmpty ? "}" : " }") << (isPacked ? ">" : "");
}

Printer& Printer::operator<<(const Type& type) {
  if (!type.name.empty()) return *this << "%" << identifier(type.name);
  switch (type.code) {
    case bitc::TYPE_CODE_VOID: return *this << "void";
    case bitc::TYPE_CODE_HALF: return *this << "half";
    case bitc::TYPE_CODE_FLOAT: return *this << "float";
    case bitc::TYPE_CODE_DOUBLE: return *this << "double";
    case bitc::TYPE_CODE_LABEL: return *this << "label";
    case bitc::TYPE_CODE_METADATA: return *this << "metadata";
    case bitc::TYPE_CODE_INTEGER: return *this << "i" << type.count;
    case bitc::TYPE_CODE_ARRAY: return *this << "[" << type.count << " x " << type.element() << "]";
    case bitc::TYPE_CODE_VECTOR: return *this << "<" << type.count << " x " << type.element() << ">";
    case bitc::TYPE_CODE_POINTER:
      *this << type.element();
      if (type.count != 0) *this << " addrspace(" << type.count << ")";
      return *this << "*";
    case bitc::TYPE_CODE_FUNCTION:
      *this << type.element() << " (";
      list(1, type.parts.size(), [&](size_t i) { *this << *type.parts[i]; });
      return *this << ")";
    default:
      expectIntact(type.isStruct());
      fields(type);
      return *this;
  }
}

Printer& Printer::operator<<(Plain value) {
  if (isTrial) return *this;
  const Value& found = itemAt(module.values, value.id);
  if (found.kind != Value::Kind::Constant) return *this << found.name;
  expectIntact(++depth_ <= kMaxNesting);
  constant(found);
  --depth_;
  return *this;
}

Printer& Printer::operator<<(Typed value) {
  return isTrial ? *this : *this << *itemAt(module.values, value.id).type << " " << Plain{value.id};
}

void Printer::scalar(const Type& type, uint64_t bits) {
  expectIntact(type.isFloat() || (type.code == bitc::TYPE_CODE_INTEGER && type.count >= 1 && type.count <= 64));
  if (type.isFloat())
    *this << floatText(type, bits);
  else if (type.count == 1)
    *this << ((bits & 1) != 0 ? "true" : "false");
  else
    *this << llvm::SignExtend64(bits, static_cast<unsigned>(type.count));
}

void Printer::aggregate(const Type& type, const Record& record) {
  const bool isPacked = type.isStruct() && type.count != 0;
  *this << (type.isArray() ? "[" : type.isVector() ? "<" : isPacked ? "<{ " : "{ ");
  list(0, record.size(), [&](size_t i) {
    if (record.code == bitc::CST_CODE_AGGREGATE) {
      *this << Typed{record[i]};
    } else {
      *this << type.element() << " ";
      scalar(type.element(), record[i]);
    }
  });
  *this << (type.isArray() ? "]" : type.isVector() ? ">" : isPacked ? " }>" : " }");
}

void Printer::constant(const Value& value) {
  const Type& type = *value.type;
  const Record& record = *value.record;
  switch (record.code) {
    case bitc::CST_CODE_UNDEF: *this << "undef"; break;
    case bitc::CST_CODE_NULL:
      if (type.isFloat() || type.code == bitc::TYPE_CODE_INTEGER) return scalar(type, 0);
      *this << (type.code == bitc::TYPE_CODE_POINTER ? "null" : "zeroinitializer");
      break;
    case bitc::CST_CODE_INTEGER: return scalar(type, static_cast<uint64_t>(signedValue(record[0])));
    case bitc::CST_CODE_FLOAT: return scalar(type, record[0]);
    case bitc::CST_CODE_AGGREGATE:
    case bitc::CST_CODE_DATA: return aggregate(type, record);
    case bitc::CST_CODE_STRING: *this << "c" << quoted(record.text()); break;
    case bitc::CST_CODE_CSTRING: *this << "c" << quoted(record.text() + '\0'); break;
    case bitc::CST_CODE_CE_CAST:
      *this << castName(record[0]) << " (" << Typed{record[2]} << " to " << type << ")";
      break;
    default: {
      expectIntact(record.code == bitc::CST_CODE_CE_GEP_OLD || record.code == bitc::CST_CODE_CE_INBOUNDS_GEP);
      // The type pointed at may come first; then each operand has its type and its value.
      const size_t first = record.size() % 2;
      *this << "getelementptr " << (record.code == bitc::CST_CODE_CE_INBOUNDS_GEP ? "inbounds (" : "(")
            << module.type(record[first]).element() << ", ";
      list(0, record.size() / 2, [&](size_t i) { *this << Typed{record[first + 2 * i + 1]}; });
      *this << ")";
    }
  }
}

}  // namespace hlsl2x::dxcompiler
