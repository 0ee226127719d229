#include <bit>
#include <cfloat>
#include <cmath>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "target/dxil/messages.h"
#include "target/dxil/root_signature.h"

namespace hlsl2x::dxil {
namespace {

using llvm::StringRef;
using llvm::dxbc::RootParameterType;
using llvm::dxbc::ShaderVisibility;

/// A value's name as LLVM spells it. HLSL's is the same after a prefix, but for case and underscores.
struct Keyword {
  const char* name;
  uint32_t value;
};

#define KEYWORD(value, name, ...) {#name, value},
constexpr Keyword kRootFlags[] = {
#define ROOT_SIGNATURE_FLAG KEYWORD
#include <llvm/BinaryFormat/DXContainerConstants.def>
};
constexpr Keyword kDescriptorFlags[] = {
#define ROOT_DESCRIPTOR_FLAG KEYWORD
#include <llvm/BinaryFormat/DXContainerConstants.def>
};
constexpr Keyword kRangeFlags[] = {
#define DESCRIPTOR_RANGE_FLAG KEYWORD
#include <llvm/BinaryFormat/DXContainerConstants.def>
};
constexpr Keyword kVisibilityWords[] = {
#define SHADER_VISIBILITY KEYWORD
#include <llvm/BinaryFormat/DXContainerConstants.def>
};
constexpr Keyword kFilters[] = {
#define FILTER KEYWORD
#include <llvm/BinaryFormat/DXContainerConstants.def>
};
constexpr Keyword kAddressModes[] = {
#define TEXTURE_ADDRESS_MODE KEYWORD
#include <llvm/BinaryFormat/DXContainerConstants.def>
};
constexpr Keyword kComparisons[] = {
    {"None", 0},
#define COMPARISON_FUNC KEYWORD
#include <llvm/BinaryFormat/DXContainerConstants.def>
};
constexpr Keyword kBorderColours[] = {
#define STATIC_BORDER_COLOR KEYWORD
#include <llvm/BinaryFormat/DXContainerConstants.def>
};
#undef KEYWORD

constexpr uint32_t kDescriptorsVolatile = 1;
constexpr uint32_t kDataStatic = 8;
constexpr auto kLocalFlag = static_cast<uint32_t>(llvm::dxbc::RootFlags::LocalRootSignature);
constexpr uint32_t kDataFlags = 2 | 4 | kDataStatic;
constexpr uint32_t kMaxAnisotropy = 16;

struct Refusal {
  std::string message;
};

/// What every parameter, range and sampler may say about its place.
struct Slot {
  uint32_t number = 0;
  uint32_t space = 0;
  ShaderVisibility visibility = ShaderVisibility::All;
};

class Parser {
 public:
  Parser(StringRef text, unsigned version, bool isLocal)
      : rest_(text), hasDataFlags_(version != kRootSignature1_0), isLocal_(isLocal) {
    result_.Version = hasDataFlags_ ? 2 : 1;
    advance();
  }

  RootSignature parse() {
    while (!token_.empty()) {
      parseItem();
      if (!token_.empty()) expect(",");
    }
    if (isLocal_) result_.Flags |= kLocalFlag;
    if (const std::string fault = findRootSignatureFault(result_); !fault.empty()) refuse(fault);
    result_.RootParameterOffset = result_.computeRootParametersOffset();
    return std::move(result_);
  }

 private:
  /// Reads the value of the named argument and returns true, if there is such an argument.
  using ArgumentReader = llvm::function_ref<bool(StringRef name)>;

  [[noreturn]] static void refuse(const llvm::Twine& message) { throw Refusal{message.str()}; }

  [[noreturn]] void expected(const llvm::Twine& what) const {
    refuse("expected " + what + (token_.empty() ? ", but the text ends" : ", found '" + token_.str() + "'"));
  }

  StringRef advance() {
    rest_ = rest_.ltrim();
    const size_t length = std::max<size_t>(rest_.find_first_of(",=|() \t\r\n"), 1);
    const StringRef previous = std::exchange(token_, rest_.take_front(length));
    rest_ = rest_.substr(length);
    return previous;
  }

  bool accept(StringRef word) {
    if (!token_.equals_insensitive(word)) return false;
    advance();
    return true;
  }

  void expect(StringRef word) {
    if (!accept(word)) expected("'" + word + "'");
  }

  uint32_t readInteger() {
    uint32_t value = 0;
    StringRef digits = token_;
    digits.consume_front("+");
    if (digits.getAsInteger(10, value)) expected("a number from 0 to 4294967295");
    advance();
    return value;
  }

  float readFloat() {
    double value = 0;
    StringRef digits = token_;
    digits.consume_back_insensitive("f");
    if (digits.getAsDouble(value) || !std::isfinite(static_cast<float>(value))) expected("a number");
    advance();
    return static_cast<float>(value);
  }

  template <typename Enum = uint32_t>
  Enum readKeyword(StringRef prefix, llvm::ArrayRef<Keyword> keywords, StringRef what) {
    if (StringRef word = token_; word.consume_front_insensitive(prefix)) {
      std::string joined = word.str();
      llvm::erase(joined, '_');
      for (const Keyword& keyword : keywords) {
        if (!StringRef(joined).equals_insensitive(keyword.name)) continue;
        advance();
        return static_cast<Enum>(keyword.value);
      }
    }
    expected(what);
  }

  uint32_t readFlags(llvm::ArrayRef<Keyword> keywords) {
    uint32_t flags = 0;
    if (accept("0")) return flags;
    do flags |= readKeyword("", keywords.drop_front(), "a flag");
    while (accept("|"));
    return flags;
  }

  uint32_t readDataFlags(llvm::ArrayRef<Keyword> keywords) {
    if (!hasDataFlags_) refuse("descriptors and ranges have no 'flags' in version 1.0");
    const uint32_t flags = readFlags(keywords);
    if (std::popcount(flags & kDataFlags) > 1) refuse("only one DATA_ flag may be given");
    return flags;
  }

  ShaderVisibility readVisibility() {
    return readKeyword<ShaderVisibility>("SHADER_VISIBILITY_", kVisibilityWords, "a SHADER_VISIBILITY_ value");
  }

  /// Reads `(register, name = value, ...)`, in any order.
  Slot readArguments(char registerClass, bool hasVisibility, ArgumentReader readOther) {
    Slot slot;
    bool hasRegister = false;
    llvm::SmallVector<std::string, 8> seen;
    expect("(");
    do {
      if (token_.size() > 1 && llvm::isDigit(token_[1])) {
        if (token_.front() != registerClass || hasRegister || token_.drop_front().getAsInteger(10, slot.number))
          expected(llvm::Twine("one '") + llvm::Twine(registerClass) + "' register");
        hasRegister = true;
        advance();
        continue;
      }
      if (token_.empty() || !llvm::isAlpha(token_.front())) expected("a register or an argument's name");
      const StringRef spelling = advance();
      const std::string name = spelling.lower();
      if (llvm::is_contained(seen, name)) refuse("'" + spelling + "' is given twice");
      seen.push_back(name);
      expect("=");
      if (name == "space")
        slot.space = readInteger();
      else if (name == "visibility" && hasVisibility)
        slot.visibility = readVisibility();
      else if (!readOther(name))
        refuse("there is no argument '" + spelling + "' here");
    } while (accept(","));
    if (!hasRegister) expected(llvm::Twine("a '") + llvm::Twine(registerClass) + "' register");
    expect(")");
    return slot;
  }

  void parseItem() {
    if (accept("RootFlags")) return parseRootFlags();
    if (accept("RootConstants")) return parseConstants();
    if (accept("CBV")) return parseDescriptor(RootParameterType::CBV, 'b');
    if (accept("SRV")) return parseDescriptor(RootParameterType::SRV, 't');
    if (accept("UAV")) return parseDescriptor(RootParameterType::UAV, 'u');
    if (accept("DescriptorTable")) return parseTable();
    if (accept("StaticSampler")) return parseSampler();
    expected("RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler");
  }

  void parseRootFlags() {
    if (std::exchange(hasRootFlags_, true)) refuse("'RootFlags' is given twice");
    expect("(");
    result_.Flags = readFlags(kRootFlags);
    if ((result_.Flags & kLocalFlag) && !isLocal_)
      refuse("LOCAL_ROOT_SIGNATURE is only for a 'LocalRootSignature' subobject");
    expect(")");
  }

  void parseConstants() {
    std::optional<uint32_t> count;
    const Slot slot = readArguments('b', true, [&](StringRef name) {
      if (name == "num32bitconstants") count = readInteger();
      return name == "num32bitconstants";
    });
    if (!count) refuse("RootConstants needs 'num32BitConstants'");
    result_.ParametersContainer.addParameter(RootParameterType::Constants32Bit, slot.visibility,
                                             llvm::mcdxbc::RootConstants{slot.number, slot.space, *count});
  }

  void parseDescriptor(RootParameterType type, char registerClass) {
    uint32_t flags = 0;
    const Slot slot = readArguments(registerClass, true, [&](StringRef name) {
      if (name == "flags") flags = readDataFlags(kDescriptorFlags);
      return name == "flags";
    });
    result_.ParametersContainer.addParameter(type, slot.visibility,
                                             llvm::mcdxbc::RootDescriptor{slot.number, slot.space, flags});
  }

  llvm::mcdxbc::DescriptorRange parseRange(ResourceClass resourceClass, char registerClass) {
    llvm::mcdxbc::DescriptorRange range{resourceClass, 1, 0, 0, 0, UINT32_MAX};
    const Slot slot = readArguments(registerClass, false, [&](StringRef name) {
      if (name == "numdescriptors")
        range.NumDescriptors = accept("unbounded") ? kUnbounded : readInteger();
      else if (name == "offset")
        range.OffsetInDescriptorsFromTableStart = accept("DESCRIPTOR_RANGE_OFFSET_APPEND") ? UINT32_MAX : readInteger();
      else if (name == "flags")
        range.Flags = readDataFlags(kRangeFlags);
      else
        return false;
      return true;
    });
    if (resourceClass == ResourceClass::Sampler && (range.Flags & kDataFlags)) refuse("samplers have no DATA_ flags");
    if ((range.Flags & kDataStatic) && (range.Flags & kDescriptorsVolatile))
      refuse("DATA_STATIC cannot be combined with DESCRIPTORS_VOLATILE");
    range.BaseShaderRegister = slot.number;
    range.RegisterSpace = slot.space;
    return range;
  }

  void parseTable() {
    llvm::mcdxbc::DescriptorTable table;
    std::optional<ShaderVisibility> visibility;
    expect("(");
    do {
      if (accept("CBV")) {
        table.Ranges.push_back(parseRange(ResourceClass::CBuffer, 'b'));
      } else if (accept("SRV")) {
        table.Ranges.push_back(parseRange(ResourceClass::SRV, 't'));
      } else if (accept("UAV")) {
        table.Ranges.push_back(parseRange(ResourceClass::UAV, 'u'));
      } else if (accept("Sampler")) {
        table.Ranges.push_back(parseRange(ResourceClass::Sampler, 's'));
      } else if (!visibility && accept("visibility")) {
        expect("=");
        visibility = readVisibility();
      } else {
        expected("CBV, SRV, UAV, Sampler or one visibility");
      }
    } while (accept(","));
    expect(")");
    result_.ParametersContainer.addParameter(RootParameterType::DescriptorTable,
                                             visibility.value_or(ShaderVisibility::All), std::move(table));
  }

  bool readSamplerState(llvm::mcdxbc::StaticSampler& sampler, StringRef name) {
    using namespace llvm::dxbc;
    if (name == "addressu" || name == "addressv" || name == "addressw")
      (name.back() == 'u'   ? sampler.AddressU
       : name.back() == 'v' ? sampler.AddressV
                            : sampler.AddressW) =
          readKeyword<TextureAddressMode>("TEXTURE_ADDRESS_", kAddressModes, "a TEXTURE_ADDRESS_ value");
    else if (name == "filter")
      sampler.Filter = readKeyword<SamplerFilter>("FILTER_", kFilters, "a FILTER_ value");
    else if (name == "comparisonfunc")
      sampler.ComparisonFunc = readKeyword<ComparisonFunc>("COMPARISON_", kComparisons, "a COMPARISON_ value");
    else if (name == "bordercolor")
      sampler.BorderColor =
          readKeyword<StaticBorderColor>("STATIC_BORDER_COLOR_", kBorderColours, "a STATIC_BORDER_COLOR_ value");
    else if (name == "maxanisotropy")
      sampler.MaxAnisotropy = readInteger();
    else if (name == "miplodbias")
      sampler.MipLODBias = readFloat();
    else if (name == "minlod" || name == "maxlod")
      (name == "minlod" ? sampler.MinLOD : sampler.MaxLOD) = readFloat();
    else
      return false;
    return true;
  }

  void parseSampler() {
    using namespace llvm::dxbc;
    llvm::mcdxbc::StaticSampler sampler{};
    sampler.Filter = SamplerFilter::Anisotropic;
    sampler.AddressU = sampler.AddressV = sampler.AddressW = TextureAddressMode::Wrap;
    sampler.MaxAnisotropy = kMaxAnisotropy;
    sampler.ComparisonFunc = ComparisonFunc::LessEqual;
    sampler.BorderColor = StaticBorderColor::OpaqueWhite;
    sampler.MaxLOD = FLT_MAX;
    const Slot slot = readArguments('s', true, [&](StringRef name) { return readSamplerState(sampler, name); });
    if (sampler.MaxAnisotropy > kMaxAnisotropy) refuse("maxAnisotropy must be from 0 to 16");
    if (sampler.MipLODBias < -16 || sampler.MipLODBias > 15.99F) refuse("mipLODBias must be from -16 to 15.99");
    const bool compares = sampler.Filter >= SamplerFilter::ComparisonMinMagMipPoint &&
                          sampler.Filter <= SamplerFilter::ComparisonAnisotropic;
    if (compares && sampler.ComparisonFunc == ComparisonFunc{}) refuse("a comparing filter needs a comparisonFunc");
    sampler.ShaderRegister = slot.number;
    sampler.RegisterSpace = slot.space;
    sampler.ShaderVisibility = slot.visibility;
    result_.StaticSamplers.push_back(sampler);
  }

  StringRef rest_;
  StringRef token_;  ///< Empty at the end.
  const bool hasDataFlags_, isLocal_;
  RootSignature result_;
  bool hasRootFlags_ = false;
};

}  // namespace

std::optional<RootSignature> parseRootSignature(StringRef text, SourceRange where, Diagnostics& diagnostics,
                                                unsigned version, bool isLocal) {
  try {
    return Parser(text, version, isLocal).parse();
  } catch (const Refusal& refusal) {
    diagnostics.report(where, diag::BadRootSignature, refusal.message);
    return std::nullopt;
  }
}

}  // namespace hlsl2x::dxil
