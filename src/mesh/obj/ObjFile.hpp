#pragma once

#include "mesh/Model.hpp"

namespace Caffeine::Tools::Meshes {

/// Indices from 0, or kNone.
struct ObjCorner {
    u32 position = kNone;
    u32 uv = kNone;
    u32 normal = kNone;

    friend bool operator==(const ObjCorner&, const ObjCorner&) = default;
};

struct ObjFace {
    u32 cornerCount;
    u32 material;
    u32 smoothingGroup;
    u32 line;
};

/// An OBJ file as it is written, except that V counts from the top and normals are unit or zero.
struct ObjFile {
    std::vector<Vec3> positions;
    std::vector<Vec3> colors; ///< May be shorter than positions; negative where there is none.
    std::vector<Vec2> uvs;
    std::vector<Vec3> normals;
    std::vector<ObjCorner> corners;
    std::vector<ObjFace> faces;
    std::vector<std::string> materials; ///< Those that faces use.
    std::vector<std::string> libraries;
};

/// Parses the context's source. Every index in the result is in range; an error gives its line.
Result<ObjFile> parseObj(CookContext& context);

} // namespace Caffeine::Tools::Meshes
