#pragma once

#include <map>
#include <random>
#include <string>

#include "hlsl2x/compiler.h"

namespace hlsl2x::test {

/// A few headers, and shaders that include them in any order, as they change at random over a day's work.
///
/// The headers leave open all that a later declaration can change: prototypes, templates, namespaces, overloads, static
/// members and $Globals. Some shaders have warnings or errors.
class ChangingEngine {
 public:
  explicit ChangingEngine(unsigned seed);

  /// Changes a macro, an option, the shader or a header, and gives the request for the shader.
  Request next();

  std::map<std::string, std::string> files;

 private:
  template <typename List>
  auto pick(const List& list) {
    return *(std::begin(list) + random_() % std::size(list));
  }
  void writeShader();
  void editHeader();

  std::mt19937 random_;
  std::string path_, includes_;
  std::map<std::string, std::string> macros_;
  std::string entry_ = "-T ps_6_6 -E PixelMain", flags_, target_ = "--target vulkan-glsl";
};

}  // namespace hlsl2x::test
