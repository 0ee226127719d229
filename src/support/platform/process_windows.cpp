#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <io.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ConvertUTF.h>

#include "support/platform/process.h"
#include "support/platform/win32.h"

namespace hlsl2x::platform {
namespace {

/// What is kept of a thread's stack for reporting that it overflowed.
constexpr ULONG kReportStackBytes = 1 << 16;

std::string_view crashReport;
int crashStatus = 0;

HANDLE handleOf(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

/// Calls nothing of the C library: the thread may have stopped while it held one of its locks.
void reportCrash() {
  static std::atomic_flag isReported;
  // Threads that share a faulty header crash together.
  if (isReported.test_and_set()) Sleep(INFINITE);
  DWORD written = 0;
  WriteFile(GetStdHandle(STD_ERROR_HANDLE), crashReport.data(), static_cast<DWORD>(crashReport.size()), &written,
            nullptr);
  TerminateProcess(GetCurrentProcess(), crashStatus);
}

void keepRoomForReport() {
  ULONG bytes = kReportStackBytes;
  SetThreadStackGuarantee(&bytes);
}

/// As wide characters, since the console's code page belongs to the shell.
bool writeToConsole(HANDLE console, std::string_view bytes) {
  const int size = static_cast<int>(bytes.size());
  std::wstring text(bytes.size(), 0);
  text.resize(MultiByteToWideChar(CP_UTF8, 0, bytes.data(), size, text.data(), size));
  DWORD written = 0;
  for (size_t done = 0; done < text.size(); done += written) {
    if (!WriteConsoleW(console, text.data() + done, static_cast<DWORD>(text.size() - done), &written, nullptr)) {
      errno = EIO;
      return false;
    }
  }
  return true;
}

}  // namespace

std::string ownFile() {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     reinterpret_cast<const wchar_t*>(&crashStatus), &module);
  constexpr DWORD kLongestPath = 32768;
  std::wstring wide(kLongestPath, 0);
  wide.resize(GetModuleFileNameW(module, wide.data(), kLongestPath));
  std::string path;
  llvm::convertWideToUTF8(wide, path);
  return path;
}

std::optional<uint64_t> addressSpaceLimit() { return std::nullopt; }

std::vector<std::string> startProgram(int /*count*/, char** /*arguments*/) {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  const auto interrupted = [](DWORD /*event*/) -> BOOL {
    finishReplacements();
    // Shells and build tools know an interrupt by this status.
    return TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
  };
  SetConsoleCtrlHandler(interrupted, TRUE);

  // Those of `main` are in the ANSI code page. This also expands wildcards, which Windows' shells leave to programs.
  llvm::BumpPtrAllocator memory;
  llvm::SmallVector<const char*> words;
  if (const std::error_code error = llvm::sys::windows::GetCommandLineArguments(words, memory))
    throw std::system_error(error, "cannot read the command line");
  return {words.begin(), words.end()};
}

// _isatty is also true of NUL.
bool isTerminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handleOf(stream), &mode) != 0;
}

bool takesEscapeCodes(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handleOf(stream), &mode) &&
         SetConsoleMode(handleOf(stream), mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool writeNow(std::FILE* stream, std::string_view bytes) {
  if (isTerminal(stream)) return writeToConsole(handleOf(stream), bytes);
  return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0;
}

void catchCrashes(std::string_view report, int status) {
  crashReport = report;
  crashStatus = status;
  keepRoomForReport();
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* /*exception*/) -> LONG {
    reportCrash();
    return EXCEPTION_EXECUTE_HANDLER;
  });
  std::signal(SIGABRT, [](int /*signal*/) { reportCrash(); });
}

void runWithRoomForCrashReport(llvm::function_ref<void()> work) {
  keepRoomForReport();
  work();
}

}  // namespace hlsl2x::platform
