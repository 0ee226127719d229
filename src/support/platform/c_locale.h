#pragma once

namespace hlsl2x {

/// While it lives, the C library reads and writes this thread's numbers with a decimal point, whatever locale the
/// application has set. LLVM's formatting and its JSON go through the C library.
class CLocale {
 public:
  CLocale();
  CLocale(const CLocale&) = delete;
  CLocale& operator=(const CLocale&) = delete;
  ~CLocale();

 private:
  void* locale_;
  void* previous_;
};

}  // namespace hlsl2x
