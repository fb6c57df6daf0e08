#pragma once

#include <caffeine/mesh/MeshEncoder.hpp>

#include "mesh/Model.hpp"

namespace Caffeine::Tools::Meshes {

/// Makes each geometry ready to draw, once however often it is placed: no triangle has two corners
/// in one place, no vertex is unused or repeated, and each has a unit normal and tangent.
void prepareGeometries(Model& model, const MeshEncodeOptions& options, Threading::JobSystem* jobs);

} // namespace Caffeine::Tools::Meshes
