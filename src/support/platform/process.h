// The process as a whole: its file, its limits, its console and its crashes.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>

namespace hlsl2x::platform {

/// The shared library that holds this code, or else the program.
std::string ownFile();

/// In bytes, if there is one, as `ulimit -v` sets it.
std::optional<uint64_t> addressSpaceLimit();

/// For programs only, before all else. Gives the program's name and its arguments in UTF-8, makes the standard
/// streams carry bytes unchanged, and lets an interrupt wait for outputs that are half replaced where the system can.
std::vector<std::string> startProgram(int count, char** arguments);

bool isTerminal(std::FILE* stream);

/// Whether it is a terminal that follows ANSI's escape codes. A Windows console is first asked to.
bool takesEscapeCodes(std::FILE* stream);

/// Writes to a standard stream at once. A terminal shows the bytes as UTF-8. If it fails, `errno` says why.
bool writeNow(std::FILE* stream, std::string_view bytes);

/// From now on a crash prints `report`, which must outlive the process, and exits with `status`. For programs only.
/// Under a sanitizer it does nothing, since that has a better report.
void catchCrashes(std::string_view report, int status);

/// The same for when LLVM's containers get no memory, which they would otherwise answer by aborting.
void catchLlvmOutOfMemory(const char* report, int status);

/// Runs a new thread's work, so that a crash is reported even if it comes of using up the stack.
void runWithRoomForCrashReport(llvm::function_ref<void()> work);

}  // namespace hlsl2x::platform
