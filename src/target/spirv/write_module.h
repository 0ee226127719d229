#pragma once

#include <string>

#include "lower/bounds/check_bounds.h"
#include "lower/buffers/lower_buffer_layout.h"
#include "lower/context.h"
#include "lower/entry/wrap_entry.h"
#include "target/spirv/spirv.h"

namespace hlsl2x::spirv {

/// What depends on who reads the module: a Vulkan driver, or SPIRV-Cross for another API.
struct Consumer {
  lower::WrapOptions wrap;
  lower::BufferDialect buffers;
  lower::BoundsOptions bounds;
  bool hasWholeIntegers = true;                    ///< The oldest GLSL promises integers no range, so none is kept to.
  std::string (*chooseBody)(const ir::Expr& use);  ///< See lower::BodyChooser.
  void (*lastPass)(lower::Context& context) = nullptr;
};

Consumer vulkanConsumer(const Options& options);

/// Runs the passes and the writer.
WrittenModule lowerAndWrite(lower::Context& context, const Consumer& consumer);

}  // namespace hlsl2x::spirv
