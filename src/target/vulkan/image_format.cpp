#include "target/vulkan/image_format.h"

#include <string>

#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/spirv.h>

#include "target/vulkan/messages.h"

namespace hlsl2x::vulkan {
namespace {

constexpr ImageFormat kFormats[] = {
    {"unknown", "", SpvImageFormatUnknown, false},
    {"rgba32f", "rgba32f", SpvImageFormatRgba32f, false},
    {"rgba16f", "rgba16f", SpvImageFormatRgba16f, false},
    {"r32f", "r32f", SpvImageFormatR32f, false},
    {"rgba8", "rgba8", SpvImageFormatRgba8, false},
    {"rgba8snorm", "rgba8_snorm", SpvImageFormatRgba8Snorm, false},
    {"rg32f", "rg32f", SpvImageFormatRg32f, true},
    {"rg16f", "rg16f", SpvImageFormatRg16f, true},
    {"r11g11b10f", "r11f_g11f_b10f", SpvImageFormatR11fG11fB10f, true},
    {"r16f", "r16f", SpvImageFormatR16f, true},
    {"rgba16", "rgba16", SpvImageFormatRgba16, true},
    {"rgb10a2", "rgb10_a2", SpvImageFormatRgb10A2, true},
    {"rg16", "rg16", SpvImageFormatRg16, true},
    {"rg8", "rg8", SpvImageFormatRg8, true},
    {"r16", "r16", SpvImageFormatR16, true},
    {"r8", "r8", SpvImageFormatR8, true},
    {"rgba16snorm", "rgba16_snorm", SpvImageFormatRgba16Snorm, true},
    {"rg16snorm", "rg16_snorm", SpvImageFormatRg16Snorm, true},
    {"rg8snorm", "rg8_snorm", SpvImageFormatRg8Snorm, true},
    {"r16snorm", "r16_snorm", SpvImageFormatR16Snorm, true},
    {"r8snorm", "r8_snorm", SpvImageFormatR8Snorm, true},
    {"rgba32i", "rgba32i", SpvImageFormatRgba32i, false},
    {"rgba16i", "rgba16i", SpvImageFormatRgba16i, false},
    {"rgba8i", "rgba8i", SpvImageFormatRgba8i, false},
    {"r32i", "r32i", SpvImageFormatR32i, false},
    {"rg32i", "rg32i", SpvImageFormatRg32i, true},
    {"rg16i", "rg16i", SpvImageFormatRg16i, true},
    {"rg8i", "rg8i", SpvImageFormatRg8i, true},
    {"r16i", "r16i", SpvImageFormatR16i, true},
    {"r8i", "r8i", SpvImageFormatR8i, true},
    {"rgba32ui", "rgba32ui", SpvImageFormatRgba32ui, false},
    {"rgba16ui", "rgba16ui", SpvImageFormatRgba16ui, false},
    {"rgba8ui", "rgba8ui", SpvImageFormatRgba8ui, false},
    {"r32ui", "r32ui", SpvImageFormatR32ui, false},
    {"rgb10a2ui", "rgb10_a2ui", SpvImageFormatRgb10a2ui, true},
    {"rg32ui", "rg32ui", SpvImageFormatRg32ui, true},
    {"rg16ui", "rg16ui", SpvImageFormatRg16ui, true},
    {"rg8ui", "rg8ui", SpvImageFormatRg8ui, true},
    {"r16ui", "r16ui", SpvImageFormatR16ui, true},
    {"r8ui", "r8ui", SpvImageFormatR8ui, true},
    {"r64ui", "r64ui", SpvImageFormatR64ui, false},
    {"r64i", "r64i", SpvImageFormatR64i, false},
};
constexpr const ImageFormat* kUnknown = &kFormats[0];

const ImageFormat* find(llvm::StringRef name) {
  const auto* found = llvm::find_if(kFormats, [&](const ImageFormat& format) { return name == format.name; });
  return found == std::end(kFormats) ? nullptr : found;
}

const ImageFormat* formatWith(uint64_t channels, unsigned bits, ir::ScalarKind kind) {
  if (channels == 3 || channels > 4) return kUnknown;
  const char* suffix = ir::isFloat(kind) ? "f" : ir::isSigned(kind) ? "i" : "ui";
  const ImageFormat* format = find(std::string("rgba", channels) + std::to_string(bits) + suffix);
  return format ? format : kUnknown;
}

/// Whether an image of this format is read as numbers of this kind.
bool suits(llvm::StringRef format, ir::ScalarKind kind) {
  if (!format.ends_with("i")) return ir::isFloat(kind);
  return kind == ir::integerKind(format.contains("64") ? 64 : 32, !format.ends_with("ui"));
}

}  // namespace

const ImageFormat& imageFormatOf(const ir::Variable& texture, bool atomics, const lower::Context& context) {
  const ir::Type* type = texture.type->withoutArrays();
  const ir::ScalarKind kind = ir::texelKind(type);
  const llvm::StringRef name = texture.annotations->imageFormat;
  const ImageFormat* stated = name.empty() ? nullptr : find(name.lower());
  if (!name.empty() && !stated) context.diagnostics.fatal(texture.range, UnknownImageFormat, name);
  if (stated && stated != kUnknown && !suits(stated->name, kind))
    context.diagnostics.fatal(texture.range, UnsuitableFormat, name, ir::describe(type));
  if (atomics) {
    const ImageFormat* needed = formatWith(1, ir::bitWidth(kind), kind);
    if (stated && stated != kUnknown && stated != needed)
      context.diagnostics.fatal(texture.range, NoAtomicsInFormat, texture.name, needed->name, name);
    return *needed;
  }
  if (stated) return *stated;

  const Options& options = context.options;
  const bool guesses = options.convention == Convention::Dxc && !options.vulkan.unknownImageFormat;
  if (!guesses || !type->object.writable() || !type->element->isNumeric()) return *kUnknown;
  const unsigned bits = ir::bitWidth(type->element->scalar);
  return bits > ir::bitWidth(kind) ? *kUnknown : *formatWith(type->element->components(), bits, kind);
}

}  // namespace hlsl2x::vulkan
