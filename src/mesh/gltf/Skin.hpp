#pragma once

#include "mesh/gltf/Scene.hpp"

namespace Caffeine::Tools::Meshes::Gltf {

/// Where a skin puts its meshes: glTF places them by their joints, not by their nodes. Nothing if
/// the joints are not in the bind pose, or cannot be read.
std::optional<Transform> bindPoseOf(const Skin& skin, const FlatScene& scene, Data& data);

} // namespace Caffeine::Tools::Meshes::Gltf
