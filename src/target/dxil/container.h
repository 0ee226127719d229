#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "target/dxil/shader.h"

namespace hlsl2x::dxil {

struct Program;

struct Part {
  llvm::StringRef name;
  std::string bytes;

  /// Its name, size and bytes, as in a container.
  std::string withHeader() const;
};

/// What the runtime checks a pipeline against: the features, signatures, resources and attributes.
std::vector<Part> pipelineParts(const Shader& shader, const Resources& resources);
/// The optional features that a device needs.
Part featuresPart(Flags flags);
/// A module, as the code or as reflection.
Part programPart(llvm::StringRef name, const Program& program, llvm::StringRef bitcode);
/// The MD5 of the code alone, by which drivers' caches and debuggers know a shader.
Part hashPart(llvm::StringRef bitcode);

/// The runtime loads only a container that `isSigned`.
std::string writeContainer(llvm::ArrayRef<Part> parts, bool isSigned = true);

/// A row of a signature as its part lists it.
struct SignatureRow {
  llvm::StringRef name;
  llvm::dxbc::ProgramSignatureElement listed;
};
/// In the order of the part.
std::vector<SignatureRow> rowsOf(const Signature& signature, bool isInput);

/// The tables of signatures and bindings that start DXC's listing, in its columns, since tools parse them.
/// A library has no signatures. The definitions of buffers come between the two, if they are asked for.
std::string writeTables(const Program& program, bool withDefinitions);

}  // namespace hlsl2x::dxil
