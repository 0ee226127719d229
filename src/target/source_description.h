// What a debugger is told of the source, whatever the format: its files, places, scopes and types.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include "lower/context.h"

namespace hlsl2x {
class SourceFile;
}

namespace hlsl2x::debug {

inline constexpr llvm::StringLiteral kProducer = "hlsl2x";

struct File {
  std::string name;
  std::string text;                  ///< Valid UTF-8 with no NUL. Empty if the options leave it out.
  const SourceFile* read = nullptr;  ///< Null if it is only a name that `#line` gives.
};

/// Code from a macro is at the macro's use.
struct Spot {
  const File* file = nullptr;
  uint32_t line = 0;  ///< From 1; 0 is nowhere.
  uint32_t column = 0;

  explicit operator bool() const { return line != 0; }
  bool operator==(const Spot&) const = default;
};

/// A type in the shape that the lowered code gives it, with the source's names.
/// Sizes and offsets count bits, with each scalar aligned to its size and a bool taking 32.
struct Type {
  enum class Kind : uint8_t { Scalar, Vector, Matrix, Array, Struct, Opaque };
  struct Member {
    std::string name;
    const Type* type = nullptr;
    uint64_t offset = 0;
    Spot spot;
  };

  Kind kind = Kind::Opaque;
  std::string name;
  ir::ScalarKind scalar = ir::ScalarKind::UInt;
  const Type* element = nullptr;  ///< A vector's scalar, a matrix's row or an array's element.
  uint32_t count = 0;             ///< Of those.
  std::vector<Member> members;    ///< One for each field.
  uint64_t size = 0;
  uint32_t alignment = 32;
  Spot spot;  ///< Of a struct.
};

class SourceDescription {
 public:
  explicit SourceDescription(const lower::Context& context);

  /// The main file is the first.
  const std::deque<File>& files() const { return files_; }
  /// Nowhere is line 0 of the main file.
  Spot spotOf(SourceLocation location);

  /// `held` gives the shape. It is the type after the passes, and `declared` is sema's; or else `declared` is null.
  const Type& typeOf(const ir::Type* held, const ir::Type* declared);
  const Type& typeOf(const ir::Variable& variable);

 private:
  Type describeStruct(const ir::Struct& held, const ir::Struct* declared);

  const SourceManager& sources_;
  std::deque<File> files_;
  llvm::StringMap<const File*> filesByName_, namesAlone_;
  std::deque<Type> types_;
  llvm::DenseMap<std::pair<const ir::Type*, const ir::Type*>, const Type*> knownTypes_;
};

/// Whether a local or parameter is one of the source's, and has a value to show. A resource's has none.
bool isWatched(const ir::Variable& variable);
/// The position, from 1, of a watched variable among the parameters of sema's `function`; 0 if it is none of them.
unsigned argumentNumber(const ir::Variable& variable, const ir::Function& function);
/// A block is a scope only if it declares a watched variable. This gives sema's first, which is the same in every
/// copy of the function, or null.
const ir::Variable* firstWatched(llvm::ArrayRef<ir::Stmt*> block);
/// The same for the cases of a switch, which are one scope.
const ir::Variable* firstWatched(llvm::ArrayRef<ir::SwitchCase> cases);
/// Whether the function's lines are the source's, though a pass wrote it.
bool isPrologue(const ir::Function& function, const ir::Module& module);

/// DXC's flags for this compile, with each flag and its value as words of their own.
std::vector<std::string> compileArguments(const lower::Context& context, unsigned shaderModel);

}  // namespace hlsl2x::debug
