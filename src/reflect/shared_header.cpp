#include "reflect/shared_header.h"

#include <map>
#include <set>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/raw_ostream.h>

#include "reflect/cpp_names.h"
#include "reflect/cpp_structs.h"
#include "reflect/names.h"
#include "support/platform/c_locale.h"

namespace hlsl2x::reflect {
namespace {

// Two headers may meet in one program, so the namespace's version changes whenever these declarations do.
constexpr llvm::StringLiteral kTables = R"(#ifndef HLSL2X_TABLES_V2
#define HLSL2X_TABLES_V2
// What describes a compiled shader, with the meanings of the same keys in reflection's JSON.
// Each string ends with a zero, so its data() is a C string.
namespace hlsl2x::tables {
inline namespace v2 {

inline constexpr std::uint32_t kNone = 0xFFFFFFFF;

template <typename T>
struct List {
  const T* items = nullptr;
  std::size_t count = 0;

  constexpr const T* begin() const { return items; }
  constexpr const T* end() const { return items + count; }
  constexpr std::size_t size() const { return count; }
  constexpr const T& operator[](std::size_t i) const { return items[i]; }
};

struct Resource {
  std::string_view name, outputName, kind;
  std::uint32_t set, binding;  // For Direct3D, the space and the register.
  std::uint32_t count, bufferSize, stride;
  bool writable;
  std::string_view view, format, texture, sampler;
  bool nearestSampler, inArgumentBuffer;
  std::uint32_t counterSet, counterBinding, samplerIndex, sizeIndex;
};

struct Input {
  std::string_view semantic;
  std::uint32_t semanticIndex;
  std::string_view outputName, type;
  std::uint32_t location;
};

struct Setting {
  std::string_view name, owner, value;
};

struct Number {
  std::string_view name;
  std::uint32_t value;
};

// WebGPU's GPUBindGroupLayoutEntry.
struct BindGroupEntry {
  std::uint32_t group, binding, visibility;
  std::string_view resource;
  bool counter;
  std::string_view layout;  // "buffer", "sampler", "texture" or "storageTexture".
  std::string_view type;    // The layout's `type`, `sampleType` or `access`.
  std::string_view viewDimension, format;
  bool multisampled;
  std::uint32_t minBindingSize;
};

struct Shader {
  std::string_view name, target, stage, entryPoint;
  std::size_t key;        // The permutation's number times the number of targets, plus the target's.
  std::string_view path;  // From the output folder.
  const void* code;       // Null unless it is embedded. Text is followed by a zero.
  std::size_t codeSize;
  std::array<std::uint32_t, 3> threadGroupSize;
  List<Resource> resources;  // Those that are used.
  List<Input> inputs;        // Of a vertex shader.
  List<Number> constants;    // With their ids.
  List<std::string_view> extensions, webGlExtensions;
  List<Setting> features;
  List<Number> limits;
  List<Setting> state;
  List<BindGroupEntry> bindGroupEntries;
};

// Adds a macro's digit to a permutation's number, or to one that no shader has if the value is not among its values.
template <typename T, std::size_t Count>
constexpr std::size_t addDigit(std::size_t number, const T& value, const T (&values)[Count]) {
  for (std::size_t i = 0; i < Count && number != kNone; ++i)
    if (values[i] == value) return number * Count + i;
  return kNone;
}

constexpr List<Shader> findKey(List<Shader> sorted, std::size_t number, std::size_t targets, std::size_t target) {
  if (number == kNone) return {};
  const std::size_t key = number * targets + target;
  std::size_t first = 0, count = 0;
  for (std::size_t end = sorted.size(); first < end;) {
    const std::size_t middle = (first + end) / 2;
    if (sorted[middle].key < key)
      first = middle + 1;
    else
      end = middle;
  }
  while (first + count < sorted.size() && sorted[first + count].key == key) ++count;
  return {count == 0 ? nullptr : &sorted[first], count};
}

}  // namespace v2
}  // namespace hlsl2x::tables
#endif

)";

constexpr llvm::StringLiteral kIn = "::hlsl2x::tables::";

/// The initialiser of an aggregate, made field by field.
class HeaderRow {
 public:
  template <typename... Values>
  explicit HeaderRow(const Values&... values) {
    (add(values), ...);
  }

  template <typename... Values>
  HeaderRow& then(const Values&... values) {
    (add(values), ...);
    return *this;
  }
  HeaderRow& raw(const std::string& expression) {
    fields_.push_back(expression);
    return *this;
  }
  std::string text() const { return "{" + llvm::join(fields_, ", ") + "}"; }

 private:
  void add(std::string_view text) { raw(quoted(text)); }
  void add(bool value) { raw(value ? "true" : "false"); }
  void add(uint32_t value) { raw(std::to_string(value)); }
  void add(std::optional<uint32_t> value) { raw(value ? std::to_string(*value) : "kNone"); }
  void add(const std::optional<ReflectedSlot>& slot) {
    then(slot ? std::optional(slot->set) : std::nullopt, slot ? std::optional(slot->binding) : std::nullopt);
  }

  std::vector<std::string> fields_;
};

std::vector<std::string> resourceRows(const Reflection& reflection) {
  std::vector<std::string> rows;
  for (const ReflectedResource& resource : reflection.resources) {
    if (!resource.used) continue;
    std::optional<ReflectedSlot> slot = resource.slot;
    if (isDirect3D(reflection.target) && resource.hlslRegister)
      slot = {resource.hlslRegister->space, resource.hlslRegister->number};
    rows.push_back(HeaderRow(resource.name, resource.outputName, wordFor(resource.kind), slot, resource.count)
                       .then(resource.bufferSize, resource.stride, resource.writable)
                       .then(resource.view ? wordFor(*resource.view) : "", resource.format, resource.texture)
                       .then(resource.sampler, resource.nearestSampler, resource.inArgumentBuffer)
                       .then(resource.counterSlot, resource.samplerIndex, resource.sizeIndex)
                       .text());
  }
  return rows;
}

std::vector<std::string> bindGroupRows(const Reflection& reflection) {
  std::vector<std::string> rows;
  for (const auto [group, layout] : llvm::enumerate(reflection.bindGroupLayouts))
    for (const ReflectedBindGroupEntry& entry : layout.entries) {
      const EntryLayout own = layoutOf(entry);
      rows.push_back(
          HeaderRow(static_cast<uint32_t>(group), entry.binding, entry.visibility, entry.resource, entry.counter)
              .then(own.kind, own.type, own.viewDimension, own.format, own.multisampled, own.minBindingSize)
              .text());
    }
  return rows;
}

template <typename Item, typename Describe>
std::vector<std::string> rowsOf(const std::vector<Item>& items, const Describe& describe) {
  std::vector<std::string> rows;
  for (const Item& item : items) rows.push_back(describe(item));
  return rows;
}

/// A macro as a member of a struct: an int where its values allow, since that is how a program computes them.
struct MacroMember {
  std::string type;
  std::vector<std::string> values;

  explicit MacroMember(const PermutedMacro& macro) {
    const bool isNumber = llvm::all_of(macro.values, [](const std::optional<std::string>& value) {
      int32_t number = 0;
      return !value ||
             (llvm::to_integer(*value, number, 10) && std::to_string(number) == *value && number != INT32_MIN);
    });
    type = isNumber ? "int" : "std::string_view";
    if (llvm::is_contained(macro.values, std::nullopt)) type = "std::optional<" + type + ">";
    for (const std::optional<std::string>& value : macro.values)
      values.push_back(!value ? "std::nullopt" : isNumber ? *value : quoted(*value));
  }
};

class SharedHeaderWriter {
 public:
  SharedHeaderWriter(llvm::ArrayRef<HeaderShader> shaders, llvm::StringRef namespaceName)
      : shaders_(shaders), wantedName_(namespaceName), root_("::" + namespaceFor(namespaceName, guard_) + "::") {}

  std::string write() {
    for (const char* own : {"Target", "tables", "kShaders"}) names_.claim(own);
    std::vector<std::map<std::string, std::string>> aliases;
    for (const HeaderShader& shader : shaders_) aliases.push_back(addStructs(shader));
    const std::string targets = declareTargets();
    std::string lookups;
    llvm::raw_string_ostream out(lookups);
    std::vector<std::string> all;
    for (const auto [shader, own] : llvm::zip_equal(shaders_, aliases)) {
      all.push_back(addCompiles(shader));
      writeShader(out, shader, own, all.back());
    }
    out << "\n// The compiles of each entry point or program.\ninline constexpr std::array<" << kIn << "List<" << kIn
        << "Shader>, " << all.size() << "> kShaders = {" << (all.empty() ? "" : "\n    tables::")
        << llvm::join(all, ",\n    tables::") << "};\n";
    // Each by name, since a directive would let a shader's struct of the same name come first.
    std::string body = structs_.text() + targets + "\nnamespace tables {\n";
    for (const char* name : {"Input", "List", "Number", "Resource", "Setting", "BindGroupEntry", "Shader", "kNone"})
      body += "using " + kIn.str() + name + ";\n";
    body += tables_ + "}  // namespace tables\n" + lookups;
    return finishHeader(wantedName_, body, guard_, "#include <optional>\n#include <string_view>\n", kTables);
  }

 private:
  /// Gives the struct of each buffer on which the compiles agree, by the buffer's name. Where only the stages of a
  /// program differ, as their loose uniforms may, the name ends with the stage.
  std::map<std::string, std::string> addStructs(const HeaderShader& shader) {
    std::map<std::string, std::map<std::string_view, std::set<std::string>>> byBufferAndStage;
    for (const HeaderCompile& compile : shader.compiles) {
      targets_.try_emplace(compile.target, targets_.size());
      const std::vector<CppType> types = structs_.add(compile.reflection.structs);
      const std::string_view stage = shader.isProgram ? wordFor(compile.reflection.entryPoints.at(0).stage) : "";
      for (const ReflectedResource& resource : compile.reflection.resources)
        if (resource.contents && resource.contents->shape == ReflectedType::Shape::Struct)
          byBufferAndStage[resource.name][stage].insert(types[resource.contents->structIndex].spelling);
    }
    std::map<std::string, std::string> aliases;
    for (const auto& [buffer, byStage] : byBufferAndStage) {
      const bool stagesAgree =
          llvm::all_of(llvm::make_second_range(byStage),
                       [&first = byStage.begin()->second](const auto& types) { return types == first; });
      for (const auto& [stage, types] : byStage)
        if (types.size() == 1) aliases[stagesAgree ? buffer : buffer + " " + std::string(stage)] = *types.begin();
    }
    return aliases;
  }

  std::string declareTargets() {
    CppScope scope(guard_);
    std::vector<std::string> names(targets_.size());
    for (const auto& [name, number] : targets_) scope.expect(name);
    for (const auto& [name, number] : targets_) names[number] = scope.claim(name);
    return "\nenum class Target { " + llvm::join(names, ", ") + " };\n";
  }

  /// Declares an array, unless an equal one is there, and gives a List of it.
  std::string addList(const std::string& type, const std::vector<std::string>& rows) {
    if (rows.empty()) return "{}";
    const std::string items = "[] = {\n    " + llvm::join(rows, ",\n    ") + "};\n";
    const auto [known, isNew] = arrays_.try_emplace(type + items, "k" + std::to_string(arrays_.size()));
    if (isNew) tables_ += "inline constexpr " + type + " " + known->second + items;
    return "{" + known->second + ", " + std::to_string(rows.size()) + "}";
  }

  std::string addCode(const HeaderCompile& compile) {
    if (!compile.code) return "nullptr";
    const auto [known, isNew] = codes_.try_emplace(*compile.code, "kCode" + std::to_string(codes_.size()));
    llvm::raw_string_ostream out(tables_);
    if (isNew) writeCodeArray(out, known->second, *compile.code, compile.reflection.target);
    return known->second;
  }

  void addRequirements(const ReflectedRequirements& needs, HeaderRow& row) {
    const auto setting = [](const ReflectedSetting& one) { return HeaderRow(one.name, one.owner, one.value).text(); };
    const auto limit = [](const ReflectedLimit& one) { return HeaderRow(one.name, one.least).text(); };
    row.raw(addList("std::string_view", rowsOf(needs.extensions, quoted)));
    row.raw(addList("std::string_view", rowsOf(needs.webGlExtensions, quoted)));
    row.raw(addList("Setting", rowsOf(needs.features, setting)));
    row.raw(addList("Number", rowsOf(needs.limits, limit)));
    row.raw(addList("Setting", rowsOf(needs.state, setting)));
  }

  std::string describe(const HeaderShader& shader, const HeaderCompile& compile, size_t key) {
    const Reflection& reflection = compile.reflection;
    const ReflectedEntryPoint library{.stage = Stage::Library};
    const ReflectedEntryPoint& entry = reflection.entryPoints.size() == 1 ? reflection.entryPoints[0] : library;
    const auto [x, y, z] = entry.threadGroupSize;
    const auto input = [](const ReflectedVarying& one) {
      return HeaderRow(one.semantic, one.semanticIndex, one.outputName, one.type, one.location).text();
    };
    const auto constant = [](const ReflectedConstant& one) { return HeaderRow(one.name, one.id).text(); };
    HeaderRow row(shader.name, compile.target, wordFor(entry.stage), entry.outputName);
    row.raw(std::to_string(key)).then(compile.path).raw(addCode(compile));
    row.raw(std::to_string(compile.code ? compile.code->size() : 0)).raw(HeaderRow(x, y, z).text());
    row.raw(addList("Resource", resourceRows(reflection)));
    row.raw(entry.stage == Stage::Vertex ? addList("Input", rowsOf(entry.inputs, input)) : "{}");
    row.raw(addList("Number", rowsOf(reflection.constants, constant)));
    addRequirements(reflection.requirements, row);
    row.raw(addList("BindGroupEntry", bindGroupRows(reflection)));
    return row.text();
  }

  /// Gives the name of their List.
  std::string addCompiles(const HeaderShader& shader) {
    std::multimap<size_t, const HeaderCompile*> byKey;
    for (const HeaderCompile& compile : shader.compiles)
      byKey.emplace(compile.permutation * targets_.size() + targets_.at(compile.target), &compile);
    std::vector<std::string> rows;
    for (const auto& [key, compile] : byKey) rows.push_back(describe(shader, *compile, key));
    const std::string list = addList("Shader", rows), name = "kCompiles" + std::to_string(&shader - shaders_.data());
    tables_ += "inline constexpr List<Shader> " + name + " = " + list + ";\n";
    return name;
  }

  void writeShader(llvm::raw_ostream& out, const HeaderShader& shader,
                   const std::map<std::string, std::string>& aliases, const std::string& compiles) {
    out << "\nnamespace " << names_.claim(shader.name) << " {\n";
    CppScope scope(guard_), members(guard_);
    for (const char* own : {"Permutation", "find"}) scope.claim(own);
    for (const auto& [buffer, type] : aliases) scope.expect(buffer);
    for (const auto& [buffer, type] : aliases)
      out << "using " << scope.claim(buffer) << " = " << root_ << type << ";\n";

    std::string digits;
    if (!shader.macros.empty()) out << "struct Permutation {\n";
    for (const PermutedMacro& macro : shader.macros) {
      const MacroMember member(macro);
      const std::string name = members.claim(macro.name);
      out << "  " << member.type << ' ' << name << " = " << member.values.front() << ";\n";
      digits += "  number = " + kIn.str() + "addDigit<" + member.type + ">(number, permutation." + name + ", {" +
                llvm::join(member.values, ", ") + "});\n";
    }
    if (!shader.macros.empty()) out << "};\n";
    const std::string result =
        shader.isProgram ? kIn.str() + "List<" + kIn.str() + "Shader>" : "const " + kIn.str() + "Shader*";
    out << "constexpr " << result << " find(" << root_ << "Target target"
        << (shader.macros.empty() ? "" : ", const Permutation& permutation") << ") {\n"
        << "  std::size_t number = 0;\n"
        << digits << "  return " << kIn << "findKey(" << root_ << "tables::" << compiles << ", number, "
        << targets_.size() << ", static_cast<std::size_t>(target))" << (shader.isProgram ? "" : ".items")
        << ";\n}\n}\n";
  }

  const llvm::ArrayRef<HeaderShader> shaders_;
  const llvm::StringRef wantedName_;
  MacroGuard guard_;
  const std::string root_;  ///< The way to the header's namespace, which no name inside it can hide.
  CppScope names_{guard_};
  CppStructs structs_{names_, guard_};
  std::map<std::string, size_t> targets_;
  llvm::StringMap<std::string> arrays_, codes_;
  std::string tables_;
};

}  // namespace

std::string toSharedHeader(llvm::ArrayRef<HeaderShader> shaders, llvm::StringRef namespaceName) {
  const CLocale locale;
  return SharedHeaderWriter(shaders, namespaceName).write();
}

}  // namespace hlsl2x::reflect
