#include "mesh/MeshWriter.hpp"

#include <caffeine/debug/Profiler.hpp>

#include "core/Failure.hpp"

namespace Caffeine::Tools::Meshes {
namespace {

using Assets::MeshSection;

/// Cigolle et al., "A survey of efficient representations for independent unit vectors", 2014.
std::array<i16, 2> toOctahedral(Vec3 unit) {
    const Vec3 v = unit / (std::abs(unit.x) + std::abs(unit.y) + std::abs(unit.z));
    const auto pack = [&](f32 own, f32 other) {
        const f32 folded = v.z < 0.0f ? std::copysign(1.0f - std::abs(other), own) : own;
        return static_cast<i16>(std::nearbyint(folded * 32767.0f));
    };
    return {pack(v.x, v.y), pack(v.y, v.x)};
}

u16 toUnormAcross(f32 value, f32 least, f32 most) {
    return most > least ? toUnorm16((f64{value} - least) / (f64{most} - least)) : 0;
}

Assets::QuantizedVertex quantized(const Vertex3D& vertex, const Assembly& assembly) {
    const auto& [least, most] = assembly.bounds;
    return {{toUnormAcross(vertex.position.x, least.x, most.x),
             toUnormAcross(vertex.position.y, least.y, most.y),
             toUnormAcross(vertex.position.z, least.z, most.z)},
            toUnorm16(vertex.tangent.w),
            toOctahedral(vertex.normal),
            toOctahedral(xyzOf(vertex.tangent)),
            {toUnormAcross(vertex.uv.x, assembly.uvMin.x, assembly.uvMax.x),
             toUnormAcross(vertex.uv.y, assembly.uvMin.y, assembly.uvMax.y)}};
}

/// Places sections one after another, and fills them once the size of all is known.
class PayloadPlan {
public:
    using Filler = std::function<void(u8* into)>;

    MeshSection add(u64 size, Filler fill) {
        if (size == 0) return {};
        const u64 offset = alignUp(m_size, Assets::kCafAlignment);
        m_sections.push_back({m_size, offset, std::move(fill)});
        m_size = offset + size;
        return {static_cast<u32>(offset), static_cast<u32>(size)};
    }

    /// `values` are read by write(), and must not move until then.
    template <typename Values>
    MeshSection add(const Values& values) {
        const Bytes bytes(reinterpret_cast<const u8*>(values.data()),
                          values.size() * sizeof(values[0]));
        return add(bytes.size(),
                   [bytes](u8* into) { std::copy(bytes.begin(), bytes.end(), into); });
    }

    Result<Buffer> write() const {
        if (m_size > UINT32_MAX) {
            return failure("the mesh would take {} MiB; the limit is 4 GiB", m_size >> 20);
        }
        Buffer payload(m_size);
        for (const auto& [paddingStart, offset, fill] : m_sections) {
            std::fill(payload.data() + paddingStart, payload.data() + offset, u8{0});
            fill(payload.data() + offset);
        }
        return payload;
    }

private:
    struct Section {
        u64 paddingStart;
        u64 offset;
        Filler fill;
    };
    std::vector<Section> m_sections;
    u64 m_size = 0;
};

MeshSection addVertices(PayloadPlan& plan, const Assembly& assembly, Assets::VertexFormat format,
                        Threading::JobSystem* jobs) {
    const bool quantizes = format == Assets::VertexFormat::Quantized;
    const usize stride = quantizes ? sizeof(Assets::QuantizedVertex) : sizeof(Vertex3D);
    return plan.add(assembly.vertexCount * stride, [=, &assembly](u8* into) {
        assembly.makeVertices(jobs, [&](usize number, std::span<const Vertex3D> vertices) {
            if (!quantizes) {
                std::memcpy(into + number * stride, vertices.data(), vertices.size_bytes());
                return;
            }
            for (const Vertex3D& vertex : vertices) {
                const Assets::QuantizedVertex packed = quantized(vertex, assembly);
                std::memcpy(into + number++ * stride, &packed, sizeof packed);
            }
        });
    });
}

MeshSection addIndices(PayloadPlan& plan, const std::vector<u32>& indices, u32 indexSize) {
    if (indexSize == sizeof(u32)) return plan.add(indices);
    return plan.add(indices.size() * sizeof(u16), [&indices](u8* into) {
        for (usize i = 0; i < indices.size(); ++i) {
            const auto index = static_cast<u16>(indices[i]);
            std::memcpy(into + i * sizeof index, &index, sizeof index);
        }
    });
}

Assets::EmbeddedTexture addTexture(PayloadPlan& plan, IO::CafContents& texture) {
    return {loadUnaligned<Assets::TextureMetadata>(texture.metadata.data()), texture.flags,
            plan.add(texture.payload.size(), [&texture](u8* into) {
                const Buffer pixels = std::move(texture.payload);
                std::memcpy(into, pixels.data(), pixels.size());
            })};
}

} // namespace

Result<IO::CafContents> writeMesh(const Assembly& assembly,
                                  std::span<const SourceMaterial> materials,
                                  std::vector<IO::CafContents> textures,
                                  Assets::VertexFormat format, Threading::JobSystem* jobs) {
    const Debug::ProfileScope scope("mesh.write");
    std::string names;
    std::vector<Assets::Material> stored;
    for (const SourceMaterial& material : materials) {
        stored.push_back(material.values);
        stored.back().name = {static_cast<u32>(names.size()),
                              static_cast<u32>(material.name.size())};
        names += material.name;
    }

    Assets::MeshMetadata metadata{};
    metadata.vertexFormat = static_cast<u32>(format);
    // 0xFFFF is never used, as some graphics APIs always take it to restart a strip.
    metadata.indexSize = assembly.vertexCount <= 0xFFFF ? sizeof(u16) : sizeof(u32);
    metadata.attributes = assembly.attributes;
    metadata.bounds = assembly.bounds;
    metadata.uvMin = assembly.uvMin;
    metadata.uvMax = assembly.uvMax;

    PayloadPlan plan;
    metadata.vertices = addVertices(plan, assembly, format, jobs);
    metadata.colors = plan.add(assembly.colors);
    metadata.secondUvs = plan.add(assembly.secondUvs);
    metadata.indices = addIndices(plan, assembly.indices, metadata.indexSize);
    metadata.lods = plan.add(assembly.lods);
    metadata.subMeshes = plan.add(assembly.subMeshes);
    metadata.materials = plan.add(stored);
    metadata.names = plan.add(names);
    std::vector<Assets::EmbeddedTexture> embedded(textures.size());
    metadata.textures = plan.add(embedded);
    for (usize i = 0; i < textures.size(); ++i) {
        embedded[i] = addTexture(plan, textures[i]);
    }

    auto payload = plan.write();
    CF_TRY(payload);
    IO::CafContents contents;
    contents.type = Assets::AssetType::Mesh;
    contents.setMetadata(metadata);
    contents.payload = std::move(*payload);
    return contents;
}

} // namespace Caffeine::Tools::Meshes
