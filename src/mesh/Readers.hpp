#pragma once

#include "mesh/Model.hpp"

namespace Caffeine::Tools::Meshes {

/// Reads the context's source as OBJ. Its normals are made here, by generateNormals with
/// `smoothAngle`, since smoothing groups reach across materials.
Result<Model> readObj(CookContext& context, f32 smoothAngle);

/// Reads the default scene of the context's source, which is glTF or GLB.
Result<Model> readGltf(CookContext& context);

} // namespace Caffeine::Tools::Meshes
