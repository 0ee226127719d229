// The calls that the *_posix files make, and that Emscripten's C library only pretends to carry out. Only the command
// makes them, and it runs in node.
#include <cerrno>
#include <cstdlib>
#include <ctime>

#include <dlfcn.h>
#include <emscripten/em_js.h>
#include <unistd.h>

// clang-format off
EM_JS(void, sleepInNode, (double milliseconds), {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
});
// The C library also asks for this as it starts, wherever it runs.
EM_JS(int, processInNode, (), { return globalThis.process?.pid || 1; });
EM_JS(int, flushInNode, (int descriptor), {
  try {
    fs.fsyncSync(FS.getStream(descriptor).nfd);
    return 0;
  } catch (error) {
    return ERRNO_CODES[error.code];
  }
});
// clang-format on

/// Emscripten's keeps a core busy.
int nanosleep(const timespec* time, timespec* /*left*/) {
  sleepInNode(static_cast<double>(time->tv_sec) * 1e3 + static_cast<double>(time->tv_nsec) / 1e6);
  return 0;
}

pid_t getpid() { return processInNode(); }

int fsync(int descriptor) {
  errno = flushInNode(descriptor);
  return errno == 0 ? 0 : -1;
}

/// All code is in one file, whose path the command gives as the program's name.
int dladdr(const void* /*address*/, Dl_info* file) {
  file->dli_fname = std::getenv("_");
  return file->dli_fname != nullptr;
}
