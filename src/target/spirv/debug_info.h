#pragma once

#include <cstdint>

#include <llvm/ADT/DenseMap.h>

#include "target/source_description.h"
#include "target/spirv/globals.h"

namespace hlsl2x::spirv {

/// Writes what describes the source to a debugger. Lines alone are OpSource and OpLine. With variables they are
/// NonSemantic.Shader.DebugInfo.100, or its forerunner OpenCL.DebugInfo.100, which has literals in place of most
/// constants and leaves lines to OpLine.
///
/// It adds nothing that runs. What goes into a function is appended to `code`, which belongs to the caller.
class DebugInfo {
 public:
  /// Where a function's instructions are, and what its open block has been told of that.
  struct Cursor {
    Id scope = 0;  ///< Zero in a function that a pass wrote, which a debugger steps over.
    Id writtenScope = 0;
    debug::Spot writtenSpot;

    void startBlock() { *this = {scope}; }
  };

  DebugInfo(const lower::Context& context, Assembler& assembler, Types& types);

  /// Returns the function's scope. `wraps` is the entry point that it is the wrapper of, or null.
  Id beginFunction(Section& code, const ir::Function& function, Id id, const ir::EntryPoint* wraps);
  /// The scope of a block whose first variable this is, or `parent` if that is null.
  Id scopeOf(Id parent, const ir::Variable* firstWatched, SourceRange range);
  /// Says where the next instruction comes from.
  void locate(Section& code, Cursor& cursor, SourceRange range);
  /// `id` is the variable's memory, or else its one value.
  void describeLocal(Section& code, Cursor& cursor, const ir::Function& function, const ir::Variable& variable, Id id,
                     bool inMemory);
  /// Once all functions have been written.
  void describeGlobals(const Globals& globals);

 private:
  void writeSource(const debug::File& file);
  Id sourceOf(const debug::File& file);
  Id typeOf(const debug::Type& type);
  Id composite(const debug::Type& type);
  Id signatureOf(const ir::Function& function);

  Id add(Section& section, uint32_t instruction, Words operands, Id id = 0);
  Id declare(uint32_t instruction, Words operands = {}) { return add(assembler_.declarations, instruction, operands); }
  /// A number that only the newer set takes as a constant.
  uint32_t number(uint32_t value) { return isOpenCl_ ? value : types_.u32(value); }
  Id bits(uint64_t count);
  /// The operands that many instructions start with: a name, a type or tag, the source, the line and the column.
  WordList named(llvm::StringRef name, uint32_t type, const debug::Spot& spot);

  const lower::Context& context_;
  const DebugOptions& options_;
  Assembler& assembler_;
  Types& types_;
  debug::SourceDescription source_;
  const bool isOpenCl_;
  Id set_ = 0;  ///< Zero if variables are not described.
  Id unit_ = 0, noExpression_ = 0, commandLine_ = 0;
  llvm::DenseMap<const debug::File*, Id> sources_;
  llvm::DenseMap<const debug::Type*, Id> describedTypes_;
};

}  // namespace hlsl2x::spirv
