#pragma once

#include <caffeine/core/Buffer.hpp>

#include <algorithm>
#include <cstdio>

namespace Caffeine::IO {

/// Borrowed bytes with a position, for libraries that read through stdio-like callbacks.
struct ByteCursor {
    Bytes bytes;
    usize position = 0;

    /// Returns how many bytes it copied, which is fewer than `size` at the end.
    usize read(void* into, usize size) {
        size = std::min(size, bytes.size() - position);
        std::copy_n(bytes.data() + position, size, static_cast<u8*>(into));
        position += size;
        return size;
    }

    /// Returns the new position, which stops at the end, or -1 for one before the start.
    i64 seek(i64 offset, int origin) {
        const usize from = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? position : bytes.size();
        if (offset < -static_cast<i64>(from)) return -1;
        position = from + std::min(offset, static_cast<i64>(bytes.size() - from));
        return static_cast<i64>(position);
    }
};

} // namespace Caffeine::IO
