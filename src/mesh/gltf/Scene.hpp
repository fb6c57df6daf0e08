#pragma once

#include "mesh/gltf/Data.hpp"

namespace Caffeine::Tools::Meshes::Gltf {

/// A mesh where a node puts it.
struct MeshNode {
    u32 mesh;
    Transform transform;
    /// The node's EXT_mesh_gpu_instancing attributes; null without any.
    const Attributes* instances;
    u32 skin = kNone;
    u32 instanceCount = 1;
};

struct FlatScene {
    std::vector<MeshNode> nodes;
    /// Of each of the document's nodes that is in the scene.
    std::vector<std::optional<Transform>> places;
    /// As the accessors claim, counting every instance.
    u64 triangles = 0;
};

/// The default scene; without one the first scene, every root node, or else every mesh. It reads
/// no binary data, and fails for a scene past the limits on parts and triangles.
Result<FlatScene> flattenScene(const Document& document);

/// Where each of a node's instances is.
Result<std::vector<Transform>> instancesOf(const MeshNode& node, Data& data);

} // namespace Caffeine::Tools::Meshes::Gltf
