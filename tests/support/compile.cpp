#include "tests/support/compile.h"

#include <stdexcept>

#include <llvm/ADT/StringExtras.h>

#include "driver/dxc_flags.h"
#include "driver/words.h"

namespace hlsl2x::test {

Request makeRequest(std::string_view text, std::string_view arguments) {
  std::vector<std::string> words;
  driver::splitShellWords(arguments, words);
  Request request;
  if (!words.empty() && words.front() == "dxc") {
    words.front() = "test.hlsl";
    request = parseDxcArguments(words).job.request;
  } else {
    driver::DxcFlags flags;
    driver::readDxcFlags(words, flags);
    if (!flags.inputs.empty()) throw std::runtime_error("'" + flags.inputs.front() + "' is not a flag");
    request = flags.job().request;
  }
  request.path = "test.hlsl";
  request.text = text;
  request.options.verifyPasses = true;
  request.reflect = true;
  return request;
}

Result compile(std::string_view text, std::string_view arguments) {
  return Compiler().compile(makeRequest(text, arguments));
}

std::string compileOrThrow(std::string_view text, std::string_view arguments) {
  Result result = compile(text, arguments);
  if (!result) throw std::runtime_error(formatDiagnostics(result.diagnostics));
  return std::move(result.output);
}

std::string directive(std::string_view text, std::string_view key) {
  const std::string start = "// " + std::string(key) + ":";
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.consume_front(start)) return line.trim().str();
  }
  return {};
}

}  // namespace hlsl2x::test
