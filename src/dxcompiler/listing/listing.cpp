#include "dxcompiler/listing/listing.h"

#include <vector>

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/DXContainer.h>

#include "dxcompiler/listing/buffer_rows.h"
#include "dxcompiler/listing/print_module.h"
#include "dxcompiler/read/container.h"
#include "dxcompiler/read/program.h"

namespace hlsl2x::dxcompiler {
namespace {

namespace dxbc = llvm::dxbc;

/// Rows may share a name.
constexpr unsigned kMaxNameBytesPerByte = 8;

void writeSignature(llvm::raw_ostream& out, const char* title, const PartView* part, bool isInput) {
  if (!part) return;
  const auto header = readAt<dxbc::ProgramSignatureHeader>(part->bytes, 0);
  Budget budget(part->bytes.size(), kMaxNameBytesPerByte);
  std::vector<dxil::SignatureRow> rows;
  for (uint64_t i = 0; i < header.ParamCount; ++i) {
    using Row = dxbc::ProgramSignatureElement;
    const auto row = readAt<Row>(part->bytes, header.FirstParamOffset + i * sizeof(Row));
    rows.push_back({stringAt(part->bytes, row.NameOffset), row});
    budget.spend(rows.back().name.size());
  }
  dxil::writeSignatureTable(out, title, rows, isInput);
}

void writeBindings(llvm::raw_ostream& out, llvm::StringRef bitcode) {
  ReflectedResources resources(bitcode);
  dxil::writeBufferDefinitions(out, bufferRowsOf(resources));
  Budget budget(bitcode.size(), kMaxNameBytesPerByte);
  std::vector<dxil::BindingRow> rows;
  for (const BoundResource& resource : readResources(resources.module))
    budget.spend(rows.emplace_back(resource.row).name.size());
  dxil::writeBindingTable(out, rows);
}

std::string listContainer(const Container& container) {
  const PartView* code = container.find(kDebugPart) ? container.find(kDebugPart) : container.find(kCodePart);
  expect(code != nullptr, Outcome::NoCode);
  const ProgramPart program = readProgramPart(code->bytes);
  std::string text;
  llvm::raw_string_ostream out(text);
  writeSignature(out, "Input", container.find("ISG1"), true);
  writeSignature(out, "Output", container.find("OSG1"), false);
  writeSignature(out, "Patch Constant", container.find("PSG1"), program.stage() == Stage::Domain);
  // The name follows its flags and its length.
  if (const PartView* name = container.find(kDebugNamePart))
    out << "; shader debug name: " << stringAt(name->bytes, 4).take_until([](char c) { return c == '\n'; }) << '\n';
  if (const PartView* part = container.find("HASH")) {
    const auto hash = readAt<dxbc::ShaderHash>(part->bytes, 0);
    const bool hasSource = (hash.Flags & static_cast<uint32_t>(dxbc::HashFlags::IncludesSource)) != 0;
    out << "; shader hash: " << llvm::toHex(hash.Digest, /*LowerCase=*/true)
        << (hasSource ? " (includes source)\n" : "\n");
  }
  const PartView* names = container.find(kReflectionPart);
  writeBindings(out, names ? readProgramPart(names->bytes).bitcode : program.bitcode);
  return text + printModule(program.bitcode);
}

}  // namespace

std::string writeListing(llvm::StringRef blob) {
  if (isPdb(blob)) {
    const std::string container = readPdb(blob).container;
    return listContainer(Container(container));
  }
  if (isContainer(blob)) return listContainer(Container(blob));
  const llvm::StringRef bitcode = isBitcode(blob) ? blob : readProgramPart(blob).bitcode;
  std::string text;
  llvm::raw_string_ostream out(text);
  writeBindings(out, bitcode);
  return text + printModule(bitcode);
}

}  // namespace hlsl2x::dxcompiler
