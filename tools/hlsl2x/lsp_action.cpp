#include "actions.h"
#include "hlsl2x/settings.h"
#include "lsp/standard_streams.h"

namespace hlsl2x::tool {

ExitStatus serveEditor() {
#ifdef HLSL2X_HAS_EDITOR
  return lsp::serveOnStandardStreams() ? Succeeded : ShaderFailed;
#else
  throw UsageError("this build of hlsl2x leaves out the language server; configure it with -DHLSL2X_EDITOR=ON");
#endif
}

}  // namespace hlsl2x::tool
