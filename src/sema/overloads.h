// Which of the functions of one name a call means.
#pragma once

#include "sema/calls.h"
#include "sema/lookup.h"

namespace hlsl2x::sema {

struct Choice {
  Callable* best = nullptr;
  Callable* rival = nullptr;  ///< Equally good.
  uint64_t cost = 0;
  bool failed = false;  ///< The call's template arguments are wrong, and have been reported.
};

Choice chooseOverload(Context& cx, const Candidates& candidates, const Call& call);
/// Says why a choice has no best function, or two.
void reportNoChoice(Context& cx, const Choice& choice, const Candidates& candidates, const Call& call);

}  // namespace hlsl2x::sema
