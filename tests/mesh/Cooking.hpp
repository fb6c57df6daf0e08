#pragma once

#include <caffeine/mesh/MeshEncoder.hpp>

#include "support/Expect.hpp"

#include <map>
#include <set>

namespace Caffeine::Testing {

/// Contents by path from the model's folder.
using ModelFiles = std::map<std::string, std::string>;

/// A model cooked from memory, and loaded as a game would load it.
struct CookedMesh {
    std::string error;
    std::string diagnostics; ///< One a line.
    std::set<std::string> dependencies;
    Buffer file;
    Buffer expanded;
    IO::CafView caf;
    Assets::Mesh3D mesh;

    const Assets::Mesh3D* operator->() const { return &mesh; }
    Assets::Vertex3D corner(u32 number) const { return mesh.vertex(mesh.index(number)); }
    /// Twice the area, along the side from which the triangle is counter-clockwise.
    Vec3 areaVector(u32 triangle) const;
    /// Of the texture in a slot of the first material.
    std::array<u8, 4> firstTexel(Assets::MaterialSlot slot) const;
    bool sameBytesAs(const CookedMesh& other) const { return asText(file) == asText(other.file); }
};

/// Leaves `error` empty if it succeeds.
CookedMesh tryCookMesh(const std::string& name, std::string_view source,
                       const ModelFiles& files = {}, const Tools::MeshEncodeOptions& options = {},
                       Threading::JobSystem* jobs = nullptr);
/// Throws the error, which fails the test.
CookedMesh cookMesh(const std::string& name, std::string_view source, const ModelFiles& files = {},
                    const Tools::MeshEncodeOptions& options = {},
                    Threading::JobSystem* jobs = nullptr);

/// Options that keep the source's order of triangles.
inline const Tools::MeshEncodeOptions kSourceOrder{.optimizeVertexCache = false};

/// A 4x4 PNG of one colour.
std::string solidPng(std::array<u8, 4> color);

/// A rolling height field of `side` squares each way from 0 to 1 in X and Z, with UVs and smooth
/// shading. With `bands`, each of that many strips along Z has its own material.
std::string terrainObj(u32 side, u32 bands = 1);

::testing::AssertionResult isNear(Vec3 actual, Vec3 expected, f32 tolerance = 1e-5f);

inline Vec3 directionOf(Vec4 tangent) {
    return {tangent.x, tangent.y, tangent.z};
}

} // namespace Caffeine::Testing
