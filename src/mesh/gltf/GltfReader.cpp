#include <caffeine/threading/JobSystem.hpp>

#include "core/Failure.hpp"
#include "mesh/Formats.hpp"
#include "mesh/gltf/Glb.hpp"
#include "mesh/gltf/Materials.hpp"
#include "mesh/gltf/Primitive.hpp"
#include "mesh/gltf/Skin.hpp"

namespace Caffeine::Tools::Meshes {
namespace Gltf {
namespace {

constexpr std::array<std::string_view, 8> kSupportedExtensions{"EXT_mesh_gpu_instancing",
                                                               "EXT_meshopt_compression",
                                                               "EXT_texture_webp",
                                                               "KHR_draco_mesh_compression",
                                                               "KHR_materials_emissive_strength",
                                                               "KHR_materials_unlit",
                                                               "KHR_mesh_quantization",
                                                               "KHR_texture_transform"};

Status checkExtension(const std::string& name, bool isRequired, CookContext& context) {
    if (std::count(kSupportedExtensions.begin(), kSupportedExtensions.end(), name) != 0) return {};
    if (name.starts_with("KHR_materials_")) {
        context.warn(name + " is left out; materials are plain metallic-roughness");
    } else if (name == "KHR_lights_punctual") {
        context.warn("lights (KHR_lights_punctual) are left out");
    } else if (isRequired) {
        return failure("needs the extension {}, which is not supported; export without it", name);
    } else {
        context.note(fmt::format("the extension {} is ignored", name));
    }
    return {};
}

Status checkFeatures(const Document& document, CookContext& context) {
    for (const std::string& name : document.extensionsRequired) {
        CF_TRY(checkExtension(name, true, context));
    }
    for (const std::string& name : document.extensionsUsed) {
        CF_TRY(checkExtension(name, false, context));
    }
    if (!document.skins.empty()) context.warn("skins are left out; the mesh is in its bind pose");
    if (!document.animations.empty()) context.warn("animations are left out");
    if (document.scenes.size() > 1) {
        context.note(
            fmt::format("of {} scenes, only the default is cooked", document.scenes.size()));
    }
    return {};
}

/// Fills a model with what the scene uses. Primitives that differ only in material or placement
/// share one geometry.
class ModelBuilder {
public:
    ModelBuilder(const Document& document, Bytes binaryChunk, Model& model, CookContext& context)
        : m_document(document), m_model(model), m_context(context),
          m_data(document, binaryChunk, model, context) {}

    Status add(MeshNode node, const FlatScene& scene) {
        const auto [known, isNew] = m_partsOfMesh.try_emplace(node.mesh);
        if (isNew) CF_TRY(addMesh(node.mesh, known->second));
        if (node.skin < m_document.skins.size()) {
            const auto [pose, isNewSkin] = m_bindPoses.try_emplace(node.skin);
            if (isNewSkin) pose->second = bindPoseOf(m_document.skins[node.skin], scene, m_data);
            node.transform = pose->second.value_or(node.transform);
        }
        CF_TRY(m_data.claim(node.instanceCount * known->second.size() * sizeof(Part)));
        const auto transforms = instancesOf(node, m_data);
        CF_TRY(transforms);
        for (const Transform& transform : *transforms) {
            for (const Part& part : known->second) {
                m_model.parts.push_back({part.geometry, part.material, transform});
            }
        }
        return {};
    }

    Status unpackGeometries() {
        m_model.geometries.resize(m_pending.size());
        Threading::parallelFor(m_context.jobs, m_pending.size(), 1, [&](usize number, usize) {
            Pending& pending = m_pending[number];
            CookContext own;
            auto geometry = pending.primitive.unpack(own);
            pending.diagnostics = std::move(own.diagnostics);
            if (!geometry) {
                pending.status = geometry.error().about(fmt::format("mesh {}", pending.mesh));
                return;
            }
            geometry->tangentMapping = pending.tangentMapping;
            m_model.geometries[number] = std::move(*geometry);
        });
        for (const Pending& pending : m_pending) {
            CF_TRY(pending.status);
            m_context.diagnostics.insert(m_context.diagnostics.end(), pending.diagnostics.begin(),
                                         pending.diagnostics.end());
        }
        return {};
    }

private:
    struct UsedMaterial {
        u32 number;
        u32 secondUvSet;
    };
    struct Pending {
        LocatedPrimitive primitive;
        u32 mesh;
        Assets::TextureBinding tangentMapping;
        Status status;
        std::vector<Diagnostic> diagnostics;
    };
    /// All that shapes a geometry: attributes, then indices, mode, Draco view and UV sets, then the
    /// part of the tangents' UV transform that turns them.
    using GeometryKey = std::tuple<Attributes, Attributes, std::array<u32, 5>, std::array<f32, 3>>;

    Status addMesh(u32 mesh, std::vector<Part>& parts) {
        for (const Primitive& primitive : m_document.meshes[mesh].primitives) {
            if (primitive.mode > kTriangleFan) {
                return failure("mesh {}: unknown primitive mode {}", mesh, primitive.mode);
            }
            if (primitive.mode < kTriangles) {
                m_context.warn("points and lines are left out");
            } else if (!primitive.attributes.contains("POSITION")) {
                m_context.warn("primitives without positions are left out");
            } else {
                const auto material = useMaterial(primitive.material);
                CF_TRY(material);
                const auto geometry = useGeometry(mesh, primitive, *material);
                CF_TRY(geometry);
                parts.push_back({*geometry, material->number, {}});
                reportLeftOut(primitive, material->secondUvSet);
            }
        }
        return {};
    }

    void reportLeftOut(const Primitive& primitive, u32 secondUvSet) {
        if (!primitive.targets.empty()) m_context.warn("morph targets are left out");
        const std::string second = fmt::format("TEXCOORD_{}", secondUvSet);
        for (const auto& [name, accessor] : primitive.attributes) {
            const bool isExtraUv =
                name.starts_with("TEXCOORD_") && name != "TEXCOORD_0" && name != second;
            if (isExtraUv || (name.starts_with("COLOR_") && name != "COLOR_0") ||
                name.starts_with('_')) {
                m_context.note(fmt::format("the attribute {} is left out", name));
            }
        }
    }

    Result<UsedMaterial> useMaterial(u32 index) {
        if (const auto found = m_materials.find(index); found != m_materials.end()) {
            return found->second;
        }
        if (index != kNone) CF_TRY(checkIndex(index, m_document.materials.size(), "material"));
        auto imported =
            importMaterial(m_document, index == kNone ? Material{} : m_document.materials[index],
                           m_data, m_context);
        if (!imported) return imported.error().about(fmt::format("material {}", index));
        m_model.materials.push_back(std::move(imported->material));
        return m_materials[index] = {static_cast<u32>(m_model.materials.size() - 1),
                                     imported->secondUvSet};
    }

    Result<u32> useGeometry(u32 mesh, const Primitive& primitive, UsedMaterial material) {
        const Assets::TextureBinding mapping = m_model.materials[material.number].tangentMapping();
        const DracoMesh draco = primitive.draco.value_or(DracoMesh{});
        const auto [known, isNew] = m_geometries.try_emplace(
            GeometryKey{
                primitive.attributes,
                draco.attributes,
                {primitive.indices, primitive.mode, draco.bufferView, material.secondUvSet,
                 mapping.uvSet},
                {mapping.transform.scale.x, mapping.transform.scale.y, mapping.transform.rotation}},
            static_cast<u32>(m_pending.size()));
        if (isNew) {
            const auto located =
                LocatedPrimitive::locate(m_document, primitive, material.secondUvSet, m_data);
            CF_TRY(located);
            m_pending.push_back({*located, mesh, mapping, {}, {}});
        }
        return known->second;
    }

    const Document& m_document;
    Model& m_model;
    CookContext& m_context;
    Data m_data;
    std::map<u32, std::vector<Part>> m_partsOfMesh;
    std::map<u32, std::optional<Transform>> m_bindPoses;
    std::map<u32, UsedMaterial> m_materials;
    std::map<GeometryKey, u32> m_geometries;
    std::vector<Pending> m_pending;
};

} // namespace
} // namespace Gltf

Result<Model> readGltf(CookContext& context) {
    const auto chunks = Gltf::splitGlb(context.source);
    CF_TRY(chunks);
    const auto document = Gltf::parseDocument(chunks->json);
    CF_TRY(document);
    CF_TRY(Gltf::checkFeatures(*document, context));
    const auto scene = Gltf::flattenScene(*document);
    CF_TRY(scene);

    Model model;
    Gltf::ModelBuilder builder(*document, chunks->binary, model, context);
    for (const Gltf::MeshNode& node : scene->nodes) {
        CF_TRY(builder.add(node, *scene));
    }
    CF_TRY(builder.unpackGeometries());
    return model;
}

ModelSize guessGltfSize(Bytes file) {
    // More JSON than this is base64, which is slow to parse and says as much by its size.
    constexpr usize kMostJsonToParse = usize{1} << 20;
    const ModelSize bySize{file.size() / 32, 1};
    const auto chunks = Gltf::splitGlb(file);
    if (!chunks || chunks->json.size() > kMostJsonToParse) return bySize;
    const auto document = Gltf::parseDocument(chunks->json);
    if (!document) return bySize;
    const auto scene = Gltf::flattenScene(*document);
    return {scene ? scene->triangles : 0, document->images.size()};
}

} // namespace Caffeine::Tools::Meshes
