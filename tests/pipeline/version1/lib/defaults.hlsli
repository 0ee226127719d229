#ifndef VALUE
#define VALUE 7
#endif
#ifndef TAPS
#define TAPS 4
#endif
