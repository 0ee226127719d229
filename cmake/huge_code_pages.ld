/* Gives the code and tables that a compile uses huge pages of the file that nothing reads before
   src/support/platform/static_program/huge_code_pages.cpp has run. The link aligns the start of the code. */
SECTIONS {
  .rodata.libc : { *libc.a:*(.rodata .rodata.*) *libm.a:*(.rodata .rodata.*) *libm-*.a:*(.rodata .rodata.*) }
} INSERT BEFORE .gcc_except_table;

SECTIONS {
  .rodata : ALIGN(CONSTANT(MAXPAGESIZE)) { *(.rodata .rodata.*) }
} INSERT BEFORE .eh_frame_hdr;

SECTIONS {
  .text.libc : { *crt1.o(.text .text.*) *libc.a:*(.text .text.*) *libm.a:*(.text .text.*) *libm-*.a:*(.text .text.*) }
  .init : { KEEP(*(SORT_NONE(.init))) }
  .fini : { KEEP(*(SORT_NONE(.fini))) }
} INSERT AFTER .text.startup;
