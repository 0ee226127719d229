#pragma once

#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "hlsl2x/job.h"
#include "support/platform/process.h"

namespace hlsl2x::tool {

enum ExitStatus { Succeeded = 0, ShaderFailed = 1, WrongUsage = 2, OurFault = 3 };

ExitStatus exitStatusOf(Status status);

using platform::isTerminal;
using platform::takesEscapeCodes;
/// On a terminal, unless NO_COLOR is set or the terminal is dumb.
bool wantsColour(std::FILE* stream);

/// To standard output. If that fails, says so and returns ShaderFailed.
ExitStatus print(std::string_view bytes);
void printError(std::string_view text);

/// If the job's source is "-", gives it the text of standard input.
void takeStandardInput(Job& job);

/// Runs the jobs, prints what they say, and ends the process without freeing what they allocated.
[[noreturn]] void runAndExit(std::span<const Job> jobs, unsigned threads, std::optional<bool> colour);

}  // namespace hlsl2x::tool
