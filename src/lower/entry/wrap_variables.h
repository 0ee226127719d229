#pragma once

#include <map>
#include <string>
#include <vector>

#include "link/locations.h"
#include "lower/entry/wrap_entry.h"

namespace hlsl2x::lower {

/// Makes an entry point's Input and Output variables, and lists them in its interface.
class StageVariables {
 public:
  StageVariables(Context& context, const WrapOptions& options, ir::EntryPoint& entry, llvm::ArrayRef<link::Port> ports);

  /// Ties each part of the port to a variable. Ports with the same semantics share variables.
  std::vector<ir::Wire> wire(const link::Port& port);
  /// The variable for a system value that the wrapper needs, whether the source declares it or not.
  ir::Variable* systemInput(ir::SystemValue value);
  ir::Variable* primitiveIndices(const ir::Variable& parameter);
  void assignLocations();

 private:
  /// One variable's worth of an element.
  struct Piece {
    const link::Port& port;
    const link::Element& element;
    const ir::Type* type;
    uint32_t row;  ///< Counted from the element's own semantic.
  };

  std::vector<ir::Wire> wireAsDeclared(const link::Port& port);
  void wireSystemValue(const link::Port& port, const link::Element& element, std::vector<ir::Wire>& wires);
  void wireScalars(const ir::Type* type, ir::Wire wire, uint32_t& next, std::vector<ir::Wire>& wires);
  void wireRows(Piece& piece, std::vector<uint32_t> path, std::vector<ir::Wire>& wires);
  bool staysWhole(const ir::Type* type) const;
  ir::Variable* variableFor(const Piece& piece);
  ir::Variable* add(const llvm::Twine& name, const ir::Type* type, bool output, SourceRange range, ir::Varying varying);
  std::pair<uint32_t, uint32_t> distanceSlots(const link::Port& port, const link::Element& element) const;

  Context& context_;
  const WrapOptions& options_;
  ir::EntryPoint& entry_;
  llvm::ArrayRef<link::Port> ports_;
  std::map<std::string, ir::Variable*> byKey_;
  std::vector<link::LocatedVariable> inputs_, outputs_;
};

}  // namespace hlsl2x::lower
