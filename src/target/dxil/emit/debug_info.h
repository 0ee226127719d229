#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <llvm/IR/DIBuilder.h>

#include "target/dxil/debug_types.h"
#include "target/dxil/emit/place.h"
#include "target/dxil/emit/type_slots.h"
#include "target/source_description.h"

namespace hlsl2x::dxil {

/// Gives instructions their lines, scopes and chains of inlined calls, and says where each variable's scalars are.
/// It adds no instruction, so the code is the same without it.
class DebugInfo {
 public:
  DebugInfo(CodeBuilder& code, TypeSlots& slots);

  // Each lasts until the matching `leave`. See SourcePoint.
  void enter(SourceRange range);
  /// `firstWatched` is the scope's; if it is null, the scope is no new one.
  void enter(SourceRange range, const ir::Variable* firstWatched);
  void enter(const ir::Function& function);
  void leave();

  /// A local or parameter has come to be in this place, or a global has been given it.
  void describe(const ir::Variable& variable, const Place& place);
  /// A variable that stands for a part of a buffer has no place of its own. Its scalars are shown as they are read.
  void noteValue(const ir::Expr& expr, ScalarList values);
  /// Once all the code has been emitted.
  void finish();

 private:
  struct Point {
    llvm::DILocalScope* scope = nullptr;
    llvm::DILocation* inlinedAt = nullptr;
    llvm::DILocation* location = nullptr;
    const ir::Function* function = nullptr;       ///< Sema's.
    bool isHidden = false;                        ///< In a function that a pass wrote, all code is at the call's line.
    llvm::DILocation* wrapperGoesOnAt = nullptr;  ///< In an entry point: its closing brace, where outputs are stored.
  };
  struct Watch {
    llvm::DILocalVariable* variable = nullptr;
    llvm::DILocation* location = nullptr;
    const debug::Type* type = nullptr;
  };

  void push(const Point& point);
  llvm::DILocation* locationIn(const Point& point, const debug::Spot& spot);
  llvm::DISubprogram* newSubprogram(const ir::Function& function);
  void describeGlobal(const ir::Variable& variable, const Place& place);
  void describeResources();
  void addGlobal(llvm::StringRef name, SourceRange range, const debug::Type& type, llvm::GlobalVariable* storage,
                 bool isStatic);
  void locate(const Watch& watch, const Place& place, const ir::Variable& variable);
  void addScalars(const Watch& watch, const debug::Type& type, uint64_t offset, ScalarList& values);
  void addSlots(const Watch& watch, const ir::Type* held, const debug::Type& type, uint64_t offset, ScalarList slots,
                bool inArray);
  void addSlot(const Watch& watch, const debug::Type& scalar, uint64_t offset, llvm::Value* slot);
  void addValue(const Watch& watch, uint64_t offset, uint64_t size, llvm::Value* value);
  void add(llvm::DbgVariableRecord* record);
  /// The type of a part of a variable that has no place, and its offset; nothing if an index is not a literal.
  std::optional<std::pair<const debug::Type*, uint64_t>> partOf(const ir::Expr& expr, const Watch& watch) const;

  CodeBuilder& code_;
  TypeSlots& slots_;
  const bool describesVariables_;
  debug::SourceDescription source_;
  llvm::DIBuilder builder_;
  DebugTypes types_;
  llvm::DICompileUnit* unit_ = nullptr;
  std::vector<Point> points_;
  llvm::DenseMap<const ir::Function*, llvm::DISubprogram*> inlined_;
  llvm::DenseMap<std::pair<llvm::DIScope*, const ir::Variable*>, llvm::DILocalScope*> blocks_;
  llvm::DenseMap<const ir::Variable*, Watch> placeless_;
  llvm::DenseMap<const llvm::Function*, const ir::Function*> outermost_;
  llvm::DenseSet<const ir::Variable*> globals_;
};

}  // namespace hlsl2x::dxil
