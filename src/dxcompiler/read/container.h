// The wrappings of a module: a PDB holds a container, which holds parts, some of which hold bitcode.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "dxcompiler/read/bytes.h"
#include "hlsl2x/options.h"

namespace hlsl2x::dxcompiler {

inline constexpr llvm::StringRef kCodePart = "DXIL";
inline constexpr llvm::StringRef kDebugPart = "ILDB";
inline constexpr llvm::StringRef kDebugNamePart = "ILDN";
inline constexpr llvm::StringRef kReflectionPart = "STAT";
inline constexpr llvm::StringRef kRuntimeDataPart = "RDAT";
inline constexpr llvm::StringRef kRootSignaturePart = "RTS0";
inline constexpr llvm::StringRef kPrivatePart = "PRIV";

/// The four characters that a client passes as a number.
std::string partName(uint32_t kind);

struct PartView {
  llvm::StringRef name, bytes;
};

/// The part whose header starts at `offset`.
PartView readPart(llvm::StringRef bytes, uint64_t offset);

bool isContainer(llvm::StringRef bytes);

/// It refers to the bytes that it was made from.
struct Container {
  explicit Container(llvm::StringRef blob);

  /// Null if there is none.
  const PartView* find(llvm::StringRef name) const;
  /// Throws if there is none.
  llvm::StringRef part(llvm::StringRef name) const;

  llvm::StringRef bytes;  ///< Without any that follow it in the blob.
  std::vector<PartView> parts;
};

struct ProgramPart {
  uint32_t kind;
  uint32_t model;  ///< The major version above the minor one, in four bits each.
  llvm::StringRef bitcode;

  Stage stage() const;
  /// As reflection gives it, for a function of this kind.
  uint32_t version(uint32_t functionKind) const { return functionKind << 16 | model; }
};

ProgramPart readProgramPart(llvm::StringRef bytes);

struct PdbContents {
  std::string hash, container;
};

bool isPdb(llvm::StringRef bytes);
PdbContents readPdb(llvm::StringRef bytes);

}  // namespace hlsl2x::dxcompiler
