#include "audio/PayloadReader.hpp"

#include <algorithm>

namespace Caffeine::Audio {

Result<Bytes> PayloadReader::bytesFrom(u64 offset) {
    if (offset >= m_stream.payloadSize) return Bytes{};
    const u64 start = offset - offset % kChunkBytes;
    const std::span chunk(m_chunk.data(), std::min(kChunkBytes, m_stream.payloadSize - start));
    if (m_chunkStart != start) {
        m_chunkStart.reset();
        CF_TRY(m_stream.read(start, chunk));
        m_chunkStart = start;
    }
    if (start == m_checkedBytes) {
        m_crc = IO::crc32(chunk, m_crc);
        m_checkedBytes += chunk.size();
    }
    if (m_checkedBytes == m_stream.payloadSize && m_crc != m_stream.payloadCrc32) {
        return Error{"the payload does not match its checksum; cook it again"};
    }
    return Bytes(chunk.subspan(offset - start));
}

} // namespace Caffeine::Audio
