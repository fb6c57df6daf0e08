#include "core/Failure.hpp"
#include "texture/read/Readers.hpp"

#include <webp/decode.h>

namespace Caffeine::Tools {
namespace {

bool isWebp(Bytes file) {
    return file.size() >= 12 && asText(file).starts_with("RIFF") &&
           asText(file).substr(8).starts_with("WEBP");
}

Error webpError(VP8StatusCode code) {
    return {code == VP8_STATUS_NOT_ENOUGH_DATA ? "it is truncated" : "it is truncated or corrupt"};
}

Result<ImageSize> readWebpSize(Bytes file) {
    WebPBitstreamFeatures features{};
    const VP8StatusCode code = WebPGetFeatures(file.data(), file.size(), &features);
    if (code != VP8_STATUS_OK) return webpError(code);
    if (features.has_animation) return failure("it is animated; save a single frame");
    return ImageSize{static_cast<u32>(features.width), static_cast<u32>(features.height)};
}

Result<Image> decodeWebp(Bytes file, CookContext&) {
    const auto size = readWebpSize(file);
    CF_TRY(size);
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) return failure("libwebp is of another version");
    Image image = Image::allocate(*size);
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {image.pixels.data(), static_cast<int>(image.rowBytes()),
                            image.pixels.size()};
    const VP8StatusCode code = WebPDecode(file.data(), file.size(), &config);
    if (code == VP8_STATUS_OUT_OF_MEMORY) {
        return failure("out of memory for {}x{} texels", size->width, size->height);
    }
    if (code != VP8_STATUS_OK) return webpError(code);
    return image;
}

ImageMetadata readWebpMetadata(Bytes file) {
    constexpr usize kFirstChunk = 12;
    constexpr usize kChunkHeaderBytes = 8;
    ImageMetadata metadata;
    for (usize at = kFirstChunk; at + kChunkHeaderBytes <= file.size();) {
        const std::string_view type = asText(file.subspan(at, 4));
        const usize size = loadUnaligned<u32>(&file[at + 4]);
        at += kChunkHeaderBytes;
        if (size > file.size() - at) break;
        if (type == "EXIF") metadata.exif = Buffer::copyOf(file.subspan(at, size));
        if (type == "ICCP") metadata.profile = Buffer::copyOf(file.subspan(at, size));
        at += alignUp(size, 2);
    }
    return metadata;
}

} // namespace

const ImageReader kWebpReader{"WebP", isWebp, readWebpSize, decodeWebp, readWebpMetadata};

int webpLibraryVersion() {
    return WebPGetDecoderVersion();
}

} // namespace Caffeine::Tools
