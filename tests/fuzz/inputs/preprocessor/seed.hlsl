#include "header.h"
#define JOIN(a, b) a ## b
#define TEXT(x) #x
#define CALL(f, ...) f(0, ## __VA_ARGS__) \
  + HEADER(__LINE__)
#pragma push_macro("JOIN")
#if defined(JOIN) && (3 << 2) / 1u >= 'a' ? 0 : __has_include(<header.h>)
JOIN(x, 1) TEXT("a\n" b) CALL(JOIN, 1.e+2) /* block */ _Pragma("pack_matrix(row_major)")
#elif 0
#error no
#else
#line 7 "other"
#endif
#undef JOIN
#pragma dxc diagnostic ignored "-Wconversion"
