#include "mesh/obj/ObjFile.hpp"

#include "core/Failure.hpp"
#include "mesh/Shading.hpp"
#include "mesh/obj/Statements.hpp"

#include <map>

namespace Caffeine::Tools::Meshes {
namespace {

/// Statements that say nothing about the polygons.
constexpr std::array<std::string_view, 22> kIgnoredKeywords{
    "o",     "g",     "mg",       "vp",       "cstype", "deg",   "bmat", "step",
    "parm",  "trim",  "hole",     "scrv",     "sp",     "end",   "con",  "lod",
    "bevel", "ctech", "c_interp", "d_interp", "stech",  "usemap"};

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
        if (m_file.colors.empty() && m_polypaint.size() == m_file.positions.size()) {
            m_file.colors = std::move(m_polypaint);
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
        } else if (keyword.empty() && m_statement.wordOfName() == "#MRGB") {
            parsePolypaint();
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

    /// ZBrush's vertex colours: a mask, red, green and blue in hexadecimal, for vertex after
    /// vertex.
    void parsePolypaint() {
        constexpr usize kDigits = 8;
        for (auto text = m_statement.word(); text.size() >= kDigits; text.remove_prefix(kDigits)) {
            u32 color = 0;
            const char* const end = text.data() + kDigits;
            if (std::from_chars(text.data(), end, color, 16).ptr != end) return;
            const auto channel = [&](int shift) { return static_cast<f32>(color >> shift & 0xFF); };
            m_polypaint.push_back(Vec3{channel(16), channel(8), channel(0)} / 255.0f);
        }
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
    std::vector<Vec3> m_polypaint;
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

} // namespace

Result<ObjFile> parseObj(CookContext& context) {
    const auto text = textOf(context.source);
    CF_TRY(text);
    auto file = ObjParser(*text, context).parse();
    CF_TRY(file);
    // Only now, as a face may name vertices that come later.
    CF_TRY(checkCorners(*file));
    return file;
}

} // namespace Caffeine::Tools::Meshes
