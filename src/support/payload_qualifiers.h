#pragma once

namespace hlsl2x {

/// DXC's two flags for payload qualifiers are switches of this warning, which fails by default.
inline constexpr const char* kPayloadQualifiers = "payload-qualifiers";

}  // namespace hlsl2x
