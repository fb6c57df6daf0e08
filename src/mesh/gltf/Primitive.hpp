#pragma once

#include "mesh/gltf/Data.hpp"

namespace Caffeine::Tools::Meshes::Gltf {

enum Semantic : u8 { kPosition, kNormal, kTangent, kUv, kSecondUv, kColor, kSemanticCount };
using Streams = std::array<std::optional<Elements>, kSemanticCount>;

/// From the accessors' counts, without reading any data. 0 for points and lines.
u64 claimedTriangles(const Document& document, const Primitive& primitive);

/// A primitive whose data has been found and counted, but not yet unpacked.
class LocatedPrimitive {
public:
    /// Of the sets after TEXCOORD_0, `secondUvSet` is the one to keep.
    static Result<LocatedPrimitive> locate(const Document& document, const Primitive& primitive,
                                           u32 secondUvSet, Data& data);

    /// Any thread may call it, while the data lasts. Repairs are reported to `context`.
    Result<Geometry> unpack(CookContext& context) const;

private:
    struct DracoStream {
        u32 id;
        bool normalized;
    };

    Status claimMemory(Data& data) const;

    u32 m_mode = kTriangles;
    std::optional<Elements> m_indices;
    Streams m_streams;
    std::optional<Bytes> m_draco;
    std::array<std::optional<DracoStream>, kSemanticCount> m_dracoStreams;
};

} // namespace Caffeine::Tools::Meshes::Gltf
