#pragma once

#include <string>
#include <string_view>

namespace hlsl2x::test {

/// Whether Chromium is on PATH.
bool hasBrowser();
/// Runs a script in an empty page of headless Chromium, which draws in software, and gives what it leaves in the body.
std::string runInBrowser(std::string_view script);

}  // namespace hlsl2x::test
