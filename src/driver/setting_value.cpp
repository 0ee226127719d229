#include "driver/setting_value.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

#include "hlsl2x/settings.h"

namespace hlsl2x::driver {

void usageError(const llvm::Twine& message) { throw UsageError(message.str()); }

std::string didYouMean(llvm::StringRef word, llvm::ArrayRef<std::string> candidates) {
  unsigned nearest = word.size() / 3 + 1;
  std::string hint;
  for (const std::string& candidate : candidates) {
    const unsigned distance = word.edit_distance_insensitive(candidate, true, nearest);
    if (distance >= nearest) continue;
    nearest = distance;
    hint = "; did you mean '" + candidate + "'?";
  }
  return hint;
}

void SettingValue::refuse() const {
  llvm::SmallVector<llvm::StringRef, 16> choices;
  form.split(choices, '|');
  usageError("'" + text + "' is not a value of '" + option + "', which takes " + llvm::join(choices, ", "));
}

bool SettingValue::on() const { return SettingValue{option, text, "false|true"}.index() != 0; }

uint32_t SettingValue::number() const {
  int32_t number = 0;
  if (text.getAsInteger(10, number) || number < 0) refuse();
  return number;
}

unsigned SettingValue::index() const {
  unsigned index = 0;
  for (const llvm::StringRef choice : llvm::split(form, '|')) {
    if (choice.equals_insensitive(text)) return index;
    ++index;
  }
  refuse();
}

unsigned SettingValue::version() const {
  index();
  unsigned version = 0;
  for (const char c : text) {
    if (llvm::isDigit(c)) version = version * 10 + (c - '0');
  }
  return version;
}

char SettingValue::registerClass() const {
  const char letter = text.size() == 1 ? llvm::toLower(text[0]) : '?';
  if (!llvm::StringRef("btsu").contains(letter)) refuse();
  return letter;
}

}  // namespace hlsl2x::driver
