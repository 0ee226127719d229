#pragma once

#include "dxcompiler/listing/attributes.h"
#include "dxcompiler/listing/print_metadata.h"

namespace hlsl2x::dxcompiler {

struct Printers {
  Printer& out;
  MetadataPrinter& metadata;
  AttributePrinter& attributes;
};

/// A function from its parameters on. `body` is null if it is only declared.
void printFunction(const Printers& printers, const Type& signature, uint64_t attributes, const Block* body);

}  // namespace hlsl2x::dxcompiler
