#include "reflect/cpp_names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

namespace hlsl2x::reflect {
namespace {

// Each list has a space on either side of each word.
// clang-format off
/// The keywords of C++ and its compilers, and the names that a header itself relies on.
constexpr llvm::StringLiteral kReservedWords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false float"
    " for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private"
    " protected public register reinterpret_cast requires return short signed sizeof static static_assert"
    " static_cast struct switch template this thread_local throw true try typedef typeid typename typeof union"
    " unsigned using virtual void volatile wchar_t while xor xor_eq _Alignas _Alignof _Atomic _BitInt _Bool _Complex"
    " _Decimal32 _Decimal64 _Decimal128 _ExtInt _Float16 _Float32 _Float64 _Float128 _Generic _Imaginary _Nonnull"
    " _Noreturn _Nullable _Pragma _Static_assert _Thread_local _asm _cdecl _declspec _fastcall _inline _int8 _int16"
    " _int32 _int64 _stdcall NULL errno i386 linux offsetof unix std bindings constants locations StridedArray kCode"
    " kCodeSize kThreadGroupSize ";

/// Macros without parameters that are not in capitals: of the C library, windows.h, Xlib, Qt and Objective-C.
constexpr llvm::StringLiteral kMacros =
    " cdecl complex emit far foreach forever hyper imaginary interface math_errhandling near nil noreturn pascal"
    " signals slots small stderr stdin stdout h_addr h_errno s_addr s_host s_imp s_impno s_lh s_net sched_priority"
    " environ isascii toascii L_ctermid L_cuserid L_tmpnam P_tmpdir Above Always Below Bool Complex Convex False Nil"
    " None Status Success True Unsorted ";

/// What C and POSIX declare in the global scope, less what the prefixes and suffixes below give.
constexpr llvm::StringLiteral kLibraryNames =
    " DIR FILE a64l abort abs accept access acct acos acosh adjtime alarm aligned_alloc alloca arc4random"
    " arc4random_buf arc4random_uniform asctime asin asinh asprintf at_quick_exit atan atan2 atanh atexit atof atoi"
    " atol basename bcmp bcopy bind brk bsearch btowc bzero c16rtomb c32rtomb c8rtomb calloc canonicalize"
    " canonicalize_file_name cbrt ceil chdir chmod chown chroot clearenv clearerr clock clock_adjtime"
    " clock_getcpuclockid clock_getres clock_gettime clock_nanosleep clock_settime clone close close_range closefrom"
    " confstr connect copy_file_range copysign cos cosh creat crypt ctermid ctime cuserid daddl daemon daylight"
    " ddivl dfmal difftime dirent dirname div dlclose dlopen dmull dprintf drand48 drand48_data drem dsqrtl dsubl"
    " dup dup2 dup3 duplocale dysize eaccess ecvt endusershell environ erand48 erf erfc euidaccess execl execle"
    " execlp execv execve execveat execvp execvpe exit exp exp10 exp2 explicit_bzero expm1 f_owner_ex fabs faccessat"
    " fadd fallocate fchdir fchmod fchmodat fchown fchownat fclose fcloseall fcntl fcvt fd_mask fd_set fdatasync"
    " fdim fdiv fdopen feclearexcept fedisableexcept feenableexcept fegetenv fegetexcept fegetexceptflag fegetmode"
    " fegetround feholdexcept feof feraiseexcept ferror fesetenv fesetexcept fesetexceptflag fesetmode fesetround"
    " fetestexcept fetestexceptflag feupdateenv fexecve fflush ffma ffs fgetc fgetpos fgets fgetwc fgetws"
    " file_handle fileno finite flock flockfile floor fma fmax fmaximum fmaximum_mag fmaximum_mag_num fmaximum_num"
    " fmaxmag fmemopen fmin fminimum fminimum_mag fminimum_mag_num fminimum_num fminmag fmod fmul fopen fopencookie"
    " fork fpathconf fpclassify fprintf fputc fputs fputwc fputws fread free freelocale freopen frexp fromfp fromfpx"
    " fscanf fseek fseeko fsetpos fsqrt fstat fstatat fsub fsync ftell ftello ftruncate ftrylockfile funlockfile"
    " futimens futimes futimesat fwide fwprintf fwrite fwscanf gamma gcvt get_current_dir_name getc getchar getcpu"
    " getcwd getdate getdate_err getdelim getdomainname getdtablesize getegid getentropy getenv geteuid getgid"
    " getgroups gethostid gethostname getitimer getline getloadavg getlogin getopt getpagesize getpass getpayload"
    " getpgid getpgrp getpid getppid getpt getresgid getresuid getsid getsubopt gettid gettimeofday getuid getumask"
    " getusershell getw getwc getwchar getwd glob gmtime grantpt group_member gsignal hypot ilogb imaxabs imaxdiv"
    " index initstate ioctl iovec isalnum isalpha isascii isatty isblank iscanonical iscntrl isctype isdigit iseqsig"
    " isfinite isgraph isgreater isgreaterequal isinf isless islessequal islessgreater islower isnan isnormal"
    " isprint ispunct issignaling isspace isunordered isupper isxdigit iszero itimerspec itimerval j0 j1 jmp_buf jn"
    " jrand48 kill killpg l64a labs lchmod lchown lcong48 lconv ldexp ldiv lerp lgamma link linkat listen llabs"
    " lldiv llogb llrint llround localeconv localtime lockf log log10 log1p log2 logb longjmp lrand48 lrint lround"
    " lseek lstat lutimes main malloc mblen mbrlen mbrtoc16 mbrtoc32 mbrtoc8 mbrtowc mbsinit mbsnrtowcs mbsrtowcs"
    " mbstowcs mbtowc memccpy memchr memcmp memcpy memfrob memmem memmove mempcpy memrchr memset mkdir mkdirat"
    " mkdtemp mkfifo mkfifoat mknod mknodat mkostemp mkostemps mkstemp mkstemps mktemp mktime mmap modf mount"
    " mrand48 munmap name_to_handle_at nan nanosleep nearbyint newlocale nextafter nextdown nexttoward nextup nice"
    " nrand48 obstack obstack_printf obstack_vprintf on_exit open open_by_handle_at open_memstream open_wmemstream"
    " openat opendir optarg opterr optind optopt pathconf pause pclose perror pipe pipe2 poll popen pow pread printf"
    " profil program_invocation_name program_invocation_short_name pselect psiginfo psignal ptsname putc putchar"
    " putenv puts putw putwc putwchar pwrite qecvt qfcvt qgcvt qsort quick_exit raise rand random random_data"
    " rawmemchr read readahead readdir readlink readlinkat realloc reallocarray realpath recv remainder remove"
    " remquo rename renameat renameat2 revoke rewind rindex rint rmdir round roundeven rpmatch sbrk scalb scalbln"
    " scalbn scanf secure_getenv seed48 select send setbuf setbuffer setdomainname setegid setenv seteuid setgid"
    " sethostid sethostname setitimer setjmp setlinebuf setlocale setlogin setns setpayload setpayloadsig setpgid"
    " setpgrp setregid setresgid setresuid setreuid setsid setstate settimeofday setuid setusershell setvbuf"
    " shutdown sigabbrev_np sigaction sigaddset sigaltstack sigandset sigblock sigcontext sigdelset sigdescr_np"
    " sigemptyset sigevent sigfillset siggetmask sighold sigignore siginterrupt sigisemptyset sigismember sigjmp_buf"
    " siglongjmp sigmask signal signbit signgam significand sigorset sigpause sigpending sigprocmask sigqueue"
    " sigrelse sigreturn sigset sigsetmask sigstack sigsuspend sigtimedwait sigval sigwait sigwaitinfo sin sincos"
    " sinh sleep snprintf socket splice sprintf sqrt srand srand48 srandom sscanf ssignal stat statx statx_timestamp"
    " stderr stdin stdout stpcpy stpncpy strcasecmp strcasestr strcat strchr strchrnul strcmp strcoll strcpy strcspn"
    " strdup strerror strerrordesc_np strerrorname_np strfry strftime strlen strncasecmp strncat strncmp strncpy"
    " strndup strnlen strpbrk strptime strrchr strsep strsignal strspn strstr strverscmp strxfrm swab swap swprintf"
    " swscanf symlink symlinkat sync sync_file_range syncfs syscall sysconf system sysv_signal tan tanh tcgetpgrp"
    " tcsetpgrp tee tempnam tgamma tgkill time timegm timelocal timer_create timer_delete timer_getoverrun"
    " timer_gettime timer_settime timespec timespec_get timespec_getres timeval timex timezone tm tmpfile tmpnam"
    " toascii tolower totalorder totalordermag toupper towctrans towlower towupper trunc truncate ttyname ttyslot"
    " tzname tzset u_char u_int u_long u_short ualarm ufromfp ufromfpx uint ulong umask ungetc ungetwc unlink"
    " unlinkat unlockpt unsetenv unshare uselocale ushort usleep utimensat utimes va_list valloc vasprintf vdprintf"
    " vfork vfprintf vfscanf vfwprintf vfwscanf vhangup vmsplice vprintf vscanf vsnprintf vsprintf vsscanf vswprintf"
    " vswscanf vwprintf vwscanf wait waitpid wcpcpy wcpncpy wcrtomb wctob wctomb wctrans wctype wcwidth wmemchr"
    " wmemcmp wmemcpy wmemmove wmempcpy wmemset wprintf write wscanf y0 y1 yn ";

/// What windows.h declares there that a shader may well be called.
constexpr llvm::StringLiteral kWindowsNames =
    " AlphaBlend AngleArc Arc ArcTo Beep BitBlt Chord CopyImage CopyRect DrawEdge DrawIcon DrawText Ellipse Escape"
    " FillPath FillRect FloodFill FrameRect GetPixel GradientFill InvertRect LineTo MaskBlt PatBlt Pie PlgBlt"
    " PolyBezier PolyDraw Polygon Polyline Rectangle RoundRect SetPixel Sleep StretchBlt StrokePath SwapBuffers"
    " TextOut TransparentBlt ABC ACL ATOM BITMAP BLOB BOOL BYTE CHAR CONTEXT COORD DATE DWORD FLOAT GUID HANDLE"
    " INPUT INT LONG MAT2 MSG PATTERN POINT POINTS RECT SHORT SID SIZE UINT WORD boolean byte ";
// clang-format on

constexpr llvm::StringLiteral kLibraryPrefixes[] = {"f32",    "f64",     "isw",   "posix_", "pthread_",
                                                    "sched_", "strfrom", "strto", "wcs"};
constexpr llvm::StringLiteral kLibrarySuffixes[] = {"f",    "l",  "f32", "f32x", "f64",      "f64x",
                                                    "f128", "64", "_l",  "_r",   "_unlocked"};
/// Of the C library's enumerators, which are in capitals.
constexpr llvm::StringLiteral kEnumeratorPrefixes[] = {"BUS_",   "CLD_",    "FE_",   "FPE_",     "FP_",  "F_OWNER_",
                                                       "ILL_",   "ITIMER_", "POLL_", "PTHREAD_", "REG_", "SEGV_",
                                                       "SIGEV_", "SI_",     "SS_",   "TRAP_"};
constexpr llvm::StringLiteral kMacroPrefixes[] = {"M_", "PRI", "SCN", "sa_", "si_", "sigev_", "st_"};

bool lists(llvm::StringRef words, llvm::StringRef word) { return words.contains((" " + word + " ").str()); }

bool hasPrefix(llvm::StringRef name, llvm::ArrayRef<llvm::StringLiteral> prefixes) {
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

/// As `lgamma`, `lgammaf` and `lgammaf_r`.
bool isLibraryName(llvm::StringRef name, unsigned suffixes = 2) {
  const auto isVariant = [&](llvm::StringRef suffix) {
    return name.ends_with(suffix) && isLibraryName(name.drop_back(suffix.size()), suffixes - 1);
  };
  return lists(kLibraryNames, name) || (suffixes != 0 && llvm::any_of(kLibrarySuffixes, isVariant));
}

bool isGlobalName(llvm::StringRef name) {
  if (hasPrefix(name, kEnumeratorPrefixes) && llvm::none_of(name, llvm::isLower)) return true;
  if (name.starts_with("_") && isLibraryName(name.drop_front().lower())) return true;
  return name == "hlsl2x" || name.ends_with("_t") || hasPrefix(name, kLibraryPrefixes) || isLibraryName(name) ||
         lists(kWindowsNames, name);
}

bool mayBeMacro(llvm::StringRef name) {
  const bool isAnnotation = name.starts_with("_") && name.ends_with("_");
  return llvm::none_of(name, llvm::isLower) || isAnnotation || hasPrefix(name, kMacroPrefixes) || lists(kMacros, name);
}

std::string identifierFor(llvm::StringRef wanted) {
  std::string name;
  for (const char c : wanted)
    if (llvm::isAlnum(c) || c == '_' || (!name.empty() && name.back() != '_')) name += llvm::isAlnum(c) ? c : '_';
  if (!wanted.ends_with("_") && name.ends_with('_')) name.pop_back();
  // Compilers have keywords and macros of their own that start with two.
  if (name.starts_with("__")) name.replace(0, name.find_first_not_of('_'), "_");
  if (name.empty() || llvm::isDigit(name.front())) name.insert(0, "_");
  return lists(kReservedWords, name) ? name + '_' : name;
}

}  // namespace

std::string MacroGuard::surround(const std::string& text) const {
  if (names_.empty()) return text;
  std::string before = "// Another header may have defined these names as macros.\n", after = "\n";
  for (const std::string& name : names_) {
    before += "#pragma push_macro(\"" + name + "\")\n#undef " + name + "\n";
    after += "#pragma pop_macro(\"" + name + "\")\n";
  }
  return before + "\n" + text + after;
}

void MacroGuard::note(const std::string& name) {
  if (mayBeMacro(name)) names_.insert(name);
}

void CppScope::expect(llvm::StringRef name) {
  if (identifierFor(name) == name) expected_.insert(name);
}

std::string CppScope::claim(llvm::StringRef wanted) {
  const std::string base = identifierFor(wanted);
  std::string name = base;
  unsigned& suffix = suffixes_.try_emplace(base, 2).first->second;
  while (taken_.contains(name) || (name != wanted && expected_.contains(name)))
    name = base + (base.ends_with('_') ? "" : "_") + std::to_string(suffix++);
  taken_.insert(name);
  guard_.note(name);
  return name;
}

std::string namespaceFor(llvm::StringRef wanted, MacroGuard& guard) {
  std::string path;
  for (const llvm::StringRef part : llvm::split(wanted, "::")) {
    std::string name = identifierFor(part);
    if (path.empty() && isGlobalName(name)) name += '_';
    guard.note(name);
    path += (path.empty() ? "" : "::") + name;
  }
  return path;
}

std::string quoted(llvm::StringRef text) {
  std::string literal = "\"";
  llvm::raw_string_ostream out(literal);
  for (const unsigned char c : text) {
    // A question mark could start a trigraph.
    if (llvm::isPrint(c) && c != '"' && c != '\\' && c != '?')
      out << c;
    else
      out << llvm::format("\\%03o", c);
  }
  return literal + '"';
}

}  // namespace hlsl2x::reflect
