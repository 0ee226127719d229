// HLSL's own functions, methods, attributes and semantics, as an editor shows them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "editor/answers.h"
#include "sema/calls.h"
#include "syntax/parse.h"

namespace hlsl2x::editor {

/// One name of a row of descriptions.def.
struct Description {
  enum class Kind : uint8_t { Function, Method, Attribute, Semantic };

  Kind kind;
  std::string name;
  llvm::StringRef parameters;
  llvm::StringRef text;
  llvm::StringRef scope;  ///< Of a function, as in "vk::".
};

llvm::ArrayRef<Description> descriptions();
/// Null if there is none. Attributes and semantics are found in any letter case.
const Description* findDescription(Description::Kind kind, llvm::StringRef name, llvm::StringRef scope = "");
/// Of a method, or of a function: the one in `scope` if there is one, and otherwise the first of that name.
const Description* describeCall(llvm::StringRef name, bool isMethod, llvm::StringRef scope = "");

/// Of a function or an attribute.
std::vector<Signature> signaturesOf(const Description& described);
Signature makeSignature(std::string start, llvm::ArrayRef<std::string> parameters, llvm::StringRef documentation);

/// The row of intrinsics.def that a function's name alone decides.
std::optional<ir::Intrinsic> regularIntrinsic(llvm::StringRef name);
/// What T may be in its signature, as a sentence; empty if it has none.
std::string describeTypes(ir::Intrinsic intrinsic);
/// The stages and the shader model that allow it, as a sentence.
std::string describeAvailability(ir::Intrinsic intrinsic);

// In method_trials.cpp.

/// Learns which methods an object has, and what they take, by having sema check calls of them.
class MethodTrials {
 public:
  explicit MethodTrials(const Options& options);

  /// Empty if the object has no such method.
  std::vector<Signature> signaturesOf(const ir::Type* object, const Description& method, size_t most = SIZE_MAX);

 private:
  struct Outcome {
    const ir::Type* result;
    llvm::StringRef error;  ///< The name of the first, if any.
  };
  Outcome attempt(const ir::Type* object, llvm::StringRef name, llvm::MutableArrayRef<sema::WantedArgument> arguments);

  syntax::Unit unit_;
  Diagnostics diagnostics_;
  ir::Module module_;
  sema::Context cx_;
};

}  // namespace hlsl2x::editor
