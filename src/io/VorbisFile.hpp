#pragma once

#include <caffeine/core/Result.hpp>

#include "io/ByteCursor.hpp"

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

namespace Caffeine::IO {

/// libvorbisfile's decoder over borrowed bytes. For one thread at a time.
class VorbisFile {
public:
    VorbisFile() = default;
    VorbisFile(const VorbisFile&) = delete;
    VorbisFile& operator=(const VorbisFile&) = delete;
    ~VorbisFile() { ov_clear(&m_file); }

    /// Reads the headers. May be called again, to start over.
    Status open(Bytes ogg);
    OggVorbis_File* get() { return &m_file; }

private:
    ByteCursor m_cursor;
    OggVorbis_File m_file{};
};

} // namespace Caffeine::IO
