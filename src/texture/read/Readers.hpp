#pragma once

#include <caffeine/texture/Image.hpp>

namespace Caffeine::Tools {

/// What a file says about its texels. A part that is absent or damaged is empty.
struct ImageMetadata {
    Buffer exif;
    Buffer profile; ///< An ICC profile.
    f64 gamma = 0;  ///< Light is a sample to this power. Only where there is no profile.
};

/// One kind of image file. Its functions take any bytes that `matches` accepts.
struct ImageReader {
    const char* name;
    bool (*matches)(Bytes file);
    /// The size that the header states, which may be past the limits.
    Result<ImageSize> (*readSize)(Bytes file);
    /// For a file whose size has been read and is within the limits.
    Result<Image> (*decode)(Bytes file, CookContext& context);
    /// Null for a kind that has none.
    ImageMetadata (*readMetadata)(Bytes file) = nullptr;
};

extern const ImageReader kPngReader;
extern const ImageReader kJpegReader;
extern const ImageReader kWebpReader;
extern const ImageReader kBmpReader;
extern const ImageReader kTgaReader;

/// The arithmetic of these libraries decides the texels of a lossy file.
int jpegLibraryVersion();
int webpLibraryVersion();

/// RLE skips and arithmetic coding state flat areas at almost no cost. A file may have this many
/// texels beyond what its size accounts for; any more is taken for damage.
inline constexpr usize kMostFreeTexels = usize{4096} * 4096;

/// Whether an image may have this size.
Status checkImageSize(ImageSize size);
/// For an image that a caller made: its size, and that it has as many texels.
Status checkImage(const Image& image);

/// For BMP and TGA, whose writers often leave an alpha channel undeclared, or an unused one zero.
/// A picture that is wholly transparent becomes opaque; only a declared blank stays as it is.
void settleAlpha(Image& image, bool isDeclared, CookContext& context);

/// Texels are cooked as they are, so colours in another space will not look as they were painted.
void warnUnlessSrgb(Bytes file, CookContext& context);

/// For a file that ends inside its header.
Error truncatedHeader();
/// For a file that ends before it has given every texel.
Error truncatedTexels(ImageSize size);

} // namespace Caffeine::Tools
