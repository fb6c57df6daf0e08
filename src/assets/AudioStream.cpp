#include <caffeine/assets/AudioStream.hpp>

#include "core/Failure.hpp"

#include <algorithm>

namespace Caffeine::Assets {

AudioStream::AudioStream(const AudioMetadata& sound, Bytes payload, u32 crc32)
    : metadata(sound), payloadSize(payload.size()), payloadCrc32(crc32), m_payload(payload.data()) {
}

AudioStream::AudioStream(const AudioMetadata& sound, const IO::InputFile& file,
                         const CafHeader& header)
    : metadata(sound), payloadSize(header.dataSize), payloadCrc32(header.crc32), m_file(&file),
      m_fileOffset(header.payloadOffset()) {}

Status AudioStream::read(u64 offset, std::span<u8> into) const {
    if (offset > payloadSize || into.size() > payloadSize - offset) {
        return failure("{} bytes at {} are past the end of the sound's {}", into.size(), offset,
                       payloadSize);
    }
    if (m_file) return m_file->readAt(m_fileOffset + offset, into);
    std::copy_n(m_payload + offset, into.size(), into.data());
    return {};
}

} // namespace Caffeine::Assets
