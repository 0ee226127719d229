#include "target/wgsl/formats.h"

#include <numeric>
#include <optional>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "support/one_of.h"

namespace hlsl2x::wgsl {
namespace {

using Encoding = Format::Encoding;
using ir::ScalarKind;

HLSL2X_ERROR(UnknownFormat, "wgsl-format", "'{0}' is not a format that WebGPU can give '{1}'");
HLSL2X_ERROR(UnsuitableFormat, "wgsl-format", "a '{1}' cannot have the format '{0}'");
HLSL2X_ERROR(UnusableFormat, "wgsl-format", "WebGPU cannot {2} '{1}' in the format '{0}'");
HLSL2X_ERROR(RareFormat, "wgsl-format",
             "not every WGSL compiler has the format '{0}'; to use it all the same, give --storage-format {1}={0}");

std::optional<Format> parse(llvm::StringRef name) {
  if (name == "bgra8unorm") return Format{name.str(), {8, 8, 8, 8}, Encoding::Unorm};
  if (name == "rg11b10ufloat") return Format{name.str(), {11, 11, 10}, Encoding::Float};
  if (name == "rgb10a2unorm" || name == "rgb10a2uint")
    return Format{name.str(), {10, 10, 10, 2}, name.ends_with("uint") ? Encoding::UInt : Encoding::Unorm};

  const llvm::StringRef channels = name.take_while(llvm::isAlpha);
  llvm::StringRef rest = name.drop_front(channels.size());
  uint8_t bits = 0;
  if (channels.empty() || !llvm::StringRef("rgba").starts_with(channels) || rest.starts_with("0") ||
      rest.consumeInteger(10, bits))
    return std::nullopt;
  const auto encoding = llvm::StringSwitch<std::optional<Encoding>>(rest)
                            .Case("unorm", Encoding::Unorm)
                            .Case("snorm", Encoding::Snorm)
                            .Case("float", Encoding::Float)
                            .Case("uint", Encoding::UInt)
                            .Case("sint", Encoding::Int)
                            .Default(std::nullopt);
  if (!encoding || (channels.size() == 3 && bits != 32)) return std::nullopt;
  const bool exists = bits == 16 || (bits == 8 && encoding != Encoding::Float) ||
                      (bits == 32 && !isOneOf(*encoding, Encoding::Unorm, Encoding::Snorm));
  if (!exists) return std::nullopt;
  return Format{name.str(), llvm::SmallVector<uint8_t, 4>(channels.size(), bits), *encoding};
}

/// "rg16f", as vk::image_format spells it, gives "rg16float".
std::string fromAttribute(llvm::StringRef name) {
  if (name == "r11g11b10f") return "rg11b10ufloat";
  if (name.consume_back("ui")) return name.str() + "uint";
  if (name.consume_back("i")) return name.str() + "sint";
  if (name.consume_back("f")) return name.str() + "float";
  return name.str() + (name.ends_with("snorm") ? "" : "unorm");
}

/// A texture gets one that every device has, with as many channels as that takes.
std::string fromElement(const ir::Type* type, const ResourceUse& use) {
  const ir::Object& object = type->object;
  const ScalarKind kind = ir::texelKind(type);
  const bool isHalf = type->element->isNumeric() && type->element->scalar == ScalarKind::Half;
  const bool isNormalised = object.normalisation != ir::Normalisation::None && ir::isFloat(kind);
  uint64_t channels = ir::leafCount(type->element);
  const bool isTexture = object.dimension != ir::Dimension::Buffer;
  if (isNormalised || isHalf ? isTexture || channels == 3
                             : isTexture && (channels == 3 || (channels == 2 && use.read && use.written)))
    channels = 4;
  const char* suffix = isNormalised         ? (object.normalisation == ir::Normalisation::Unorm ? "8unorm" : "8snorm")
                       : isHalf             ? "16float"
                       : ir::isFloat(kind)  ? "32float"
                       : ir::isSigned(kind) ? "32sint"
                                            : "32uint";
  return llvm::StringRef("rgba").take_front(channels).str() + suffix;
}

bool suits(const Format& format, ScalarKind kind) {
  return kind == (format.encoding == Encoding::UInt  ? ScalarKind::UInt
                  : format.encoding == Encoding::Int ? ScalarKind::Int
                                                     : ScalarKind::Float);
}

bool isNormalised16(const Format& format) {
  return format.bits[0] == 16 && isOneOf(format.encoding, Encoding::Unorm, Encoding::Snorm);
}

/// As WebGPU's table of plain colour formats has them.
void needFeatures(const Format& format, const ir::Variable& texture, const ResourceUse& use, Program& program) {
  const auto refuse = [&](const char* action) {
    program.context.diagnostics.fatal(texture.range, UnusableFormat, format.name, texture.name, action);
  };
  const unsigned channels = format.bits.size(), bits = format.bits[0];
  const bool isRegular = llvm::all_equal(format.bits);
  if (format.name == "bgra8unorm") {
    if (use.read) refuse("read");
    program.features.insert("bgra8unorm-storage");
  } else if (use.read && use.written && (channels != 1 || bits != 32)) {
    if (!isRegular || channels == 2 || format.encoding == Encoding::Snorm || isNormalised16(format))
      refuse("both read and write");
    program.features.insert("texture-formats-tier2");
  } else if (bits != 32 && (!isRegular || channels != 4 || isNormalised16(format))) {
    program.features.insert("texture-formats-tier1");
  }
}

}  // namespace

unsigned Format::texelBits() const { return std::accumulate(bits.begin(), bits.end(), 0U); }

bool isFormat(llvm::StringRef name) { return parse(name).has_value(); }

Format formatOf(const ir::Variable& resource, const ResourceUse& use, Program& program) {
  Diagnostics& diagnostics = program.context.diagnostics;
  const std::string attribute = resource.annotations->imageFormat.lower();
  const bool hasAttribute = !attribute.empty() && attribute != "unknown";
  std::string setting;
  for (const auto& [name, format] : program.context.options.webGpu.storageFormats)
    if (Program::isNamed(resource, name)) setting = format;
  const std::string name = hasAttribute       ? fromAttribute(attribute)
                           : !setting.empty() ? setting
                                              : fromElement(resource.type, use);

  const bool isBuffer = resource.type->object.dimension == ir::Dimension::Buffer;
  const std::optional<Format> format = parse(name);
  if (!format || (isBuffer ? name == "bgra8unorm" : format->texelBits() == 96))
    diagnostics.fatal(resource.range, UnknownFormat, name, resource.name);
  if (!suits(*format, ir::texelKind(resource.type)))
    diagnostics.fatal(resource.range, UnsuitableFormat, name, resource.type);
  if (isBuffer) return *format;
  if (isNormalised16(*format) && setting != name) diagnostics.fatal(resource.range, RareFormat, name, resource.name);
  needFeatures(*format, resource, use, program);
  return *format;
}

}  // namespace hlsl2x::wgsl
