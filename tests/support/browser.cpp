#include "tests/support/browser.h"

#include <stdexcept>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "tests/support/files.h"

namespace hlsl2x::test {

bool hasBrowser() { return findProgram("chromium").has_value(); }

std::string runInBrowser(std::string_view script) {
  const TemporaryFolder folder;
  folder.write("script.js", script);
  const std::string page = folder.write(
      "page.html", "<meta charset='utf-8'><body>the script left nothing<script src='script.js'></script></body>");
  std::vector<std::string> command = {"chromium",
                                      "--headless",
                                      "--use-angle=swiftshader",
                                      "--enable-unsafe-swiftshader",
                                      "--disable-quic",
                                      "--no-first-run",
                                      "--disable-background-networking",
                                      "--disable-component-update",
                                      "--disable-sync",
                                      "--user-data-dir=" + folder.path("profile"),
                                      "--dump-dom",
                                      "file://" + page};
  // Chromium does not start as root with its sandbox.
  if (runProgram({"id", "-u"}).output == "0\n") command.insert(command.begin() + 1, "--no-sandbox");
  const ProgramRun run = runProgram(command);
  if (run.output.find("<body>") == std::string::npos) throw std::runtime_error("Chromium gave no page: " + run.errors);
  return llvm::StringRef(run.output).split("<body>").second.split("</body>").first.trim().str();
}

}  // namespace hlsl2x::test
