#include "dxcompiler/edit_container.h"

#include <cstddef>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>

#include "target/dxil/container.h"
#include "target/dxil/sign.h"

namespace hlsl2x::dxcompiler {
namespace {

using llvm::dxbc::Header;

void expectEditable(llvm::StringRef name) {
  expect(llvm::is_contained({kDebugPart, kDebugNamePart, kRootSignaturePart, kReflectionPart, kPrivatePart}, name));
}

/// Private data keeps its exact size, which is why it comes last.
void dropPadding(std::string& container, size_t privateSize) {
  const size_t start = container.size() - llvm::alignTo(privateSize, 4);
  container.resize(start + privateSize);
  llvm::support::endian::write32le(&container[start - 4], static_cast<uint32_t>(privateSize));
  llvm::support::endian::write32le(&container[offsetof(Header, FileSize)], static_cast<uint32_t>(container.size()));
  dxil::sign(container);
}

}  // namespace

bool isSigned(const Container& container) {
  std::string copy = container.bytes.str();
  dxil::sign(copy);
  return copy == container.bytes;
}

ContainerEditor::ContainerEditor(llvm::StringRef container) {
  const Container original(container);
  for (const PartView& part : original.parts) parts_.push_back({part.name.str(), part.bytes.str()});
  wasSigned_ = isSigned(original);
}

bool ContainerEditor::has(llvm::StringRef name) const {
  return llvm::any_of(parts_, [&](const Part& part) { return part.name == name; });
}

void ContainerEditor::add(llvm::StringRef name, llvm::StringRef bytes) {
  expectEditable(name);
  expect(!has(name), Outcome::DuplicatePart);
  const auto place = llvm::find_if(parts_, [](const Part& part) { return part.name == kPrivatePart; });
  parts_.insert(place, {name.str(), bytes.str()});
}

void ContainerEditor::remove(llvm::StringRef name) {
  expectEditable(name);
  expect(std::erase_if(parts_, [&](const Part& part) { return part.name == name; }) != 0, Outcome::MissingPart);
}

std::string ContainerEditor::write() const {
  std::vector<dxil::Part> parts;
  for (const Part& part : parts_) parts.push_back({part.name, part.bytes});
  std::string container = dxil::writeContainer(parts);
  expect(container.size() <= UINT32_MAX, Outcome::BadArgument, "the container would be over 4 GB");
  if (!parts_.empty() && parts_.back().name == kPrivatePart) dropPadding(container, parts_.back().bytes.size());
  if (!wasSigned_)
    container.replace(offsetof(Header, FileHash), sizeof(Header::FileHash), sizeof(Header::FileHash), '\0');
  return container;
}

}  // namespace hlsl2x::dxcompiler
