#include "link/mangle.h"

#include <cstdint>
#include <tuple>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include "support/internal_error.h"

namespace hlsl2x::link {
namespace {

using ir::ScalarKind;
using ir::TemplateArgument;
using ir::Type;
using llvm::StringRef;

constexpr StringRef kPrefix = "\01?";
/// A digit stands for a name or a parameter's type that came before, so only ten of each are remembered.
constexpr size_t kRemembered = 10;

const char* codeOf(ScalarKind kind) {
  switch (kind) {
    case ScalarKind::Bool: return "_N";
    case ScalarKind::Int16: return "F";
    case ScalarKind::UInt16: return "G";
    case ScalarKind::LiteralInt:
    case ScalarKind::Int: return "H";
    case ScalarKind::UInt: return "I";
    case ScalarKind::Int64: return "_J";
    case ScalarKind::UInt64: return "_K";
    case ScalarKind::Half: return "$f16@";
    case ScalarKind::LiteralFloat:
    case ScalarKind::Float: return "M";
    case ScalarKind::Double: return "N";
    case ScalarKind::Min12Int: return "$min12i@";
    case ScalarKind::Min16Int: return "$min16i@";
    case ScalarKind::Min16UInt: return "$min16ui@";
    case ScalarKind::Min10Float: return "$min10f@";
    case ScalarKind::Min16Float: return "$min16f@";
    case ScalarKind::WideHalf: return "$halff@";
    case ScalarKind::PackedInt8: return "$i8_4pk@";
    case ScalarKind::PackedUInt8: return "$ui8_4pk@";
  }
  internalError("unknown scalar kind");
}

/// The parts of `A::B<C::D>::E`, from the last to the first.
llvm::SmallVector<StringRef, 4> partsOf(StringRef name) {
  llvm::SmallVector<StringRef, 4> parts;
  int depth = 0;
  for (size_t end = name.size(); end > 1; --end) {
    depth += name[end - 1] == '>' ? 1 : name[end - 1] == '<' ? -1 : 0;
    if (depth != 0 || !name.take_front(end).ends_with("::")) continue;
    parts.push_back(name.substr(end));
    name = name.take_front(--end - 1);
  }
  parts.push_back(name);
  return parts;
}

TemplateArgument sizeArgument(uint32_t size) { return {nullptr, size}; }

class Mangler {
 public:
  std::string text;

  void addName(StringRef qualified, llvm::ArrayRef<TemplateArgument> arguments = {}) {
    for (const auto [index, part] : llvm::enumerate(partsOf(qualified)))
      addWord(index == 0 && !arguments.empty() ? instanceName(part.split('<').first, arguments) : part.str());
    text += '@';
  }

  /// `qualifier` is that of an array's elements.
  void addType(const Type* type, StringRef qualifier = {}) {
    const TemplateArgument scalar = {ir::scalarType(type->scalar)};
    switch (type->kind) {
      case ir::TypeKind::Scalar: text += codeOf(type->scalar); break;
      case ir::TypeKind::Vector: return addTagged("V", "vector", {scalar, sizeArgument(type->columns)});
      case ir::TypeKind::Matrix:
        return addTagged("V", "matrix", {scalar, sizeArgument(type->rows), sizeArgument(type->columns)});
      case ir::TypeKind::Array: return addArray(type, qualifier);
      case ir::TypeKind::Struct:
        return addTagged(type->record->isClass ? "V" : "U", type->record->name, type->record->templateArguments);
      case ir::TypeKind::Enum: return addTagged("W4", type->enumName, {});
      case ir::TypeKind::Object: return addObject(type);
      case ir::TypeKind::Error:
      case ir::TypeKind::String:
      case ir::TypeKind::Void: text += 'X'; break;
    }
  }

  void addResult(const Type* type) {
    text += type->isArray() ? "$$B" : type->isScalar() || type->isVoid() ? "" : "?A";
    addType(type);
  }

  void addParameter(const ir::Variable& parameter) {
    const bool isOutput = parameter.direction != ir::Direction::In;
    const ParameterType key = {parameter.type, isOutput, parameter.isConst};
    if (addRemembered(parameterTypes_, key)) return;
    const size_t start = text.size();
    // An output is a `__restrict` reference, unless it is a struct or an array.
    if (isOutput && !parameter.type->isStruct() && !parameter.type->isArray()) text += "AIA";
    addType(parameter.type, isOutput ? "$$CA" : parameter.isConst ? "$$CB" : "");
    if (text.size() - start > 1 && parameterTypes_.size() < kRemembered) parameterTypes_.push_back(key);
  }

 private:
  using ParameterType = std::tuple<const Type*, bool, bool>;

  /// An instance's name and arguments refer to nothing outside them.
  static std::string instanceName(StringRef name, llvm::ArrayRef<TemplateArgument> arguments) {
    Mangler inner;
    inner.text = "?$";
    inner.addWord(name.str());
    for (const TemplateArgument& argument : arguments) {
      inner.text += argument.value ? "$0" : argument.type->isArray() ? "$$B" : "";
      if (argument.value)
        inner.addNumber(*argument.value);
      else
        inner.addType(argument.type);
    }
    return std::move(inner.text);
  }

  template <typename List, typename Item>
  bool addRemembered(const List& earlier, const Item& item) {
    const auto found = llvm::find(earlier, item);
    if (found != earlier.end()) text += static_cast<char>('0' + (found - earlier.begin()));
    return found != earlier.end();
  }

  void addWord(const std::string& word) {
    if (addRemembered(words_, word)) return;
    text += word + '@';
    if (words_.size() < kRemembered) words_.push_back(word);
  }

  /// 1 to 10 are the digits from 0. Other numbers are hexadecimal, in the letters from A.
  void addNumber(int64_t number) {
    if (number < 0) text += '?';
    uint64_t size = number < 0 ? 0 - static_cast<uint64_t>(number) : static_cast<uint64_t>(number);
    if (size >= 1 && size <= 10) return text.push_back(static_cast<char>('0' + size - 1));
    std::string digits = "@";
    do digits.insert(digits.begin(), static_cast<char>('A' + size % 16));
    while ((size /= 16) != 0);
    text += digits;
  }

  void addTagged(StringRef tag, StringRef name, llvm::ArrayRef<TemplateArgument> arguments) {
    text += tag;
    addName(name, arguments);
  }

  void addArray(const Type* type, StringRef qualifier) {
    llvm::SmallVector<uint32_t, 4> lengths;
    for (; type->isArray(); type = type->element) lengths.push_back(type->length);
    text += 'Y';
    addNumber(static_cast<int64_t>(lengths.size()));
    for (const uint32_t length : lengths) addNumber(length);
    text += qualifier;
    addType(type);
  }

  void addObject(const Type* type) {
    const std::string name = describe(type);
    if (!type->element || type->element->isVoid()) return addTagged("U", name, {});
    llvm::SmallVector<TemplateArgument, 2> arguments = {{type->element}};
    if (type->object.multisampled || type->is(ir::ObjectKind::InputPatch) || type->is(ir::ObjectKind::OutputPatch))
      arguments.push_back(sizeArgument(type->object.parameter));
    addTagged("V", name, arguments);
  }

  llvm::SmallVector<std::string, kRemembered> words_;
  llvm::SmallVector<ParameterType, kRemembered> parameterTypes_;
};

}  // namespace

std::string mangle(const ir::Function& function, StringRef rename) {
  Mangler mangler;
  mangler.addName(function.name);
  if (!rename.empty()) mangler.text.replace(0, mangler.text.find('@'), partsOf(rename).front());
  mangler.text += function.isMethod ? "QAA" : function.isStaticMember ? "SA" : "YA";
  mangler.addResult(function.result);
  const auto parameters = llvm::ArrayRef(function.parameters).drop_front(function.isMethod ? 1 : 0);
  for (const ir::Variable* parameter : parameters) mangler.addParameter(*parameter);
  return kPrefix.str() + mangler.text + (parameters.empty() ? "XZ" : "@Z");
}

std::string mangle(const ir::Variable& resource) {
  const Type* type = resource.type;
  if (type->withoutArrays()->is(ir::ObjectKind::ConstantBuffer) ||
      type->withoutArrays()->is(ir::ObjectKind::TextureBuffer))
    return partsOf(resource.name).front().str();
  Mangler mangler;
  mangler.addName(resource.name);
  // An array counts as a pointer to its elements.
  mangler.text += type->isArray() ? "3PA" : "3";
  mangler.addType(type->isArray() ? type->element : type);
  return kPrefix.str() + mangler.text + "A";
}

std::string linkedName(const ir::Function& function, StringRef name, Stage stage) {
  return hasOwnProfile(stage) ? partsOf(name).front().str() : mangle(function, name);
}

StringRef unmangle(StringRef name) { return name.consume_front(kPrefix) ? name.split('@').first : name; }

}  // namespace hlsl2x::link
