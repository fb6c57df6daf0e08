#include "Cooking.hpp"

namespace Caffeine::Testing {

Vec3 CookedMesh::areaVector(u32 triangle) const {
    const Vec3 origin = corner(triangle * 3).position;
    return cross(corner(triangle * 3 + 1).position - origin,
                 corner(triangle * 3 + 2).position - origin);
}

std::array<u8, 4> CookedMesh::firstTexel(Assets::MaterialSlot slot) const {
    const auto texture = mesh.texture(mesh.materials[0].binding(slot).texture);
    if (!texture) throw std::runtime_error("the slot has no texture");
    return loadUnaligned<std::array<u8, 4>>(must(Tools::decodeMip(*texture)).pixels.data());
}

CookedMesh tryCookMesh(const std::string& name, std::string_view source, const ModelFiles& files,
                       const Tools::MeshEncodeOptions& options, Threading::JobSystem* jobs) {
    CookedMesh cooked;
    const auto read = [&](const std::filesystem::path& path) -> Result<Bytes> {
        cooked.dependencies.insert(path.string());
        const auto found = files.find(path.string());
        if (found == files.end()) return Error{"not found"};
        return asBytes(found->second);
    };
    Tools::CookContext context{name, asBytes(source), read, jobs, {}};
    const auto file = Tools::cookAsset(Tools::MeshCooker(options), context);
    for (const Tools::Diagnostic& diagnostic : context.diagnostics) {
        cooked.diagnostics += diagnostic.message + "\n";
    }
    cooked.error = file.error().message;
    if (!file) return cooked;
    cooked.file = file->joined();
    cooked.caf = must(IO::parseCaf(cooked.file, cooked.expanded));
    cooked.mesh = must(Assets::Mesh3D::view(cooked.caf));
    return cooked;
}

CookedMesh cookMesh(const std::string& name, std::string_view source, const ModelFiles& files,
                    const Tools::MeshEncodeOptions& options, Threading::JobSystem* jobs) {
    CookedMesh cooked = tryCookMesh(name, source, files, options, jobs);
    if (!cooked.error.empty()) throw std::runtime_error(cooked.error);
    return cooked;
}

std::string solidPng(std::array<u8, 4> color) {
    Tools::Image image = Tools::Image::allocate({4, 4});
    for (usize at = 0; at < image.pixels.size(); ++at) {
        image.pixels[at] = color[at % 4];
    }
    return std::string(asText(must(Tools::encodePng(image))));
}

std::string terrainObj(u32 side, u32 bands) {
    std::ostringstream text;
    for (u32 row = 0; row <= side; ++row) {
        for (u32 column = 0; column <= side; ++column) {
            const f64 x = static_cast<f64>(column) / side;
            const f64 z = static_cast<f64>(row) / side;
            text << "v " << x << ' ' << 0.1 * std::sin(7 * x) * std::cos(5 * z) << ' ' << z << '\n'
                 << "vt " << 3 * x << ' ' << z << '\n';
        }
    }
    text << "s 1\n";
    for (u32 row = 0; row < side; ++row) {
        for (u32 column = 0; column < side; ++column) {
            if (bands > 1) text << "usemtl band" << column * bands / side << '\n';
            const u32 first = row * (side + 1) + column + 1;
            text << 'f';
            for (const u32 corner : {first, first + side + 1, first + side + 2, first + 1}) {
                text << ' ' << corner << '/' << corner;
            }
            text << '\n';
        }
    }
    return text.str();
}

::testing::AssertionResult isNear(Vec3 actual, Vec3 expected, f32 tolerance) {
    return ::testing::AssertionResult(length(actual - expected) <= tolerance)
           << "it is " << actual.x << ", " << actual.y << ", " << actual.z;
}

} // namespace Caffeine::Testing
