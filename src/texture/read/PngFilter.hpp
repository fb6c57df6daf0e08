#pragma once

#include <caffeine/core/Types.hpp>

namespace Caffeine::Tools {

enum class PngFilter : u8 { None, Sub, Up, Average, Paeth };

/// How far past the end of a row unfilterPngRow may read and write.
inline constexpr usize kPngRowSlack = 64;

/// Undoes the prediction of one row of `size` bytes, given the finished row `above` it.
/// `texelBytes` is 1 to 8.
void unfilterPngRow(PngFilter filter, usize texelBytes, const u8* filtered, const u8* above,
                    usize size, u8* row);

} // namespace Caffeine::Tools
