#pragma once

#include <caffeine/texture/Image.hpp>

namespace Caffeine::Tools {

/// Comes before the block in a JPEG, and by mistake in some other files.
inline constexpr std::string_view kExifPrefix{"Exif\0\0", 6};

/// Turns an image the right way up, as the Orientation tag of an EXIF block says. `tiff` starts at
/// the block's byte-order mark, or at kExifPrefix. With no valid tag the image stays as it is.
Image applyExifOrientation(Image stored, Bytes tiff, Threading::JobSystem* jobs);

} // namespace Caffeine::Tools
