#pragma once

#include "mesh/Assembly.hpp"

namespace Caffeine::Tools::Meshes {

/// Adds up to `levels` levels, each with `reduction` of its triangles fewer than the one before.
/// The chain ends early, with a note, once the shape cannot be kept.
void addLods(Assembly& assembly, f32 reduction, u32 levels, bool optimize, CookContext& context);

} // namespace Caffeine::Tools::Meshes
