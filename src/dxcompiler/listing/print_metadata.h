#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "dxcompiler/listing/printer.h"

namespace hlsl2x::dxcompiler {

/// Numbers the nodes as the listing comes to them, and prints them at its end.
class MetadataPrinter {
 public:
  explicit MetadataPrinter(Printer& out);

  /// A string, a value, or the number of a node.
  void reference(uint64_t id);
  /// The number of the node that stands for an instruction's place in the source.
  void location(const Record& place);
  void printAll();

 private:
  unsigned numberOf(const Record& node);
  void node(const Record& record);

  Printer& out_;
  llvm::DenseMap<const Record*, unsigned> numbers_;
  std::vector<const Record*> nodes_;
  std::map<std::array<uint64_t, 4>, Record> locations_;
};

}  // namespace hlsl2x::dxcompiler
