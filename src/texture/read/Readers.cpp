#include "texture/read/Readers.hpp"

#include <caffeine/debug/Profiler.hpp>

#include "core/Failure.hpp"
#include "texture/filter/Alpha.hpp"
#include "texture/read/ColorSpace.hpp"
#include "texture/read/Exif.hpp"

#include <algorithm>

namespace Caffeine::Tools {
namespace {

struct ForeignSignature {
    usize offset;
    std::string_view bytes;
    const char* kind;
};

/// What people most often save under the wrong extension.
constexpr ForeignSignature kForeignSignatures[] = {
    {0, "GIF8", "a GIF"},           {0, "8BPS", "a Photoshop"},         {0, "DDS ", "a DDS"},
    {0, {"II*\0", 4}, "a TIFF"},    {0, {"MM\0*", 4}, "a TIFF"},        {1, "KTX ", "a KTX"},
    {4, "ftyp", "an AVIF or HEIF"}, {0, "gimp xcf", "a GIMP"},          {0, "<", "an SVG or HTML"},
    {0, "v/1\x01", "an OpenEXR"},   {0, "#?RADIANCE", "a Radiance HDR"}};

Result<const ImageReader*> findReader(Bytes file) {
    // TGA has no signature, so it is tried last.
    for (const auto* reader : {&kPngReader, &kJpegReader, &kWebpReader, &kBmpReader, &kTgaReader}) {
        if (reader->matches(file)) return reader;
    }
    for (const auto& [offset, bytes, kind] : kForeignSignatures) {
        if (file.size() > offset && asText(file).substr(offset).starts_with(bytes)) {
            return failure("this is {} file; save it as PNG, JPEG, WebP, BMP or TGA", kind);
        }
    }
    return failure("not a PNG, JPEG, WebP, BMP or TGA image");
}

Error cannotRead(const ImageReader& reader, const Error& cause) {
    return cause.about(fmt::format("cannot read this {}", reader.name));
}

Result<ImageSize> readCheckedSize(const ImageReader& reader, Bytes file) {
    auto size = reader.readSize(file);
    if (!size) return cannotRead(reader, size.error());
    CF_TRY(checkImageSize(*size));
    return size;
}

} // namespace

Status checkImageSize(ImageSize size) {
    if (size.texelCount() != 0 && std::max(size.width, size.height) <= Assets::kMaxTextureSide) {
        return {};
    }
    return failure("the image is {}x{}; the limit is 1 to {} texels a side", size.width,
                   size.height, Assets::kMaxTextureSide);
}

Status checkImage(const Image& image) {
    CF_TRY(checkImageSize(image.size()));
    if (image.pixels.size() == image.size().texelCount() * 4) return {};
    return failure("{} bytes are not {}x{} RGBA8 texels", image.pixels.size(), image.width,
                   image.height);
}

void settleAlpha(Image& image, bool isDeclared, CookContext& context) {
    const AlphaKind alpha = alphaKindOf(image, context.jobs);
    if (alpha == AlphaKind::Opaque) return;
    if (alpha != AlphaKind::Empty) {
        if (!isDeclared)
            context.note("the header declares no alpha, but the texels have it; it is kept");
        return;
    }
    if (isDeclared) {
        const Bytes texels = image.pixels;
        if (std::equal(texels.begin() + 4, texels.end(), texels.begin())) return;
        context.warn("alpha is 0 everywhere, which would hide the picture; it is cooked opaque");
    }
    makeOpaque(image.pixels);
}

Error truncatedHeader() {
    return {"it is truncated inside its header"};
}

Error truncatedTexels(ImageSize size) {
    return failure("it is truncated: there is too little data for {}x{} texels", size.width,
                   size.height);
}

Result<ImageSize> readImageSize(Bytes file) {
    const auto reader = findReader(file);
    CF_TRY(reader);
    return readCheckedSize(**reader, file);
}

Result<Image> decodeImage(Bytes file, CookContext& context) {
    const Debug::ProfileScope scope("texture decode");
    const auto reader = findReader(file);
    CF_TRY(reader);
    CF_TRY(readCheckedSize(**reader, file));
    auto image = (*reader)->decode(file, context);
    if (!image) return cannotRead(**reader, image.error());
    if (!(*reader)->readMetadata) return image;
    return applyExifOrientation(std::move(*image), (*reader)->readMetadata(file).exif,
                                context.jobs);
}

void warnUnlessSrgb(Bytes file, CookContext& context) {
    const auto reader = findReader(file);
    if (!reader || !(*reader)->readMetadata) return;
    const ImageMetadata metadata = (*reader)->readMetadata(file);
    if (const char* difference = differenceFromSrgb(metadata.profile, metadata.gamma)) {
        context.warn(
            fmt::format("the file says that it is not sRGB but {}, so its colours may look "
                        "wrong; convert it to sRGB, or set its usage to data or normal",
                        difference));
    }
}

Result<Image> decodeImage(Bytes file) {
    CookContext context;
    return decodeImage(file, context);
}

} // namespace Caffeine::Tools
