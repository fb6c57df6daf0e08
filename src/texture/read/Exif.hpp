#pragma once

#include <caffeine/texture/Image.hpp>

namespace Caffeine::Tools {

/// Turns an image the right way up, as the Orientation tag of an EXIF block says. `tiff` starts at
/// the block's byte-order mark. With no valid tag the image stays as it is.
Image applyExifOrientation(Image stored, Bytes tiff, Threading::JobSystem* jobs);

} // namespace Caffeine::Tools
