#pragma once

#include <map>
#include <string>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "link/locations.h"
#include "link/stage_links.h"
#include "lower/entry/wrap_entry.h"

namespace hlsl2x::lower {

/// Makes an entry point's Input and Output variables, and lists them in its interface.
class StageVariables {
 public:
  StageVariables(Context& context, const WrapOptions& options, ir::EntryPoint& entry, llvm::ArrayRef<link::Port> ports);

  /// For a stage that is compiled alone: its inputs take their types and rates from these outputs.
  void adopt(const link::Boundary& earlier) { earlier_ = &earlier; }
  /// Ties each part of the port to a variable. Ports with the same semantics share variables.
  /// In a program, a part that does not pass between the stages has no wire.
  std::vector<ir::Wire> wire(const link::Port& port);
  /// The variable for a system value that the wrapper needs, whether the source declares it or not.
  ir::Variable* systemInput(ir::SystemValue value);
  ir::Variable* primitiveIndices(const ir::Variable& parameter);
  void addPointSize();
  /// After the last `wire`.
  void assignLocations();

 private:
  /// One variable's worth of an element.
  struct Piece {
    const link::Port& port;
    const link::Element& element;
    const ir::Type* type;
    uint32_t row;  ///< Counted from the element's own semantic.
  };

  std::vector<ir::Wire> wireForTarget(const link::Port& port);
  std::vector<ir::Wire> wireAsDeclared(const link::Port& port);
  void wireSystemValue(const link::Port& port, const link::Element& element, std::vector<ir::Wire>& wires);
  void wireScalars(const ir::Type* type, ir::Wire wire, uint32_t& next, std::vector<ir::Wire>& wires);
  void wireRows(Piece& piece, std::vector<uint32_t> path, std::vector<ir::Wire>& wires);
  bool followsDxc(const link::Port& port, const link::Element& element) const;
  bool staysWhole(const link::Port& port, const link::Element& element) const;
  /// The boundary of a program that the element is on, or null.
  const link::Boundary* boundaryOf(const link::Port& port, const link::Element& element) const;
  const link::Channel* channelOf(const Piece& piece) const;
  std::string keyOf(const Piece& piece, const ir::Varying& varying) const;
  /// Null if the piece does not pass between the stages of a program.
  ir::Variable* variableFor(const Piece& piece);
  void locate(const Piece& piece, const link::Channel* channel, ir::Variable& variable);
  void nameLink(ir::Variable& variable, const link::Semantic& semantic, bool isGiven);
  void listAllInputs(const link::Boundary& boundary);
  ir::Variable* add(const llvm::Twine& name, const ir::Type* type, bool output, SourceRange range, ir::Varying varying);
  std::pair<uint32_t, uint32_t> distanceSlots(const link::Port& port, const link::Element& element) const;

  Context& context_;
  const WrapOptions& options_;
  ir::EntryPoint& entry_;
  llvm::ArrayRef<link::Port> ports_;
  const link::Boundary* earlier_ = nullptr;
  std::map<std::string, ir::Variable*> byKey_;
  llvm::DenseMap<const link::Channel*, ir::Variable*> byChannel_;
  std::vector<link::LocatedVariable> inputs_, outputs_;
};

}  // namespace hlsl2x::lower
