#include "lower/context.h"

#include "lower/check_forms.h"
#include "support/internal_error.h"

namespace hlsl2x::lower {

void Context::run(const char* name, const Contract& contract, llvm::function_ref<void(Context&)> pass) {
  if (!includes(module.forms, contract.needs))
    internalError(llvm::Twine(name) + " needs " + namesOf(without(contract.needs, module.forms)));
  pass(*this);
  if (diagnostics.hasErrors()) throw CompilationStopped{};
  module.forms = without(module.forms, contract.undoes) | contract.leaves;
  passEnded(name);
}

}  // namespace hlsl2x::lower
