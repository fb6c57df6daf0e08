#pragma once

#include <caffeine/io/Audio.hpp>
#include <caffeine/io/ShaderBlob.hpp>
#include <caffeine/io/Texture.hpp>

#include "support/Expect.hpp"

#include <algorithm>

// Whole .caf files, made without a cooker.
namespace Caffeine::Testing {

template <typename Metadata>
Buffer cafFile(Assets::AssetType type, const Metadata& metadata, Buffer payload, u16 flags = 0) {
    IO::CafContents contents{type, flags, {}, std::move(payload)};
    contents.setMetadata(metadata);
    return must(IO::packCaf(std::move(contents))).joined();
}

/// One RGBA8 level whose every byte is `value`.
inline Buffer flatTextureFile(u8 value, u32 side = 4) {
    Buffer pixels(usize{side} * side * 4);
    std::fill(pixels.begin(), pixels.end(), value);
    return cafFile(Assets::AssetType::Texture, Assets::TextureMetadata{side, side, 0, 1},
                   std::move(pixels));
}

/// Stereo PCM16 at 48 kHz, looped from frame 1 to 9, whose byte i is (i + first) % 251.
inline Buffer rampSoundFile(u32 frames, u8 first = 0, u16 flags = 0) {
    Buffer pcm(usize{frames} * 4);
    for (usize i = 0; i < pcm.size(); ++i) {
        pcm[i] = static_cast<u8>((i + first) % 251);
    }
    return cafFile(Assets::AssetType::Audio, Assets::AudioMetadata{48000, 2, 16, frames, 0, 1, 9},
                   std::move(pcm), flags);
}

} // namespace Caffeine::Testing
