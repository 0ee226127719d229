// The static program's first instructions, on x86-64 Linux. They ask for the program to be read from disk in huge
// pages, where its file system caches such. Every later start then maps its code in a few steps, not in a fault for
// each 64 KB. If Linux refuses, the program is only slower.
//
// A huge page cannot be made where a small one is cached already, so this must come before the C library's start, and
// cannot call it. cmake/huge_code_pages.ld keeps it away from the code and tables that a compile uses.
#include <sys/mman.h>
#include <sys/syscall.h>

static_assert(SYS_madvise == 28 && MADV_HUGEPAGE == 14);

// The linker defines __executable_start and etext. _start takes a null in rdx, as Linux leaves it.
asm(R"(
  .pushsection .hlsl2x_start, "ax", @progbits
  .globl hlsl2xStart
hlsl2xStart:
  mov $28, %eax
  lea __executable_start(%rip), %rdi
  lea etext(%rip), %rsi
  sub %rdi, %rsi
  mov $14, %edx
  syscall
  xor %edx, %edx
  jmp _start
  .popsection
)");
