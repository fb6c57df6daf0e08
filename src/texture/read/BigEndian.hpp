#pragma once

#include <caffeine/core/Buffer.hpp>

namespace Caffeine::Tools {

/// A number of up to 4 bytes; 0 if any of them is past the end.
inline u32 bigEndianAt(Bytes bytes, usize at, usize size) {
    u32 value = 0;
    for (usize index = 0; index < size && at + size <= bytes.size(); ++index)
        value = value << 8 | bytes[at + index];
    return value;
}

} // namespace Caffeine::Tools
