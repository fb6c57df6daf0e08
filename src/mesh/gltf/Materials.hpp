#pragma once

#include "mesh/gltf/Data.hpp"

namespace Caffeine::Tools::Meshes::Gltf {

struct ImportedMaterial {
    SourceMaterial material;
    /// The n of the TEXCOORD_n that its bindings call set 1.
    u32 secondUvSet = 1;
};

/// Adds the material's images to the model behind `data`.
Result<ImportedMaterial> importMaterial(const Document& document, const Material& material,
                                        Data& data, CookContext& context);

/// Adds a material to a document that has a texture's image at the texture's number.
void exportMaterial(const Assets::Material& material, std::string_view name, Document& document);

} // namespace Caffeine::Tools::Meshes::Gltf
