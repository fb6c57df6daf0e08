#pragma once

#include <caffeine/core/Result.hpp>
#include <caffeine/core/Types.hpp>

#include <filesystem>
#include <span>

namespace Caffeine::Audio {

/// Writes interleaved stereo, as AudioSystem::render makes it, to a 16-bit WAV file. Makes missing
/// folders, and leaves no partial file. The error names the file.
Status writeWav(const std::filesystem::path& path, std::span<const f32> stereo, u32 sampleRate);

} // namespace Caffeine::Audio
