#pragma once

#include <caffeine/io/File.hpp>

#include <sys/stat.h>

namespace Caffeine::IO {

inline FileStamp stampOfStatus(const struct stat& status) {
    const auto nanoseconds = [](timespec time) {
        // Wraps, for a date that an archive has set centuries away.
        return static_cast<i64>(static_cast<u64>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
    };
    return {static_cast<u64>(status.st_size), nanoseconds(status.st_mtim),
            nanoseconds(status.st_ctim), status.st_ino};
}

} // namespace Caffeine::IO
