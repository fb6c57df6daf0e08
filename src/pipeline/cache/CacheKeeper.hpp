#pragma once

#include <caffeine/pipeline/CacheSettings.hpp>

namespace Caffeine::Tools {

/// Keeps a cache open from one batch to the next, with its connections and its memory of an outage.
/// For one thread at a time.
class CacheKeeper {
public:
    /// Null if the settings name no cache. Valid until the next call.
    Result<SharedCache*> open(const CacheSettings& settings) {
        if (settings != m_settings) {
            auto cache = openCache(settings);
            if (!cache) return cache.error().about("cache");
            m_cache = std::move(*cache);
            m_settings = settings;
        }
        return m_cache.get();
    }

private:
    CacheSettings m_settings;
    std::shared_ptr<SharedCache> m_cache;
};

} // namespace Caffeine::Tools
