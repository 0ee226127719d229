#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::ir {

struct Expr;
struct Type;

// Types and expressions here belong to the module that sema built, and are constants: read them with ir::evaluate.

/// vk::ext_decorate, vk::ext_decorate_id or vk::ext_decorate_string.
struct SpirvDecoration {
  uint32_t decoration = 0;
  std::vector<uint32_t> literals;
  std::vector<const Expr*> ids;
  std::vector<llvm::StringRef> strings;
};

/// The vk::ext_* attributes of one declaration.
struct InlineSpirv {
  std::vector<uint32_t> capabilities;
  std::vector<llvm::StringRef> extensions;
  std::vector<SpirvDecoration> decorations;
  std::vector<std::vector<uint32_t>> executionModes;  ///< The mode, then its literals.
  std::optional<uint32_t> opcode;                     ///< The function is this instruction, and has no body.
  llvm::StringRef instructionSet;
  std::optional<uint32_t> storageClass;
  std::optional<uint32_t> builtinInput, builtinOutput;
  bool literal = false;    ///< The parameter is written into the instruction.
  bool reference = false;  ///< The parameter is passed as a pointer.
};

/// The arguments of vk::SpirvType. Sema makes one for each distinct list.
struct SpirvTypeDefinition {
  struct Operand {
    const Type* type = nullptr;     ///< Alone, the operand is this type.
    std::optional<uint64_t> value;  ///< A constant of that type.
    bool literal = false;
  };
  uint32_t opcode = 0;
  uint32_t size = 0, alignment = 0;  ///< Zero if opaque.
  std::vector<Operand> operands;
};

}  // namespace hlsl2x::ir
