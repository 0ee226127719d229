#pragma once

#include <cstdint>
#include <initializer_list>

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/Twine.h>

#include "hlsl2x/options.h"

namespace hlsl2x::driver {

[[noreturn]] void usageError(const llvm::Twine& message);

/// "; did you mean 'NAME'?" for the candidate nearest to `word`, or nothing if none is near.
std::string didYouMean(llvm::StringRef word, llvm::ArrayRef<std::string> candidates);

/// The text given for an option. Each way of reading it throws a UsageError that names the option.
struct SettingValue {
  llvm::StringRef option;
  llvm::StringRef text;
  llvm::StringRef form;  ///< What is allowed: a placeholder, or the choices as "a|b".

  [[noreturn]] void refuse() const;
  SettingValue part(llvm::StringRef piece) const { return {option, piece, form}; }

  bool on() const;
  uint32_t number() const;
  /// The position of the text among the choices.
  unsigned index() const;
  template <typename Enum>
  Enum choice() const {
    return static_cast<Enum>(index());
  }
  /// One of the choices, without its dot: "1.3" is 13.
  unsigned version() const;
  /// One of b, t, s and u.
  char registerClass() const;
};

}  // namespace hlsl2x::driver
