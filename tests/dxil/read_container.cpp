#include "tests/dxil/read_container.h"

#include <stdexcept>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Object/DXContainer.h>

#include "tests/support/compile.h"

namespace hlsl2x::test {
namespace {

template <typename T>
T orThrow(llvm::Expected<T> result) {
  if (!result) throw std::runtime_error(toString(result.takeError()));
  return std::move(*result);
}

std::vector<std::string> rowsOf(const llvm::object::DirectX::Signature& signature) {
  std::vector<std::string> rows;
  for (const llvm::dxbc::ProgramSignatureElement row : signature) {
    std::string text = signature.getName(row.NameOffset).str() + std::to_string(row.Index) + " ";
    if (row.Stream != 0) text += "stream" + std::to_string(row.Stream) + " ";
    text += row.Register == UINT32_MAX ? "none." : std::to_string(row.Register) + ".";
    for (unsigned i = 0; i < 4; ++i)
      if (row.Mask >> i & 1) text += "xyzw"[i];
    if (row.MinPrecision != llvm::dxbc::SigMinPrecision::Default) text += " min";
    rows.push_back(text);
  }
  return rows;
}

std::string describeResource(const llvm::dxbc::PSV::v2::ResourceBindInfo& resource) {
  const std::string letter(1, "?sbtttuuuu"[static_cast<unsigned>(resource.Type)]);
  std::string text = letter + std::to_string(resource.LowerBound);
  if (resource.UpperBound != resource.LowerBound)
    text += "-" + (resource.UpperBound == UINT32_MAX ? "" : letter + std::to_string(resource.UpperBound));
  return text + " space" + std::to_string(resource.Space);
}

std::unique_ptr<llvm::Module> readBitcode(llvm::StringRef bitcode, llvm::LLVMContext& context) {
  std::unique_ptr<llvm::Module> module = orThrow(llvm::parseBitcodeFile({bitcode, "shader"}, context));
  std::string text;
  llvm::raw_string_ostream out(text);
  if (llvm::verifyModule(*module, &out)) throw std::runtime_error(text);
  return module;
}

std::string disassemble(llvm::StringRef bitcode) {
  llvm::LLVMContext context;
  std::string text;
  llvm::raw_string_ostream(text) << *readBitcode(bitcode, context);
  return text;
}

}  // namespace

std::unique_ptr<llvm::Module> readModule(std::string_view part, llvm::LLVMContext& context) {
  return readBitcode(part.substr(sizeof(llvm::dxbc::ProgramHeader)), context);
}

std::string Container::describe() const {
  std::string text = "; features: 0x" + llvm::utohexstr(features) + "\n";
  const auto add = [&](const char* heading, const std::vector<std::string>& items) {
    if (!items.empty()) text += std::string("; ") + heading + ": " + llvm::join(items, ", ") + "\n";
  };
  add("parts", parts);
  add("inputs", inputs);
  add("outputs", outputs);
  add("patch constants or primitives", patchConstants);
  add("resources", resources);
  return text + code;
}

Container readContainer(std::string_view bytes) {
  const llvm::object::DXContainer file = orThrow(llvm::object::DXContainer::create({bytes, "shader"}));
  Container result;
  for (const auto& part : file) {
    result.parts.push_back(part.Part.getName().str());
    if (part.Part.getName() == "RTS0") result.rootSignature = part.Data;
    if (part.Part.getName() == "RDAT") result.library = readRuntimeData(part.Data);
    if (part.Part.getName() == "STAT")
      result.reflection = disassemble(part.Data.drop_front(sizeof(llvm::dxbc::ProgramHeader)));
  }
  result.features = file.getShaderFeatureFlags().value();
  const auto& [header, bitcode] = file.getDXIL().value();
  result.code = disassemble({bitcode, header.Bitcode.Size});
  if (llvm::is_contained(result.parts, "RDAT")) return result;
  result.inputs = rowsOf(file.getInputSignature());
  result.outputs = rowsOf(file.getOutputSignature());
  result.patchConstants = rowsOf(file.getPatchConstantSignature());
  const llvm::object::DirectX::PSVRuntimeInfo& state = file.getPSVInfo().value();
  for (const auto resource : state.getResources()) result.resources.push_back(describeResource(resource));
  for (const uint32_t word : state.getOutputVectorMasks(0)) result.viewDependentOutputs.push_back(word);
  for (const uint32_t word : state.getInputOutputMap(0)) result.inputToOutput.push_back(word);
  return result;
}

Container compileContainer(std::string_view source, std::string_view arguments) {
  return readContainer(compileOrThrow(source, "--target dxil " + std::string(arguments)));
}

}  // namespace hlsl2x::test
