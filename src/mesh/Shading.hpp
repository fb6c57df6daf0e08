#pragma once

#include "mesh/Model.hpp"

// Both generators add vertices where one needs several values. `jobs` may be null.
namespace Caffeine::Tools::Meshes {

/// The smoothing group of a triangle that was given none.
inline constexpr u32 kSmoothByAngle = kNone;

/// Fills in the zero normals. Triangles that share an edge are smoothed together if they have the
/// same group other than 0, or have no group and meet at less than `smoothAngle` degrees.
/// `groups` is empty, or has one for each triangle.
void generateNormals(Geometry& geometry, std::span<const u32> groups, f32 smoothAngle,
                     Threading::JobSystem* jobs);

/// Sets every tangent by the MikkTSpace convention. Equal vertices must already be one.
void generateTangents(Geometry& geometry, Threading::JobSystem* jobs);

/// Some unit vector at right angles to the unit vector `normal`.
Vec3 anyPerpendicular(Vec3 normal);

} // namespace Caffeine::Tools::Meshes
