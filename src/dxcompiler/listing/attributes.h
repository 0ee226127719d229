#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "dxcompiler/listing/printer.h"

namespace hlsl2x::dxcompiler {

/// The attributes of functions and calls. `list` is the number that their records give, which is zero for none.
class AttributePrinter {
 public:
  explicit AttributePrinter(Printer& out);

  /// Each after a space. Parameters count from 1.
  void ofParameter(uint64_t list, uint64_t position);
  /// The number of the function's set, after a space, if it has one.
  void ofFunction(uint64_t list);
  void printSets();

 private:
  const std::string* find(uint64_t list, uint64_t position) const;
  size_t numberOf(const std::string& set);

  Printer& out_;
  std::set<std::string> texts_;  ///< Groups that read the same share one.
  std::vector<std::map<uint64_t, const std::string*>> lists_;
  std::map<const std::string*, size_t> numbers_;
  std::vector<const std::string*> sets_;
};

}  // namespace hlsl2x::dxcompiler
