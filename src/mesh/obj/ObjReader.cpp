#include "core/Failure.hpp"
#include "mesh/Formats.hpp"
#include "mesh/Shading.hpp"
#include "mesh/obj/Mtl.hpp"
#include "mesh/obj/ObjFile.hpp"
#include "mesh/obj/Triangulate.hpp"

#include <utility>

namespace Caffeine::Tools::Meshes {
namespace {

/// OBJ colours are sRGB, from 0 to 1 or from 0 to 255.
std::vector<VertexColor> linearColors(const ObjFile& file) {
    if (file.colors.empty()) return {};
    const auto isByte = [](Vec3 color) { return std::max({color.x, color.y, color.z}) >= 2.0f; };
    const f64 white = std::any_of(file.colors.begin(), file.colors.end(), isByte) ? 255.0 : 1.0;
    const auto linear = [&](f64 written) {
        const f64 value = written / white;
        return toUnorm16(value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4));
    };
    std::vector<VertexColor> colors(file.positions.size(), kWhite);
    for (usize i = 0; i < file.colors.size(); ++i) {
        const Vec3 color = file.colors[i];
        if (color.x > -1.0f)
            colors[i] = {linear(color.x), linear(color.y), linear(color.z), 0xFFFF};
    }
    return colors;
}

/// Gives `geometry` its vertices, and returns each corner's. A corner shares the last vertex made
/// at its position if it can, which finds most repeats cheaply; welding finds the rest.
std::vector<u32> addObjVertices(const ObjFile& file, Geometry& geometry) {
    std::vector<u32> vertexOf(file.corners.size());
    std::vector<u32> lastCornerAt(file.positions.size(), kNone);
    u32 count = 0;
    for (u32 i = 0; i < vertexOf.size(); ++i) {
        const u32 last = std::exchange(lastCornerAt[file.corners[i].position], i);
        vertexOf[i] =
            last != kNone && file.corners[last] == file.corners[i] ? vertexOf[last] : count++;
    }
    const std::vector<VertexColor> colors = linearColors(file);
    geometry.vertices.reserve(count);
    for (usize i = 0; i < vertexOf.size(); ++i) {
        if (vertexOf[i] < geometry.vertices.size()) continue;
        const ObjCorner& corner = file.corners[i];
        Vertex3D& vertex = geometry.vertices.emplace_back();
        vertex.position = file.positions[corner.position];
        if (corner.uv != kNone) vertex.uv = file.uvs[corner.uv];
        if (corner.normal != kNone) vertex.normal = file.normals[corner.normal];
        if (!colors.empty()) geometry.colors.push_back(colors[corner.position]);
        geometry.hasUvs = geometry.hasUvs || corner.uv != kNone;
    }
    return vertexOf;
}

/// Every face of the file, with a material and a smoothing group for each triangle.
struct ObjSurface {
    Geometry geometry;
    std::vector<u32> materials;
    std::vector<u32> smoothingGroups;
};

Result<ObjSurface> triangulateFaces(const ObjFile& file) {
    ObjSurface surface;
    Geometry& geometry = surface.geometry;
    const std::vector<u32> vertexOf = addObjVertices(file, geometry);
    const usize triangleCount = file.corners.size() - 2 * file.faces.size();
    geometry.indices.reserve(triangleCount * 3);
    surface.materials.reserve(triangleCount);
    surface.smoothingGroups.reserve(triangleCount);
    std::vector<Vec3> polygon;
    std::vector<u32> triangles;
    const u32* vertices = vertexOf.data();
    for (const ObjFace& face : file.faces) {
        polygon.clear();
        triangles.clear();
        for (u32 i = 0; i < face.cornerCount; ++i) {
            polygon.push_back(geometry.vertices[vertices[i]].position);
        }
        if (const Status done = triangulate(polygon, triangles); !done) {
            return done.error().about(fmt::format("line {}", face.line));
        }
        for (const u32 corner : triangles) {
            geometry.indices.push_back(vertices[corner]);
        }
        while (surface.materials.size() < geometry.triangleCount()) {
            surface.materials.push_back(face.material);
            surface.smoothingGroups.push_back(face.smoothingGroup);
        }
        vertices += face.cornerCount;
    }
    return surface;
}

std::vector<Geometry> splitByMaterial(ObjSurface surface, usize materialCount) {
    std::vector<Geometry> parts(materialCount);
    Geometry& whole = surface.geometry;
    if (materialCount == 1) {
        parts[0] = std::move(whole);
        return parts;
    }
    for (usize corner = 0; corner < whole.indices.size(); ++corner) {
        parts[surface.materials[corner / 3]].indices.push_back(whole.indices[corner]);
    }
    std::vector<u32> copiedFor(whole.vertices.size(), kNone);
    std::vector<u32> copies(whole.vertices.size());
    for (u32 material = 0; material < materialCount; ++material) {
        Geometry& part = parts[material];
        part.hasUvs = whole.hasUvs;
        for (u32& index : part.indices) {
            if (copiedFor[index] != material) copies[index] = part.copyVertex(whole, index);
            copiedFor[index] = material;
            index = copies[index];
        }
    }
    return parts;
}

Status addObjMaterials(const ObjFile& file, Model& model, CookContext& context) {
    MtlLibrary library(context);
    for (const std::string& names : file.libraries) {
        CF_TRY(library.load(names));
    }
    for (const std::string& name : file.materials) {
        library.addMaterial(name, model);
    }
    return {};
}

} // namespace

Result<Model> readObj(CookContext& context, f32 smoothAngle) {
    auto file = parseObj(context);
    CF_TRY(file);
    Model model;
    model.sourceBytes = context.source.size();
    if (file->faces.empty()) return model;
    CF_TRY(addObjMaterials(*file, model, context));

    auto surface = triangulateFaces(*file);
    CF_TRY(surface);
    *file = {};
    generateNormals(surface->geometry, surface->smoothingGroups, smoothAngle, context.jobs);
    model.geometries = splitByMaterial(std::move(*surface), model.materials.size());
    for (u32 number = 0; number < model.materials.size(); ++number) {
        model.geometries[number].tangentMapping = model.materials[number].tangentMapping();
        model.parts.push_back({number, number, {}});
    }
    return model;
}

} // namespace Caffeine::Tools::Meshes
