#include "core/Failure.hpp"
#include "mesh/Formats.hpp"
#include "mesh/Shading.hpp"
#include "mesh/obj/Mtl.hpp"
#include "mesh/obj/Statements.hpp"
#include "mesh/obj/Triangulate.hpp"

#include <utility>

namespace Caffeine::Tools::Meshes {
namespace {

/// Statements that say nothing about the polygons.
constexpr std::array<std::string_view, 22> kIgnoredKeywords{
    "o",     "g",     "mg",       "vp",       "cstype", "deg",   "bmat", "step",
    "parm",  "trim",  "hole",     "scrv",     "sp",     "end",   "con",  "lod",
    "bevel", "ctech", "c_interp", "d_interp", "stech",  "usemap"};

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

/// An OBJ file as it is written. Faces may name vertices that come later, so none is checked yet.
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

class ObjParser {
public:
    ObjParser(std::string_view text, CookContext& context)
        : m_statement(text), m_context(context) {}

    Result<ObjFile> parse() {
        while (m_statement.next()) {
            if (const Status parsed = parseStatement(); !parsed) {
                return parsed.error().about(fmt::format("line {}", m_statement.line()));
            }
        }
        for (const auto& [what, line] : m_problems) {
            m_context.warn(fmt::format("{} (first on line {})", what, line));
        }
        return std::move(m_file);
    }

private:
    Status parseStatement() {
        const std::string_view keyword = m_statement.word();
        if (keyword == "v") return parsePosition();
        if (keyword == "vt") return parseUv();
        if (keyword == "vn") return parseNormal();
        if (keyword == "f" || keyword == "fo") return parseFace();
        if (keyword == "usemtl") {
            m_materialName = m_statement.name();
            m_material = kNone;
        } else if (keyword == "mtllib") {
            m_file.libraries.emplace_back(m_statement.rest());
        } else if (keyword == "s") {
            parseSmoothingGroup();
        } else if (keyword == "l" || keyword == "p") {
            report("points and lines are left out");
        } else if (keyword == "curv" || keyword == "curv2" || keyword == "surf") {
            report("free-form curves and surfaces are left out");
        } else if (!keyword.empty() &&
                   std::count(kIgnoredKeywords.begin(), kIgnoredKeywords.end(), keyword) == 0) {
            report("statements that are not understood are left out");
        }
        return {};
    }

    void report(std::string_view what) { m_problems.try_emplace(what, m_statement.line()); }

    /// The rest of the statement, which must be at least `least` numbers. Returns how many fit.
    template <usize Most>
    Result<usize> parseNumbers(std::array<f32, Most>& numbers, usize least) {
        usize count = 0;
        for (;; ++count) {
            std::optional<f32> number = m_statement.number();
            if (!number) {
                const std::string_view word = m_statement.word();
                if (word.empty()) break;
                // Microsoft's C library spells NaN "-1.#IND".
                if (word.find(".#") == std::string_view::npos) {
                    return failure("\"{:.40}\" is not a number such as 1.5", word);
                }
                number = NAN;
            }
            if (count < Most) numbers[count] = *number;
        }
        if (count < least) return failure("expected {} numbers, found {}", least, count);
        return std::min(count, Most);
    }

    Status parsePosition() {
        std::array<f32, 6> numbers{};
        const auto count = parseNumbers(numbers, 3);
        CF_TRY(count);
        // Adding zero turns -0 into 0, so that equal positions have equal bytes.
        const Vec3 position = Vec3{numbers[0], numbers[1], numbers[2]} + Vec3{};
        if (!isFinite(position)) return failure("the position is not finite");
        if (*count == 6) {
            m_file.colors.resize(m_file.positions.size(), {-1.0f, -1.0f, -1.0f});
            m_file.colors.push_back({numbers[3], numbers[4], numbers[5]});
        }
        m_file.positions.push_back(position);
        return {};
    }

    Status parseUv() {
        std::array<f32, 2> numbers{};
        CF_TRY(parseNumbers(numbers, 1));
        const Vec2 uv{numbers[0], 1.0f - numbers[1]};
        if (!isFinite(uv)) report("texture coordinates that are not finite are set to 0");
        m_file.uvs.push_back(isFinite(uv) ? uv : Vec2{});
        return {};
    }

    Status parseNormal() {
        std::array<f32, 3> numbers{};
        CF_TRY(parseNumbers(numbers, 3));
        m_file.normals.push_back(unitOr({numbers[0], numbers[1], numbers[2]}, {}));
        return {};
    }

    void parseSmoothingGroup() {
        const std::string_view word = m_statement.word();
        u32 number = word == "off" || word.empty() ? 0 : 1;
        std::from_chars(word.data(), word.data() + word.size(), number);
        m_smoothingGroup = std::min(number, kSmoothByAngle - 1);
    }

    /// Takes "index" or "index/" off the front of `text`. Negative ones count back from `count`.
    static bool takeIndex(std::string_view& text, usize count, u32& index) {
        const auto hasEnded = [&] { return text.empty() || text.starts_with('#'); };
        if (!hasEnded() && !text.starts_with('/')) {
            const bool countsBack = text.starts_with('-');
            const char* const start = text.data() + (countsBack || text.starts_with('+') ? 1 : 0);
            u32 written = 0;
            const auto [stop, problem] = std::from_chars(start, text.data() + text.size(), written);
            if (problem != std::errc() || (countsBack && written > count)) return false;
            // Some exporters write 0 for "none".
            if (written != 0) index = countsBack ? static_cast<u32>(count) - written : written - 1;
            text.remove_prefix(stop - text.data());
        }
        if (hasEnded()) return true;
        if (!text.starts_with('/')) return false;
        text.remove_prefix(1);
        return true;
    }

    Status parseFace() {
        const usize first = m_file.corners.size();
        for (auto word = m_statement.word(); !word.empty(); word = m_statement.word()) {
            std::string_view left = word;
            ObjCorner corner;
            if (!takeIndex(left, m_file.positions.size(), corner.position) ||
                !takeIndex(left, m_file.uvs.size(), corner.uv) ||
                !takeIndex(left, m_file.normals.size(), corner.normal) ||
                !(left.empty() || left.starts_with('#')) || corner.position == kNone) {
                return failure("\"{:.40}\" names no vertex; indices count from 1, or back from -1",
                               word);
            }
            m_file.corners.push_back(corner);
            if (!left.empty()) break;
        }
        const usize count = m_file.corners.size() - first;
        if (count < 3) {
            report("faces of fewer than 3 corners are left out");
            m_file.corners.resize(first);
            return {};
        }
        m_triangles += count - 2;
        CF_TRY(checkLimit(m_triangles, kMaxTriangles, "triangles"));
        m_file.faces.push_back({static_cast<u32>(count), currentMaterial(), m_smoothingGroup,
                                static_cast<u32>(m_statement.line())});
        return {};
    }

    u32 currentMaterial() {
        if (m_material == kNone) {
            const auto [known, isNew] =
                m_materials.try_emplace(m_materialName, static_cast<u32>(m_materials.size()));
            if (isNew) m_file.materials.push_back(m_materialName);
            m_material = known->second;
        }
        return m_material;
    }

    Statements m_statement;
    CookContext& m_context;
    ObjFile m_file;
    std::map<std::string_view, usize> m_problems;
    std::map<std::string, u32> m_materials;
    std::string m_materialName;
    u32 m_material = kNone;
    u32 m_smoothingGroup = kSmoothByAngle;
    u64 m_triangles = 0;
};

/// Exporters write "1/1/1" even where they wrote no UVs or normals, so those are let go.
Status checkCorners(ObjFile& file) {
    ObjCorner* corner = file.corners.data();
    for (const ObjFace& face : file.faces) {
        for (const ObjCorner* end = corner + face.cornerCount; corner != end; ++corner) {
            if (file.uvs.empty()) corner->uv = kNone;
            if (file.normals.empty()) corner->normal = kNone;
            const auto check = [&](u32 index, usize count, const char* what) -> Status {
                if (index == kNone || index < count) return {};
                return failure("line {}: the face has {} {}, but the file has only {}", face.line,
                               what, index + 1, count);
            };
            CF_TRY(check(corner->position, file.positions.size(), "vertex"));
            CF_TRY(check(corner->uv, file.uvs.size(), "texture coordinate"));
            CF_TRY(check(corner->normal, file.normals.size(), "normal"));
        }
    }
    return {};
}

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
    const auto text = textOf(context.source);
    CF_TRY(text);
    auto file = ObjParser(*text, context).parse();
    CF_TRY(file);
    Model model;
    if (file->faces.empty()) return model;
    CF_TRY(checkCorners(*file));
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
