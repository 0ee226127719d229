/* Linux reads the file's first huge page before src/support/platform/static_program/huge_code_pages.cpp has run.
   So that page holds those instructions, and otherwise only the tables for exceptions. */
ENTRY(hlsl2xStart)

SECTIONS {
  .hlsl2x_start : { *(.hlsl2x_start) }
} INSERT BEFORE .gcc_except_table;

SECTIONS {
  .rodata MAX(ALIGN(64), ALIGN(ADDR(.hlsl2x_start), CONSTANT(MAXPAGESIZE))) : { *(.rodata .rodata.*) }
} INSERT AFTER .eh_frame;

/* The last huge page of code is mapped in one step only if the segment reaches its end. The file has that gap anyway. */
SECTIONS {
  .hlsl2x_end : { BYTE(0); . = ALIGN(CONSTANT(MAXPAGESIZE)); }
} INSERT BEFORE .tdata;
