#include "mesh/Model.hpp"

#include <caffeine/texture/TextureEncoder.hpp>

#include "core/Ascii.hpp"
#include "core/Failure.hpp"

namespace Caffeine::Tools::Meshes {

Status checkLimit(u64 count, u64 limit, std::string_view what) {
    if (count <= limit) return {};
    return failure("the model has {} {} or more, counting every instance; the limit is {}", count,
                   what, limit);
}

u32 Geometry::copyVertex(const Geometry& from, u32 vertex) {
    vertices.push_back(from.vertices[vertex]);
    if (!from.colors.empty()) colors.push_back(from.colors[vertex]);
    if (!from.secondUvs.empty()) secondUvs.push_back(from.secondUvs[vertex]);
    return static_cast<u32>(vertices.size() - 1);
}

Assets::TextureBinding SourceMaterial::tangentMapping() const {
    const bool hasNormalMap = slots[static_cast<usize>(MaterialSlot::Normal)].isUsed();
    return values.binding(hasNormalMap ? MaterialSlot::Normal : MaterialSlot::BaseColor);
}

Result<NamedFile> readNamedFile(const std::filesystem::path& folder, std::string name,
                                CookContext& context) {
    std::replace(name.begin(), name.end(), '\\', '/');
    const std::filesystem::path written(name);
    const std::filesystem::path path = (folder / written).lexically_normal();
    const auto bytes = context.readDependency(path);
    if (bytes) return NamedFile{path, *bytes};

    if (written.is_absolute() || name.find(":/") != std::string::npos) {
        const std::filesystem::path beside = folder / written.filename();
        if (const auto found = context.readDependency(beside)) return NamedFile{beside, *found};
    }
    return failure("\"{}\" {}", path.generic_string(), bytes.error().message);
}

u32 addImageFile(Model& model, const std::filesystem::path& folder, std::string name,
                 CookContext& context) {
    const auto file = readNamedFile(folder, std::move(name), context);
    if (!file) {
        context.warn("texture " + file.error().message);
        return kNone;
    }
    const std::string shown = fmt::format("\"{}\"", file->path.generic_string());
    const auto known = TextureCooker().extensions();
    const std::string extension = lowerCase(file->path.extension().string());
    if (std::count(known.begin(), known.end(), extension) == 0 && !readImageSize(file->bytes)) {
        context.warn(
            fmt::format("texture {} is left out; save it as PNG, JPEG, WebP, BMP or TGA", shown));
        return kNone;
    }
    model.images.push_back({shown, file->bytes});
    return static_cast<u32>(model.images.size() - 1);
}

Result<std::string_view> textOf(Bytes file) {
    std::string_view text = asText(file);
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    text = text.substr(0, text.find_last_not_of(std::string_view("\0\x1A", 2)) + 1);
    if (text.find('\0') != std::string_view::npos) {
        return failure("is binary or UTF-16; it must be text, saved as UTF-8");
    }
    return text;
}

} // namespace Caffeine::Tools::Meshes
