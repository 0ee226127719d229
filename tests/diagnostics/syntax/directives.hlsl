#frobnicate         // error[unknown-directive]: '#frobnicate'
#define 3           // error[directive-syntax]: a macro name
#define F(a b) a    // error[directive-syntax]: parameter names
#define ONE 1       // note: previous definition
#define ONE 2       // warning[macro-redefined]: 'ONE'
#define SAME (1)
#define SAME (1)
#if 1 +             // error[syntax]: expected a value
#elif 4 / 0         // error[division-by-zero]: division by zero
#elif 1.5           // error[directive-syntax]: '1.5'
#else extra         // warning[extra-tokens]: #else
#else               // error[unmatched-directive]: #else after #else
#endif
#warning take care  // warning[#warnings]: take care
#error it's over    // error[error-directive]: it's over
#pragma pack_matrix(diagonal)  // warning[ignored-pragmas]: (row_major)
#pragma unknown_to_us
//--- -T lib_6_8
#define PAIR(a, b) a, b  // note: 'PAIR' is defined here
int PAIR(x) y;           // error[macro-arguments]: takes 2 argument(s), but is given 1
//--- -T lib_6_8
#include "nowhere.hlsli"  // error[include-not-found]: 'nowhere.hlsli'
//--- -T lib_6_8
#ifdef OPEN  // error[unmatched-directive]: no #endif
//--- -T lib_6_8
#endif  // error[unmatched-directive]: without #if
