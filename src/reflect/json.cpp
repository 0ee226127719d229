// Each `keys` function lists the keys of one struct, for the writer and the reader alike.
#include <cmath>
#include <limits>

#include <llvm/Support/JSON.h>

#include "hlsl2x/reflection.h"
#include "reflect/names.h"
#include "support/platform/c_locale.h"

namespace hlsl2x {
namespace {

namespace json = llvm::json;

template <typename T, typename Struct>
concept Is = std::same_as<std::remove_const_t<T>, Struct>;

// `always` is a key that must be there; `optional` one that is left out when it is false, zero or empty.

void keys(auto& io, Is<ArrayExtent> auto& extent) {
  io.always("length", extent.length);
  io.always("stride", extent.stride);
}

void keys(auto& io, Is<ReflectedType> auto& type) {
  using Shape = ReflectedType::Shape;
  io.always("name", type.name);
  io.always("shape", type.shape);
  if (type.shape == Shape::Struct) io.always("struct", type.structIndex);
  if (type.shape != Shape::Struct) io.always("component", type.component);
  if (type.shape == Shape::Matrix) io.always("rows", type.rows);
  if (type.shape == Shape::Matrix || type.shape == Shape::Vector) io.always("columns", type.columns);
  if (type.shape == Shape::Matrix) {
    io.always("rowMajor", type.rowMajor);
    io.always("matrixStride", type.matrixStride);
  }
  io.optional("arrays", type.arrays);
  io.always("size", type.size);
}

void keys(auto& io, Is<ReflectedBitField> auto& bits) {
  io.always("name", bits.name);
  io.always("firstBit", bits.firstBit);
  io.always("width", bits.width);
  io.always("signed", bits.isSigned);
}

void keys(auto& io, Is<ReflectedMember> auto& member) {
  io.always("name", member.name);
  io.always("offset", member.offset);
  io.always("type", member.type);
  io.optional("bitFields", member.bitFields);
  io.optional("default", member.defaultValue);
}

void keys(auto& io, Is<ReflectedStruct> auto& record) {
  io.always("name", record.name);
  io.always("size", record.size);
  io.always("members", record.members);
}

void keys(auto& io, Is<ReflectedRegister> auto& place) {
  io.always("class", place.registerClass);
  io.always("number", place.number);
  io.always("space", place.space);
}

void keys(auto& io, Is<ReflectedSlot> auto& slot) {
  io.always("set", slot.set);
  io.always("binding", slot.binding);
}

void keys(auto& io, Is<ReflectedResource> auto& resource) {
  io.always("name", resource.name);
  io.always("outputName", resource.outputName);
  io.always("type", resource.type);
  io.always("kind", resource.kind);
  io.always("writable", resource.writable);
  io.always("used", resource.used);
  io.optional("heap", resource.heap);
  io.always("count", resource.count);
  io.optional("register", resource.hlslRegister);
  io.optional("slot", resource.slot);
  io.optional("counterSlot", resource.counterSlot);
  io.optional("inArgumentBuffer", resource.inArgumentBuffer);
  io.optional("samplerIndex", resource.samplerIndex);
  io.optional("sizeIndex", resource.sizeIndex);
  io.optional("texture", resource.texture);
  io.optional("sampler", resource.sampler);
  io.optional("contents", resource.contents);
  io.optional("stride", resource.stride);
  io.optional("bufferSize", resource.bufferSize);
  io.optional("view", resource.view);
  io.optional("format", resource.format);
  io.optional("nearestSampler", resource.nearestSampler);
}

void keys(auto& io, Is<ReflectedVarying> auto& varying) {
  io.always("semantic", varying.semantic);
  io.always("semanticIndex", varying.semanticIndex);
  io.always("outputName", varying.outputName);
  io.always("type", varying.type);
  io.optional("location", varying.location);
}

void keys(auto& io, Is<ReflectedTessellation> auto& tessellation) {
  io.always("domain", tessellation.domain);
  io.optional("partitioning", tessellation.partitioning);
  io.optional("outputTopology", tessellation.outputTopology);
  io.optional("inputControlPoints", tessellation.inputControlPoints);
  io.optional("outputControlPoints", tessellation.outputControlPoints);
  io.optional("maxFactor", tessellation.maxFactor);
}

void keys(auto& io, Is<ReflectedEntryPoint> auto& entry) {
  io.always("name", entry.name);
  io.always("outputName", entry.outputName);
  io.always("stage", entry.stage);
  io.optional("threadGroupSize", entry.threadGroupSize);
  io.always("inputs", entry.inputs);
  io.always("outputs", entry.outputs);
  io.optional("tessellation", entry.tessellation);
}

void keys(auto& io, Is<ReflectedConstant> auto& constant) {
  io.always("name", constant.name);
  io.always("id", constant.id);
  io.always("component", constant.component);
  io.always("default", constant.defaultValue);
}

void keys(auto& io, Is<ReflectedSetting> auto& setting) {
  io.always("name", setting.name);
  io.optional("owner", setting.owner);
  io.optional("value", setting.value);
}

void keys(auto& io, Is<ReflectedLimit> auto& limit) {
  io.always("name", limit.name);
  io.always("least", limit.least);
}

void keys(auto& io, Is<ReflectedRequirements> auto& requirements) {
  io.always("api", requirements.api);
  io.optional("version", requirements.version);
  io.always("extensions", requirements.extensions);
  io.optional("webGlExtensions", requirements.webGlExtensions);
  io.always("features", requirements.features);
  io.always("limits", requirements.limits);
  io.always("state", requirements.state);
}

void keys(auto& io, Is<ReflectedBindGroupEntry::Buffer> auto& buffer) {
  io.always("type", buffer.type);
  io.always("minBindingSize", buffer.minBindingSize);
}

void keys(auto& io, Is<ReflectedBindGroupEntry::Sampler> auto& sampler) { io.always("type", sampler.type); }

void keys(auto& io, Is<ReflectedBindGroupEntry::Texture> auto& texture) {
  io.always("sampleType", texture.sampleType);
  io.always("viewDimension", texture.viewDimension);
  io.always("multisampled", texture.multisampled);
}

void keys(auto& io, Is<ReflectedBindGroupEntry::StorageTexture> auto& texture) {
  io.always("access", texture.access);
  io.always("format", texture.format);
  io.always("viewDimension", texture.viewDimension);
}

void keys(auto& io, Is<ReflectedBindGroupEntry> auto& entry) {
  io.always("binding", entry.binding);
  io.always("visibility", entry.visibility);
  io.optional("buffer", entry.buffer);
  io.optional("sampler", entry.sampler);
  io.optional("texture", entry.texture);
  io.optional("storageTexture", entry.storageTexture);
  io.always("resource", entry.resource);
  io.optional("counter", entry.counter);
}

void keys(auto& io, Is<ReflectedBindGroupLayout> auto& layout) { io.always("entries", layout.entries); }

void keys(auto& io, Is<Reflection> auto& reflection) {
  io.always("target", reflection.target);
  io.always("entryPoints", reflection.entryPoints);
  io.always("resources", reflection.resources);
  io.always("structs", reflection.structs);
  io.optional("constants", reflection.constants);
  io.optional("requirements", reflection.requirements);
  if (reflection.target == Target::Wgsl) io.always("bindGroupLayouts", reflection.bindGroupLayouts);
}

template <typename T>
concept List = requires(T list) { list.begin(); } && !std::same_as<T, std::string>;
template <typename T>
concept Optional = requires(T maybe) { maybe.has_value(); };

class Writer {
 public:
  explicit Writer(json::OStream& out) : out_(out) {}

  template <typename T>
  void always(llvm::StringRef key, const T& value) {
    out_.attributeBegin(key);
    write(value);
    out_.attributeEnd();
  }
  template <typename T>
  void optional(llvm::StringRef key, const T& value) {
    if (value != T{}) always(key, value);
  }

 private:
  void write(bool value) { out_.value(value); }
  void write(uint32_t value) { out_.value(value); }
  void write(char value) { write(std::string(1, value)); }
  void write(const std::string& text) { out_.value(json::isUTF8(text) ? text : json::fixUTF8(text)); }
  /// JSON has no numbers for these.
  void write(double value) {
    if (std::isfinite(value)) return out_.value(value);
    out_.value(std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
  }

  template <typename T>
  void write(const T& value) {
    if constexpr (std::is_enum_v<T>)
      out_.value(llvm::StringRef(reflect::wordFor(value)));
    else if constexpr (Optional<T>)
      write(*value);
    else if constexpr (List<T>)
      out_.array([&] {
        for (const auto& item : value) write(item);
      });
    else
      out_.object([&] { keys(*this, value); });
  }

  json::OStream& out_;
};

/// Reads one object. Keys that it does not know are ignored, so that later versions may add some.
class Reader {
 public:
  Reader(const json::Object& object, json::Path path) : object_(object), path_(path) {}

  bool ok() const { return ok_; }

  template <typename T>
  void always(llvm::StringRef key, T& value) {
    if (ok_ && object_.get(key) == nullptr) ok_ = fail(path_.field(key), "missing value");
    optional(key, value);
  }
  template <typename T>
  void optional(llvm::StringRef key, T& value) {
    if (const json::Value* given = object_.get(key); given && ok_) ok_ = read(*given, value, path_.field(key));
  }

 private:
  static bool fail(json::Path path, llvm::StringLiteral why) {
    path.report(why);
    return false;
  }

  static bool read(const json::Value& given, bool& value, json::Path path) { return fromJSON(given, value, path); }
  static bool read(const json::Value& given, std::string& text, json::Path path) { return fromJSON(given, text, path); }
  static bool read(const json::Value& given, uint32_t& value, json::Path path) {
    const int64_t number = given.getAsInteger().value_or(-1);
    value = static_cast<uint32_t>(number);
    return value == number || fail(path, "expected an unsigned 32-bit integer");
  }
  static bool read(const json::Value& given, char& value, json::Path path) {
    const llvm::StringRef text = given.getAsString().value_or("");
    value = text.size() == 1 ? text.front() : '\0';
    return llvm::StringRef("btsu").contains(value) || fail(path, "expected b, t, s or u");
  }
  static bool read(const json::Value& given, double& value, json::Path path) {
    const llvm::StringRef text = given.getAsString().value_or("");
    if (text != "nan" && text != "inf" && text != "-inf") return fromJSON(given, value, path);
    value = text == "nan" ? std::numeric_limits<double>::quiet_NaN() : text == "inf" ? HUGE_VAL : -HUGE_VAL;
    return true;
  }

  template <typename T>
  static bool read(const json::Value& given, T& value, json::Path path) {
    if constexpr (std::is_enum_v<T>) {
      const auto words = reflect::wordsFor(value);
      const auto found = llvm::find(words, std::string_view(given.getAsString().value_or("")));
      value = static_cast<T>(found - words.begin());
      return found != words.end() || fail(path, "unknown word");
    } else if constexpr (Optional<T>) {
      return read(given, value.emplace(), path);
    } else if constexpr (List<T>) {
      const json::Array* items = given.getAsArray();
      if (items == nullptr) return fail(path, "expected array");
      if constexpr (requires { value.resize(0); }) value.resize(items->size());
      if (value.size() != items->size()) return fail(path, "wrong number of elements");
      for (size_t i = 0; i < value.size(); ++i)
        if (!read((*items)[i], value[i], path.index(i))) return false;
      return true;
    } else {
      if (given.getAsObject() == nullptr) return fail(path, "expected object");
      Reader reader(*given.getAsObject(), path);
      keys(reader, value);
      return reader.ok();
    }
  }

  const json::Object& object_;
  json::Path path_;
  bool ok_ = true;
};

/// Whether each type names a struct that is listed before its user, which those who walk the structs rely on.
bool hasOrderedStructs(const Reflection& reflection) {
  const auto within = [](const ReflectedType& type, size_t count) {
    return type.shape != ReflectedType::Shape::Struct || type.structIndex < count;
  };
  for (auto [index, record] : llvm::enumerate(reflection.structs))
    for (const ReflectedMember& member : record.members)
      if (!within(member.type, index)) return false;
  return llvm::all_of(reflection.resources, [&](const ReflectedResource& resource) {
    return !resource.contents || within(*resource.contents, reflection.structs.size());
  });
}

constexpr int kMaxDepth = 64;

/// LLVM's parser recurses without a bound, and this is the caller's stack.
bool nestsTooDeeply(std::string_view text) {
  int depth = 0;
  bool inString = false;
  for (size_t at = 0; at < text.size() && depth <= kMaxDepth; ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') inString = !inString;
    if (!inString && (c == '[' || c == '{')) ++depth;
    if (!inString && (c == ']' || c == '}')) --depth;
  }
  return depth > kMaxDepth;
}

}  // namespace

std::string toJson(const Reflection& reflection) {
  const CLocale locale;
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, 2);
  Writer writer(out);
  out.object([&] {
    writer.always("version", uint32_t{kReflectionVersion});
    keys(writer, reflection);
  });
  stream << '\n';
  return text;
}

std::optional<Reflection> reflectionFromJson(std::string_view text, std::string& error) {
  if (nestsTooDeeply(text)) {
    error = "nesting is deeper than the limit of " + std::to_string(kMaxDepth);
    return std::nullopt;
  }
  const CLocale locale;
  llvm::Expected<json::Value> parsed = json::parse(text);
  if (!parsed) {
    error = toString(parsed.takeError());
    return std::nullopt;
  }
  const json::Object* object = parsed->getAsObject();
  if (object == nullptr || object->getInteger("version") != int64_t{kReflectionVersion}) {
    error = "expected an object whose \"version\" is " + std::to_string(kReflectionVersion);
    return std::nullopt;
  }
  json::Path::Root root("reflection");
  Reader reader(*object, root);
  Reflection reflection;
  keys(reader, reflection);
  if (reader.ok() && hasOrderedStructs(reflection)) return reflection;
  error = reader.ok() ? "a type names a struct that is not listed before it" : toString(root.getError());
  return std::nullopt;
}

}  // namespace hlsl2x
