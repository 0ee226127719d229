#pragma once

#include <cstdint>

namespace hlsl2x {

/// A byte of a file or of a macro expansion. Only the SourceManager can say which; zero is nowhere.
struct SourceLocation {
  uint32_t id = 0;

  explicit operator bool() const { return id != 0; }
  bool operator==(const SourceLocation&) const = default;
};

/// From the start of one token to the start of the last.
struct SourceRange {
  SourceLocation begin;
  SourceLocation end;

  SourceRange() = default;
  SourceRange(SourceLocation token) : begin(token), end(token) {}
  SourceRange(SourceLocation first, SourceLocation last) : begin(first), end(last) {}
};

}  // namespace hlsl2x
