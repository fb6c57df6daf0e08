#pragma once

#include "mesh/gltf/Data.hpp"

namespace Caffeine::Tools::Meshes::Gltf {

/// A mesh where a node puts it.
struct MeshNode {
    u32 mesh;
    Transform transform;
    /// The node's EXT_mesh_gpu_instancing attributes; null without any.
    const Attributes* instances;
};

struct FlatScene {
    std::vector<MeshNode> nodes;
    /// As the accessors claim, counting every instance.
    u64 triangles = 0;
};

/// The default scene; without one the first scene, every root node, or else every mesh. It reads
/// no binary data, and fails for a scene past the limits on parts and triangles.
Result<FlatScene> flattenScene(const Document& document);

/// Where each of a node's instances is.
Result<std::vector<Transform>> instancesOf(const MeshNode& node, Data& data);

} // namespace Caffeine::Tools::Meshes::Gltf
