#pragma once

#include <caffeine/texture/TextureEncoder.hpp>

#include "mesh/Model.hpp"

namespace Caffeine::Tools::Meshes {

/// Cooks each distinct image once for each usage that it has, and gives the materials' bindings
/// their numbers in the result.
Result<std::vector<IO::CafContents>>
embedTextures(Model& model, const TextureEncodeOptions& options, CookContext& context);

} // namespace Caffeine::Tools::Meshes
