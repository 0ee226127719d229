#pragma once

#include <cstdint>
#include <vector>

#include <llvm/ADT/ArrayRef.h>

#include "support/digest.h"
#include "syntax/token.h"

namespace hlsl2x::driver {

/// A place in a unit's tokens at which a declaration seems to end.
struct Cut {
  uint32_t tokenCount = 0;
  /// Of the tokens before it, with their locations and spacing, and of whether a comment follows them.
  Digest digest{};
};

struct TokenDigests {
  /// In order, and a hundred tokens apart or more. Units that start alike have the same first cuts.
  /// None if the braces do not match: the message about that depends on how the parser has read every token.
  std::vector<Cut> cuts;
  Digest whole{};
};

/// For the units of one IdentifierTable. The digests do not depend on which table that is.
class TokenDigester {
 public:
  /// The tokens are as the preprocessor left them.
  TokenDigests digest(llvm::ArrayRef<syntax::Token> tokens, const syntax::IdentifierTable& identifiers);

 private:
  Digest digestOfRun(llvm::ArrayRef<syntax::Token> tokens);

  std::vector<uint64_t> names_;  ///< By id, a hash of each identifier's text.
  std::vector<uint64_t> words_;  ///< Two for each token of a run.
};

}  // namespace hlsl2x::driver
