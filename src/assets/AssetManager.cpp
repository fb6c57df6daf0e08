#include <caffeine/assets/AssetManager.hpp>

#include <caffeine/debug/LogSystem.hpp>
#include <caffeine/debug/Profiler.hpp>

#include "assets/AssetCache.hpp"
#include "assets/HotReload.hpp"

#include <algorithm>

namespace Caffeine::Assets {
namespace {

std::string_view textOrEmpty(const char* text) {
    return text ? text : "";
}

} // namespace

struct AssetManager::Parts {
    Threading::JobSystem* jobs = nullptr;
    std::shared_ptr<AssetCache> cache;
#ifdef CF_DEBUG
    std::optional<HotReload> hotReload;
#endif
    std::atomic<u64> frameIndex = 0;
    std::mutex errorMutex;
    std::string lastError;

    bool conclude(const Status& outcome) {
        if (!outcome) CF_WARN("Assets", "%s", outcome.error().message.c_str());
        const std::lock_guard lock(errorMutex);
        lastError = outcome.error().message;
        return static_cast<bool>(outcome);
    }
};

AssetManager::AssetManager(Threading::JobSystem* jobs, const char* basePath, u64 maxCacheMB)
    : m_parts(std::make_unique<Parts>()) {
    constexpr int kMiBShift = 20;
    const u64 maxBytes = std::min(maxCacheMB, ~u64{0} >> kMiBShift) << kMiBShift;
    Catalog catalog;
    catalog.base = IO::absolutePath(textOrEmpty(basePath));
    catalog.confined = !textOrEmpty(basePath).empty();
    m_parts->jobs = jobs;
#ifdef CF_DEBUG
    m_parts->cache = std::make_shared<AssetCache>(
        std::move(catalog), maxBytes,
        [parts = m_parts.get()](const std::string& path) { parts->hotReload->watchAsset(path); });
    m_parts->hotReload.emplace(*m_parts->cache);
#else
    m_parts->cache = std::make_shared<AssetCache>(std::move(catalog), maxBytes, nullptr);
#endif
}

AssetManager::~AssetManager() {
    m_parts->cache->close();
}

Detail::Lease AssetManager::request(const char* name, const Detail::AssetKind& kind, bool wait) {
    return m_parts->cache->request(textOrEmpty(name), kind, wait ? nullptr : m_parts->jobs);
}

Detail::Lease Detail::Lease::find(AssetManager* manager, u32 id, const AssetKind& kind) {
    return manager ? manager->m_parts->cache->find(id, kind) : Lease();
}

Detail::Lease Detail::Lease::find(const std::weak_ptr<AssetCache>& cache, u32 id,
                                  const AssetKind& kind) {
    const auto alive = cache.lock();
    return alive ? alive->find(id, kind) : Lease();
}

void Detail::Lease::release() const {
    if (const auto cache = m_slot->cache.lock()) cache->release(m_slot);
}

bool AssetManager::loadManifest(const char* path) {
    const Debug::EngineScope scope("Load manifest");
#ifdef CF_DEBUG
    return m_parts->conclude(m_parts->hotReload->followManifest(textOrEmpty(path)));
#else
    auto manifest = ManifestIndex::read(textOrEmpty(path));
    if (!manifest) return m_parts->conclude(manifest.error());
    m_parts->cache->setManifest(std::move(*manifest));
    return m_parts->conclude({});
#endif
}

bool AssetManager::mountPack(const char* path) {
    const Debug::EngineScope scope("Mount pack");
    const std::string fileName(textOrEmpty(path));
    auto pack = IO::Pack::open(fileName);
    if (!pack) return m_parts->conclude(pack.error().about(fileName));
    m_parts->cache->addPack(std::make_shared<MountedPack>(MountedPack{std::move(*pack), fileName}));
    return m_parts->conclude({});
}

std::string AssetManager::lastError() const {
    const std::lock_guard lock(m_parts->errorMutex);
    return m_parts->lastError;
}

std::vector<IO::ManifestEntry> AssetManager::manifestEntries() const {
    return m_parts->cache->catalog()->entries();
}

u32 AssetManager::manifestVersion() const {
    return m_parts->cache->catalog()->version;
}

void AssetManager::setEventBus(Events::EventBus* bus) {
    m_parts->cache->setEventBus(bus);
}

void AssetManager::collectGarbage() {
    m_parts->cache->collectGarbage();
}

CacheStats AssetManager::cacheStats() const {
    return m_parts->cache->stats();
}

void AssetManager::tick(u64 frameIndex) {
    m_parts->frameIndex.store(frameIndex, std::memory_order_relaxed);
#ifdef CF_DEBUG
    m_parts->cache->swapReloaded();
#endif
}

u64 AssetManager::frameIndex() const {
    return m_parts->frameIndex.load(std::memory_order_relaxed);
}

} // namespace Caffeine::Assets
