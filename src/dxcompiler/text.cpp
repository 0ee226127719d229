#include "dxcompiler/text.h"

#include <optional>

#include <llvm/Support/ConvertUTF.h>

#include "dxcompiler/failure.h"

namespace hlsl2x::dxcompiler {
namespace {

struct UnicodeForm {
  CodePage page;
  llvm::StringRef mark;
};

/// UTF-32 comes before UTF-16, whose mark starts its own.
constexpr UnicodeForm kForms[] = {
    {CodePage::Utf8, "\xEF\xBB\xBF"},
    {CodePage::Utf32, {"\xFF\xFE\0\0", 4}},
    {CodePage::Utf32BigEndian, {"\0\0\xFE\xFF", 4}},
    {CodePage::Utf16, "\xFF\xFE"},
    {CodePage::Utf16BigEndian, "\xFE\xFF"},
};

std::optional<std::string> convert(llvm::StringRef bytes, CodePage page) {
  if (page == CodePage::Unknown || page == CodePage::Utf8) return bytes.str();
  std::string text;
  const llvm::StringRef mark = byteOrderMarkOf(page);
  if (mark.empty()) {
    const std::optional<std::wstring> wide = platform::decodeCodePage(static_cast<uint32_t>(page), bytes);
    return wide && llvm::convertWideToUTF8(*wide, text) ? std::optional(text) : std::nullopt;
  }
  // LLVM takes the byte order from the mark, which is one unit long.
  const std::string marked = (mark + bytes).str();
  const llvm::ArrayRef<char> units(marked.data(), marked.size());
  const bool isDone =
      mark.size() == 2 ? llvm::convertUTF16ToUTF8String(units, text) : llvm::convertUTF32ToUTF8String(units, text);
  return isDone ? std::optional(text) : std::nullopt;
}

}  // namespace

std::string narrow(const wchar_t* text) {
  expect(text != nullptr, Outcome::BadArgument, "a string is null");
  std::string converted;
  expect(llvm::convertWideToUTF8(text, converted), Outcome::BadEncoding, "a wide string is not Unicode");
  return converted;
}

std::wstring widen(llvm::StringRef text) {
  std::wstring converted;
  if (!llvm::ConvertUTF8toWide(text, converted)) throw Failure(Outcome::BadEncoding, "text is not UTF-8");
  return converted;
}

llvm::StringRef byteOrderMarkOf(CodePage page) {
  for (const UnicodeForm& form : kForms)
    if (form.page == page) return form.mark;
  return {};
}

std::string decode(llvm::StringRef bytes, CodePage page) {
  for (const UnicodeForm& form : kForms) {
    if (!bytes.consume_front(form.mark)) continue;
    page = form.page;
    break;
  }
  std::optional<std::string> text = convert(bytes, page);
  if (!text)
    throw Failure(Outcome::BadEncoding, "cannot read text in code page " + llvm::Twine(static_cast<uint32_t>(page)));
  text->erase(text->find_last_not_of('\0') + 1);
  return std::move(*text);
}

}  // namespace hlsl2x::dxcompiler
