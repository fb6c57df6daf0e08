#pragma once

#include "mesh/Assembly.hpp"

namespace Caffeine::Tools::Meshes {

/// Lays a mesh out as Assets::Mesh3D views it. Each texture is freed as it is copied.
Result<IO::CafContents> writeMesh(const Assembly& assembly,
                                  std::span<const SourceMaterial> materials,
                                  std::vector<IO::CafContents> textures,
                                  Assets::VertexFormat format, Threading::JobSystem* jobs);

} // namespace Caffeine::Tools::Meshes
