// Asks Linux to read the static program from disk in huge pages, where its file system caches them. Every later start
// then maps the code in a few steps, not in a fault for each 64 KB, and unmaps it as quickly.
//
// A huge page cannot be made where a small one is cached already. So this runs before all else of ours, and
// cmake/huge_code_pages.ld keeps it, and the C library's start, away from the code and tables that a compile uses.
#include <sys/mman.h>

// The linker defines these.
extern "C" char hlsl2xImageStart[] asm("__executable_start");
extern "C" char hlsl2xCodeEnd[] asm("etext");

namespace {

[[gnu::section(".text.startup")]] void adviseHugePages(int /*count*/, char** /*arguments*/, char** /*environment*/) {
  madvise(hlsl2xImageStart, hlsl2xCodeEnd - hlsl2xImageStart, MADV_HUGEPAGE);
}

[[gnu::used, gnu::section(".preinit_array")]] const auto kRunFirst = &adviseHugePages;

}  // namespace
