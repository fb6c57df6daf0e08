#pragma once

#include <caffeine/io/Audio.hpp>

namespace Caffeine::IO {

/// Decodes the payload of a cooked Vorbis sound to `metadata.pcmBytes()` of interleaved PCM16.
/// Fails if the stream is damaged, or if its rate, channels or length are not the metadata's. Any
/// thread may call it.
Result<Buffer> decodeVorbis(Bytes payload, const Assets::AudioMetadata& metadata);

/// Fails where decodeVorbis would, but keeps none of the sound.
Status checkVorbis(Bytes payload, const Assets::AudioMetadata& metadata);

} // namespace Caffeine::IO
