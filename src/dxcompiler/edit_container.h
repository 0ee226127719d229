#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "dxcompiler/read/container.h"

namespace hlsl2x::dxcompiler {

/// Whether the container's digest is that of its bytes, as it is after a validator has accepted them.
bool isSigned(const Container& container);

/// Adds and removes the parts that do not describe the code. Each method throws a Failure.
class ContainerEditor {
 public:
  /// Without a container to start from, the result is not signed.
  ContainerEditor() = default;
  explicit ContainerEditor(llvm::StringRef container);

  bool has(llvm::StringRef name) const;
  void add(llvm::StringRef name, llvm::StringRef bytes);
  void remove(llvm::StringRef name);

  /// Signed only if the original was.
  std::string write() const;

 private:
  struct Part {
    std::string name, bytes;
  };

  std::vector<Part> parts_;
  bool wasSigned_ = false;
};

}  // namespace hlsl2x::dxcompiler
