#include <atomic>
#include <csignal>
#include <tuple>

#include <dlfcn.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/platform/process.h"

namespace hlsl2x::platform {

std::string ownFile() {
  static char anchor = 0;
  // The loader names a program as it was called, which need not be a path.
  if (Dl_info file{}; dladdr(&anchor, &file) != 0 && llvm::StringRef(file.dli_fname).contains('/'))
    return file.dli_fname;
  return llvm::sys::fs::getMainExecutable("", &anchor);
}

std::optional<uint64_t> addressSpaceLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return limit.rlim_cur;
}

std::vector<std::string> startProgram(int count, char** arguments) { return {arguments, arguments + count}; }

bool isTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool takesEscapeCodes(std::FILE* stream) { return isTerminal(stream); }

bool writeNow(std::FILE* stream, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0;
}

#ifdef HLSL2X_SANITIZED
void catchCrashes(std::string_view /*report*/, int /*status*/) {}
void runWithRoomForCrashReport(llvm::function_ref<void()> work) { work(); }
#else
namespace {

constexpr size_t kSignalStackBytes = 1 << 16;

std::string_view crashReport;
int crashStatus = 0;

/// Calls only what a signal handler may: the thread may have stopped while it held one of the C library's locks.
void reportCrash(int /*signal*/) {
  static std::atomic_flag isReported;
  // Threads that share a faulty header crash together.
  if (isReported.test_and_set()) {
    for (;;) pause();
  }
  std::ignore = write(STDERR_FILENO, crashReport.data(), crashReport.size());
  _exit(crashStatus);
}

}  // namespace

void catchCrashes(std::string_view report, int status) {
  crashReport = report;
  crashStatus = status;
  static char room[kSignalStackBytes];
  const stack_t signalStack{.ss_sp = room, .ss_size = sizeof room};
  sigaltstack(&signalStack, nullptr);
  struct sigaction action{};
  action.sa_handler = reportCrash;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) sigaction(signal, &action, nullptr);
}

void runWithRoomForCrashReport(llvm::function_ref<void()> work) {
  char room[kSignalStackBytes];
  const stack_t signalStack{.ss_sp = room, .ss_size = sizeof room}, none{.ss_flags = SS_DISABLE};
  sigaltstack(&signalStack, nullptr);
  work();
  sigaltstack(&none, nullptr);
}
#endif

}  // namespace hlsl2x::platform
