#include "dxcompiler/blob.h"

#include "dxcompiler/failure.h"
#include "dxcompiler/text.h"

namespace hlsl2x::dxcompiler {
namespace {

template <typename Interface>
class Blob : public Object<Interface> {
 public:
  Blob(llvm::StringRef bytes, std::optional<CodePage> page, Owner owner)
      : bytes_(bytes), page_(page), owner_(std::move(owner)) {}

  /// Clients tell by a null here that there are no errors.
  void* HLSL2X_COM_CALL data() final { return bytes_.empty() ? nullptr : const_cast<char*>(bytes_.data()); }
  size_t HLSL2X_COM_CALL size() final { return bytes_.size(); }

  Outcome HLSL2X_COM_CALL getEncoding(ComBool* isKnown, CodePage* codePage) final {
    return guarded([&] {
      answer(isKnown) = page_.has_value();
      answer(codePage) = page_.value_or(CodePage::Unknown);
    });
  }

 private:
  llvm::StringRef bytes_;
  std::optional<CodePage> page_;
  Owner owner_;
};

template <typename Char>
class TextBlob final : public Blob<IDxcBlobText<Char>> {
 public:
  /// `bytes` end in a NUL, or are empty.
  TextBlob(llvm::StringRef bytes, CodePage page, Owner owner)
      : Blob<IDxcBlobText<Char>>(bytes.size() == sizeof(Char) ? "" : bytes, page, std::move(owner)) {}

  const Char* HLSL2X_COM_CALL text() override {
    static constexpr Char kEmpty = 0;
    return this->size() == 0 ? &kEmpty : static_cast<const Char*>(this->data());
  }
  size_t HLSL2X_COM_CALL length() override { return this->size() == 0 ? 0 : this->size() / sizeof(Char) - 1; }
};

template <typename Char>
bool isTerminated(llvm::StringRef bytes) {
  return bytes.size() % sizeof(Char) == 0 &&
         bytes.take_back(sizeof(Char)).find_first_not_of('\0') == llvm::StringRef::npos;
}

template <typename Char>
Ref<IDxcBlobText<Char>> textBlob(std::basic_string<Char> text, CodePage page) {
  const auto owner = std::make_shared<std::basic_string<Char>>(std::move(text));
  return make<TextBlob<Char>>(bytesOf(owner->c_str(), (owner->size() + 1) * sizeof(Char)), page, owner);
}

}  // namespace

Ref<IDxcBlobEncoding> viewBlob(llvm::StringRef bytes, std::optional<CodePage> page, Owner owner) {
  if (page) bytes.consume_front(byteOrderMarkOf(*page));
  if (page == CodePage::Utf8 && isTerminated<char>(bytes)) return make<TextBlob<char>>(bytes, *page, std::move(owner));
  if (page == CodePage::Wide && isTerminated<wchar_t>(bytes))
    return make<TextBlob<wchar_t>>(bytes, *page, std::move(owner));
  return make<Blob<IDxcBlobEncoding>>(bytes, page, std::move(owner));
}

Ref<IDxcBlobEncoding> ownBlob(std::string bytes, std::optional<CodePage> page) {
  const auto owner = std::make_shared<std::string>(std::move(bytes));
  return viewBlob(*owner, page, owner);
}

Ref<IDxcBlobEncoding> sliceOf(IDxcBlob& whole, llvm::StringRef part) {
  return viewBlob(part, {}, std::make_shared<Ref<IDxcBlob>>(&whole));
}

Ref<IDxcBlobEncoding> terminatedBlob(std::string bytes, CodePage page) {
  if (page == CodePage::Utf8 && !isTerminated<char>(bytes)) bytes += '\0';
  if (page == CodePage::Wide && !isTerminated<wchar_t>(bytes)) bytes.append(sizeof(wchar_t), '\0');
  return ownBlob(std::move(bytes), page);
}

Ref<IDxcBlobUtf8> utf8Blob(std::string text) { return textBlob(std::move(text), CodePage::Utf8); }
Ref<IDxcBlobWide> wideBlob(llvm::StringRef text) { return textBlob(widen(text), CodePage::Wide); }

llvm::StringRef bytesOf(const void* data, size_t size) {
  expect(data != nullptr || size == 0);
  return size == 0 ? "" : llvm::StringRef(static_cast<const char*>(data), size);
}

llvm::StringRef bytesOf(const Buffer* buffer) {
  expect(buffer != nullptr);
  return bytesOf(buffer->data, buffer->size);
}

llvm::StringRef bytesOf(IDxcBlob* blob) {
  expect(blob != nullptr);
  const size_t size = blob->size();
  return bytesOf(blob->data(), size);
}

std::string textOf(IDxcBlob* blob) {
  const llvm::StringRef bytes = bytesOf(blob);
  ComBool isKnown = false;
  CodePage page = CodePage::Unknown;
  if (const Ref<IDxcBlobEncoding> encoded = query<IDxcBlobEncoding>(*blob)) encoded->getEncoding(&isKnown, &page);
  return decode(bytes, isKnown ? page : CodePage::Unknown);
}

}  // namespace hlsl2x::dxcompiler
