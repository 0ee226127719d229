// The C++ header of one shader.
#include <string>

#include <llvm/Support/raw_ostream.h>

#include "hlsl2x/reflection.h"
#include "link/layout.h"
#include "reflect/cpp_names.h"
#include "reflect/cpp_structs.h"
#include "reflect/names.h"
#include "support/platform/c_locale.h"

namespace hlsl2x {
namespace {

using reflect::CppScope;

class HeaderWriter {
 public:
  HeaderWriter(const Reflection& reflection, reflect::MacroGuard& guard, llvm::raw_ostream& out)
      : reflection_(reflection), guard_(guard), out_(out) {}

  void writeBindings() {
    if (reflection_.resources.empty()) return;
    out_ << "\nnamespace bindings {\n";
    CppScope scope(guard_);
    for (const ReflectedResource& resource : reflection_.resources) scope.expect(resource.name);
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
      if (resource.bufferSize != 0) writeConstant("kBufferSize", resource.bufferSize);
      if (const ReflectedBindGroupEntry* entry = findEntry(resource)) writeLayout(*entry);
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
    CppScope scope(guard_);
    for (const ReflectedVarying& input : entry.inputs)
      if (input.location)
        writeConstant(scope.claim(input.semantic + std::to_string(input.semanticIndex)), *input.location);
    out_ << "}  // namespace locations\n";
  }

  void writeConstantIds() {
    if (reflection_.constants.empty()) return;
    out_ << "\nnamespace constants {\n";
    CppScope scope(guard_);
    for (const ReflectedConstant& constant : reflection_.constants)
      writeConstant(scope.claim(constant.name), constant.id);
    out_ << "}  // namespace constants\n";
  }

  void writeCode(std::string_view code) {
    const bool words = reflection_.target == Target::Spirv;
    out_ << "\n// In bytes." << (words ? "" : " A zero follows them, so that text can be passed as a C string.")
         << '\n';
    out_ << "inline constexpr std::size_t kCodeSize = " << code.size() << ";\n";
    reflect::writeCodeArray(out_, "kCode", code, reflection_.target);
  }

 private:
  const ReflectedBindGroupEntry* findEntry(const ReflectedResource& resource) const {
    if (!resource.slot || resource.slot->set >= reflection_.bindGroupLayouts.size()) return nullptr;
    for (const ReflectedBindGroupEntry& entry : reflection_.bindGroupLayouts[resource.slot->set].entries)
      if (entry.binding == resource.slot->binding) return &entry;
    return nullptr;
  }

  void writeLayout(const ReflectedBindGroupEntry& entry) {
    const reflect::EntryLayout layout = reflect::layoutOf(entry);
    writeConstant("kVisibility", entry.visibility);
    if (entry.buffer) writeConstant("kMinBindingSize", layout.minBindingSize);
    if (entry.texture)
      out_ << "inline constexpr bool kMultisampled = " << (layout.multisampled ? "true" : "false") << ";\n";
    for (const auto& [name, word] : {std::pair("kLayout", layout.kind),
                                     {"kType", layout.type},
                                     {"kViewDimension", layout.viewDimension},
                                     {"kFormat", layout.format}})
      if (!word.empty()) out_ << "inline constexpr char " << name << "[] = " << reflect::quoted(word) << ";\n";
  }

  void writeConstant(llvm::StringRef name, uint32_t value) {
    out_ << "inline constexpr std::uint32_t " << name << " = " << value << ";\n";
  }

  const Reflection& reflection_;
  reflect::MacroGuard& guard_;
  llvm::raw_ostream& out_;
};

}  // namespace

std::string toCppHeader(const Reflection& reflection, const HeaderOptions& options) {
  const CLocale locale;
  reflect::MacroGuard guard;
  CppScope names(guard);
  reflect::CppStructs structs(names, guard);
  structs.add(reflection.structs);

  std::string body = structs.text();
  llvm::raw_string_ostream out(body);
  HeaderWriter writer(reflection, guard, out);
  writer.writeBindings();
  writer.writeConstantIds();
  if (reflection.entryPoints.size() == 1) writer.writeEntryPoint(reflection.entryPoints.front());
  if (options.code) writer.writeCode(*options.code);
  return reflect::finishHeader(options.namespaceName, body, guard);
}

}  // namespace hlsl2x
