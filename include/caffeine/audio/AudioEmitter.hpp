#pragma once

#include <caffeine/core/FixedString.hpp>

namespace Caffeine::Audio {

/// The sound of an entity. Plain data: AudioSystem::attachEmitter copies it and gives it a voice.
struct AudioEmitter {
    FixedString<128> clipPath; ///< Any name that the AssetManager knows.
    f32 volume = 1.0f;
    f32 maxDistance = 500.0f; ///< In the units of positions.
    bool loop = false;
    bool playOnSpawn = true;
    bool spatial = true; ///< If not, it is heard the same from everywhere.
    i32 priority = 0;
};

} // namespace Caffeine::Audio

namespace Caffeine::Components {
using AudioEmitter = Audio::AudioEmitter;
}
