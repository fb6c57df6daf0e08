#include <caffeine/texture/Image.hpp>

#include "mesh/Formats.hpp"
#include "mesh/gltf/Glb.hpp"
#include "mesh/gltf/Materials.hpp"

namespace Caffeine::Tools::Meshes {
namespace Gltf {
namespace {

/// BC5 stores only X and Y of a normal, and glTF wants all three.
void restoreNormalZ(Image& image) {
    for (usize at = 0; at < image.pixels.size(); at += 4) {
        const f32 x = static_cast<f32>(image.pixels[at]) / 127.5f - 1.0f;
        const f32 y = static_cast<f32>(image.pixels[at + 1]) / 127.5f - 1.0f;
        const f32 z = std::sqrt(std::max(1.0f - x * x - y * y, 0.0f));
        image.pixels[at + 2] = static_cast<u8>(std::lround((z + 1.0f) * 127.5f));
    }
}

class GlbBuilder {
public:
    explicit GlbBuilder(const Assets::Mesh3D& mesh) : m_mesh(mesh) {
        m_document.version = "2.0";
        m_document.generator = "Caffeine";
        m_document.scene = 0;
        m_document.scenes.push_back({{0}});
        m_document.nodes.push_back({.mesh = 0});
        m_document.meshes.emplace_back();
    }

    Result<Buffer> build() {
        addVertices();
        for (const Assets::SubMesh& subMesh : m_mesh.subMeshes) {
            if (subMesh.indexCount != 0) addPrimitive(subMesh);
        }
        std::vector<bool> isNormalMap(m_mesh.textureCount());
        for (const Assets::Material& material : m_mesh.materials) {
            exportMaterial(material, m_mesh.nameOf(material), m_document);
            const Assets::TextureBinding& normal = material.binding(MaterialSlot::Normal);
            if (normal.isBound()) isNormalMap[normal.texture] = true;
        }
        for (u32 number = 0; const auto texture = m_mesh.texture(number); ++number) {
            CF_TRY(addImage(*texture, isNormalMap[number]));
        }
        m_document.buffers.push_back({{}, m_binary.size()});
        return joinGlb({writeDocument(m_document), m_binary});
    }

private:
    template <typename T>
    u32 addView(std::span<const T> values, u32 stride) {
        m_binary.resize(alignUp(m_binary.size(), 4));
        m_document.bufferViews.push_back({{0, m_binary.size(), values.size_bytes(), stride}, {}});
        const auto* bytes = reinterpret_cast<const u8*>(values.data());
        m_binary.insert(m_binary.end(), bytes, bytes + values.size_bytes());
        return static_cast<u32>(m_document.bufferViews.size() - 1);
    }

    u32 addAccessor(Accessor accessor) {
        m_document.accessors.push_back(std::move(accessor));
        return static_cast<u32>(m_document.accessors.size() - 1);
    }

    void addVertices() {
        std::vector<Vertex3D> vertices(m_mesh.vertexCount);
        for (u32 i = 0; i < m_mesh.vertexCount; ++i) {
            vertices[i] = m_mesh.vertex(i);
        }
        m_vertexView = addView<Vertex3D>(vertices, sizeof(Vertex3D));
        if (!m_mesh.colors.empty()) m_colorView = addView(m_mesh.colors, sizeof(VertexColor));
        if (!m_mesh.secondUvs.empty()) m_secondUvView = addView(m_mesh.secondUvs, sizeof(Vec2));
    }

    /// Each primitive gets only its own run of vertices, as importers copy all that it could reach.
    void addPrimitive(const Assets::SubMesh& subMesh) {
        std::vector<u32> indices(subMesh.indexCount);
        Assets::Bounds3D bounds = kEmptyBounds;
        for (u32 i = 0; i < subMesh.indexCount; ++i) {
            indices[i] = m_mesh.index(subMesh.firstIndex + i);
            const Vec3 position = m_mesh.vertex(indices[i]).position;
            enclose(bounds, position, position);
        }
        const u32 first = *std::min_element(indices.begin(), indices.end());
        const u32 count = *std::max_element(indices.begin(), indices.end()) - first + 1;
        for (u32& index : indices) {
            index -= first;
        }

        Primitive primitive;
        const auto add = [&](const char* name, u32 view, usize offset, const char* type) {
            const u64 stride = m_document.bufferViews[view].range.byteStride;
            const bool isColor = view == m_colorView;
            primitive.attributes[name] = addAccessor({{view, first * stride + offset},
                                                      isColor ? kUnsignedShort : kFloat,
                                                      count,
                                                      type,
                                                      isColor});
        };
        add("POSITION", m_vertexView, offsetof(Vertex3D, position), "VEC3");
        m_document.accessors.back().min = {bounds.min.x, bounds.min.y, bounds.min.z};
        m_document.accessors.back().max = {bounds.max.x, bounds.max.y, bounds.max.z};
        add("NORMAL", m_vertexView, offsetof(Vertex3D, normal), "VEC3");
        if (m_mesh.hasTangents()) add("TANGENT", m_vertexView, offsetof(Vertex3D, tangent), "VEC4");
        if (m_mesh.hasUvs() || m_secondUvView != kNone || m_mesh.textureCount() != 0) {
            add("TEXCOORD_0", m_vertexView, offsetof(Vertex3D, uv), "VEC2");
        }
        if (m_secondUvView != kNone) add("TEXCOORD_1", m_secondUvView, 0, "VEC2");
        if (m_colorView != kNone) add("COLOR_0", m_colorView, 0, "VEC4");
        primitive.indices = addAccessor(
            {{addView<u32>(indices, 0), 0}, kUnsignedInt, subMesh.indexCount, "SCALAR"});
        primitive.material = subMesh.material;
        m_document.meshes[0].primitives.push_back(std::move(primitive));
    }

    Status addImage(const Assets::Texture& texture, bool isNormalMap) {
        auto image = decodeMip(texture);
        CF_TRY(image);
        if (isNormalMap && texture.textureFormat() == Assets::TextureFormat::BC5) {
            restoreNormalZ(*image);
        }
        const auto png = encodePng(*image);
        CF_TRY(png);
        m_document.images.push_back({{}, addView(Bytes(*png), 0), "image/png"});
        return {};
    }

    const Assets::Mesh3D& m_mesh;
    Document m_document;
    std::vector<u8> m_binary;
    u32 m_vertexView = kNone;
    u32 m_colorView = kNone;
    u32 m_secondUvView = kNone;
};

} // namespace
} // namespace Gltf

Result<Buffer> exportGlb(const Assets::Mesh3D& mesh) {
    return Gltf::GlbBuilder(mesh).build();
}

} // namespace Caffeine::Tools::Meshes
