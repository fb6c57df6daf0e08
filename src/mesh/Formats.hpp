#pragma once

#include "mesh/Model.hpp"

namespace Caffeine::Tools::Meshes {

/// Reads the context's source as OBJ. Its normals are made here, by generateNormals with
/// `smoothAngle`, since smoothing groups reach across materials.
Result<Model> readObj(CookContext& context, f32 smoothAngle);

/// Reads the default scene of the context's source, which is glTF or GLB.
Result<Model> readGltf(CookContext& context);

struct ModelSize {
    u64 triangles = 0;
    u64 images = 0;
};

/// From a quick look at a glTF or GLB file, which need not be valid.
ModelSize guessGltfSize(Bytes file);

/// A GLB file of the mesh at full detail, with float vertices and PNG textures.
Result<Buffer> exportGlb(const Assets::Mesh3D& mesh);

} // namespace Caffeine::Tools::Meshes
