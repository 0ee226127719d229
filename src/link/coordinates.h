#pragma once

#include "hlsl2x/options.h"

namespace hlsl2x::link {

/// What shaders do so that a draw gives Direct3D's picture: the options, with the target's defaults filled in.
struct Coordinates {
  bool flipY = false;
  bool remapDepth = false;      ///< From Direct3D's clip space to OpenGL's.
  bool centrePosition = false;  ///< The API gives a shader that runs for each sample the sample's position.
};

Coordinates coordinatesOf(const Options& options);

/// Whether a stage that can feed points to the rasteriser gives them a size, if the source does not.
bool writesPointSize(const Options& options, Stage stage);

}  // namespace hlsl2x::link
