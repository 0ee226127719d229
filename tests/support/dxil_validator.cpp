#include "tests/support/dxil_validator.h"

#include <stdexcept>

#include "tests/support/files.h"

namespace hlsl2x::test {
namespace {

constexpr const char* kProgram = "validate-dxil";
constexpr size_t kDigestOffset = 4, kDigestSize = 16;

}  // namespace

bool hasDxilValidator() { return findProgram(kProgram).has_value(); }

std::vector<std::string> validateDxil(const std::vector<std::string>& containers) {
  const TemporaryFolder folder;
  std::vector<std::string> words = {kProgram};
  for (std::string container : containers) {
    words.push_back(std::to_string(words.size() - 1));
    folder.write(words.back(), container.replace(kDigestOffset, kDigestSize, kDigestSize, '\0'));
  }
  const ProgramRun run = runProgram(words, folder.path());
  if (run.status != 0) throw std::runtime_error("the validator did not run: " + run.output + run.errors);

  std::vector<std::string> faults;
  for (const std::string& container : containers) {
    const std::string name = std::to_string(faults.size());
    if (folder.has(name + ".refused"))
      faults.push_back("refused: " + folder.read(name + ".refused"));
    else
      faults.emplace_back(folder.read(name) == container ? "" : "the validator writes another digest");
  }
  return faults;
}

}  // namespace hlsl2x::test
