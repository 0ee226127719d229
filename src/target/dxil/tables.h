// The tables at the start of a listing, in DXC's columns.
#pragma once

#include <cstdint>

#include <llvm/Support/raw_ostream.h>

#include "target/dxil/container.h"

namespace hlsl2x::dxil {

struct BindingRow {
  llvm::StringRef name;
  ResourceClass resourceClass = ResourceClass::SRV;
  ResourceShape shape = ResourceShape::Invalid;
  ElementType elementType = ElementType::Invalid;
  uint32_t id = 0, space = 0, firstRegister = 0, count = 1, sampleCount = 0;
  bool hasCounter = false;
};

void writeSignatureTable(llvm::raw_ostream& out, const char* title, llvm::ArrayRef<SignatureRow> rows, bool isInput);
void writeBindingTable(llvm::raw_ostream& out, llvm::ArrayRef<BindingRow> rows);

}  // namespace hlsl2x::dxil
