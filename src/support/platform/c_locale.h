#pragma once

#ifdef _WIN32
#include <string>
#endif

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
#ifdef _WIN32
  std::string previous_;  ///< Empty if nothing was changed.
  int previousMode_ = 0;
#else
  void* locale_;
  void* previous_;
#endif
};

}  // namespace hlsl2x
