// From shader model 6.7, DXC wants a library's payloads marked with [raypayload], and their fields qualified.
#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

/// Notes the attribute on a struct whose fields have just been declared.
void markRayPayload(Context& cx, ir::Struct& definition, const syntax::Decl& decl);
/// For the parameters of the function whose body is being analysed.
void checkIncomingPayload(Context& cx);
/// For the last argument of TraceRay.
void checkTracedPayload(Context& cx, const ir::Expr* payload);

}  // namespace hlsl2x::sema
