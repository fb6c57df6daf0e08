#include "assets/AssetCache.hpp"

#include <caffeine/debug/LogSystem.hpp>
#include <caffeine/debug/Profiler.hpp>
#include <caffeine/events/EventBus.hpp>

#include <algorithm>

namespace Caffeine::Assets {

/// The cache's lock guards what this adds to the slot, and is held to write the slot too.
struct AssetCache::Entry : Detail::AssetSlot {
    enum class Phase : u8 { Idle, Queued, Reading };

    const Detail::AssetKind* kind = nullptr;
    std::string path;
    Phase phase = Phase::Idle;
    LoadedAsset current;
    LoadedAsset reloaded; ///< Waits for tick().

    /// How often the count of leases has left zero, less the calls to release(). Unlike that count,
    /// it changes only under the lock.
    u32 holds = 0;
    std::list<EntryPtr>::iterator place; ///< In m_used or m_unused.
    bool isUnused = false;
    bool overridden = false; ///< By a pack: it serves its handles, but no new request.
    bool removed = false;

    bool isLoaded() const { return current.view != nullptr; }

    void setError(std::string message) {
        const std::lock_guard lock(mutex);
        error = std::move(message);
    }
};

/// The cache's lock, with what must wait until it is released.
class AssetCache::Lock : public std::unique_lock<std::mutex> {
public:
    using unique_lock::unique_lock;
    ~Lock() {
        if (owns_lock()) unlock();
        for (const std::string& warning : m_warnings) {
            CF_WARN("Assets", "%s", warning.c_str());
        }
    }

    void freeLater(std::shared_ptr<const void> memory) {
        if (memory) m_garbage.push_back(std::move(memory));
    }
    void warnLater(std::string warning) { m_warnings.push_back(std::move(warning)); }

private:
    std::vector<std::shared_ptr<const void>> m_garbage;
    std::vector<std::string> m_warnings;
};

AssetCache::AssetCache(Catalog catalog, u64 maxBytes, ReadObserver beforeRead)
    : m_maxBytes(maxBytes), m_beforeRead(std::move(beforeRead)),
      m_catalog(std::make_shared<Catalog>(std::move(catalog))) {}

Detail::Lease AssetCache::request(std::string_view name, const Detail::AssetKind& kind,
                                  Threading::JobSystem* jobs) {
    Detail::Lease slot; // must outlive the lock, as dropping it takes that
    Lock lock(m_mutex);
    const EntryPtr entry = findOrAdd(lock, name, kind);
    slot = lease(lock, entry);
    const bool needsRead = !entry->isLoaded() && entry->phase == Entry::Phase::Idle;
    ++m_requests;
    if (!needsRead) ++m_hits;
    if (entry->isLoaded()) return slot;

    if (!jobs) {
        m_readEnded.wait(lock, [&] { return entry->phase != Entry::Phase::Reading; });
        // Taking over a queued load means that a job can wait for an asset without deadlock. One
        // that was running and has failed may have begun before the caller wrote the file.
        if (!entry->isLoaded()) read(lock, entry);
    } else if (needsRead) {
        entry->phase = Entry::Phase::Queued;
        entry->statusWithoutView = LoadStatus::Loading;
        m_inFlight.insert(entry);
        lock.unlock();
        jobs->schedule(
            [cache = shared_from_this(), queued = std::weak_ptr(entry)] {
                if (const EntryPtr alive = queued.lock()) cache->runQueued(alive);
            },
            Threading::JobPriority::Background);
    }
    return slot;
}

Detail::Lease AssetCache::find(u32 id, const Detail::AssetKind& kind) {
    Lock lock(m_mutex);
    const auto found = m_byId.find(id);
    if (found == m_byId.end() || found->second->kind != &kind) return {};
    return lease(lock, found->second);
}

AssetCache::EntryPtr AssetCache::findOrAdd(Lock&, std::string_view name,
                                           const Detail::AssetKind& kind) {
    m_catalog->resolve(name, m_requestedPath);
    const std::string& path = m_requestedPath;
    std::vector<EntryPtr>& atPath = m_byPath[path];
    for (const EntryPtr& entry : atPath) {
        if (entry->kind != &kind || entry->overridden) continue;
        // An id can follow its asset to another folder, and a path cannot.
        if (entry->name == path && name != path) {
            const std::lock_guard slotLock(entry->mutex);
            entry->name = name;
        }
        return entry;
    }
    auto entry = std::make_shared<Entry>();
    do {
        entry->id = m_nextId++;
    } while (entry->id == kInvalidAssetId || !m_byId.emplace(entry->id, entry).second);
    entry->cache = weak_from_this();
    entry->place = m_used.insert(m_used.end(), entry);
    entry->kind = &kind;
    entry->name = name;
    entry->path = path;
    atPath.push_back(entry);
    return entry;
}

Detail::Lease AssetCache::lease(Lock& lock, const EntryPtr& entry) {
    if (entry->leases++ == 0) {
        ++entry->holds;
        markUsed(lock, *entry);
    }
    return Detail::Lease(entry);
}

void AssetCache::release(const std::shared_ptr<Detail::AssetSlot>& slot) {
    const auto entry = std::static_pointer_cast<Entry>(slot);
    Lock lock(m_mutex);
    --entry->holds;
    settle(lock, entry);
}

void AssetCache::runQueued(const EntryPtr& entry) {
    Lock lock(m_mutex);
    if (entry->phase == Entry::Phase::Queued) read(lock, entry);
}

void AssetCache::read(Lock& lock, const EntryPtr& entry) {
    entry->phase = Entry::Phase::Reading;
    m_inFlight.insert(entry);
    ++m_reads;
    auto asset = [&, catalog = m_catalog, path = entry->path] {
        lock.unlock();
        const Debug::EngineScope scope("Load asset", path);
        if (m_beforeRead && catalog->allows(path)) m_beforeRead(path);
        return catalog->load(path, *entry->kind);
    }();
    lock.lock();
    entry->phase = Entry::Phase::Idle;
    m_inFlight.erase(entry);
    m_readEnded.notify_all();

    if (asset) lock.freeLater(asset->view);
    if (entry->removed) return;
    if (asset) {
        accept(lock, entry, std::move(*asset));
    } else {
        fail(lock, *entry, asset.error().about(entry->name).message);
    }
    settle(lock, entry);
}

void AssetCache::reload(Lock& lock, const EntryPtr& entry) {
    // A read in progress may have the old bytes; one that is only queued will find the new.
    m_readEnded.wait(lock, [&] { return entry->phase != Entry::Phase::Reading; });
    if (m_closed || entry->removed || entry->phase == Entry::Phase::Queued) return;
    if (entry->holds == 0) return remove(lock, entry);
    read(lock, entry);
}

void AssetCache::accept(Lock& lock, const EntryPtr& entry, LoadedAsset asset) {
    entry->setError({});
    if (!entry->isLoaded()) {
        ++m_loadedOfType[static_cast<usize>(entry->kind->type)];
        install(lock, *entry, std::move(asset));
        if (m_bus) {
            m_bus->publishDeferred(
                OnAssetLoaded{entry->id, entry->kind->type, entry->name, entry->path});
        }
        return;
    }
#ifdef CF_DEBUG
    lock.freeLater(std::exchange(entry->reloaded, {}).view);
    if (asset.checksum == entry->current.checksum) {
        entry->current.stamp = asset.stamp;
        return;
    }
    entry->reloaded = std::move(asset);
    if (m_reloaded.empty() || m_reloaded.back().lock() != entry) m_reloaded.push_back(entry);
    m_hasReloaded = true;
#endif
}

void AssetCache::install(Lock& lock, Entry& entry, LoadedAsset asset) {
    m_bytes += asset.bytes - entry.current.bytes;
    lock.freeLater(std::exchange(entry.current, std::move(asset)).view);
    const std::lock_guard slotLock(entry.mutex);
    entry.pinnedView = entry.current.view;
    // Whoever sees a version must find a view that is at least as new.
    if (entry.version == 0) {
        entry.version = 1;
        entry.view = entry.current.view.get();
    } else {
        entry.view = entry.current.view.get();
        ++entry.version;
    }
}

void AssetCache::fail(Lock& lock, Entry& entry, std::string error) {
    const bool isNews = error != entry.error;
    entry.setError(error);
    entry.statusWithoutView = LoadStatus::Failed;
    if (!isNews || m_closed) return;
    if (m_bus) {
        m_bus->publishDeferred(
            OnAssetFailed{entry.id, entry.kind->type, entry.name, entry.path, error});
    }
    if (entry.isLoaded()) error += "; keeping the last good version";
    lock.warnLater(std::move(error));
}

void AssetCache::markUsed(Lock&, Entry& entry) {
    if (!std::exchange(entry.isUnused, false)) return;
    m_unusedBytes -= entry.current.bytes;
    m_used.splice(m_used.end(), m_unused, entry.place);
}

/// Caches or frees an entry that nobody is using, then meets the budget.
void AssetCache::settle(Lock& lock, const EntryPtr& entry) {
    if (entry->holds == 0 && entry->phase == Entry::Phase::Idle && !entry->removed) {
        const bool isFresh = entry->isLoaded() && entry->error.empty() && !entry->reloaded.view &&
                             !entry->overridden;
        if (isFresh && entry->kind->cachedWhenUnused && !m_closed) {
            entry->isUnused = true;
            m_unused.splice(m_unused.end(), m_used, entry->place);
            m_unusedBytes += entry->current.bytes;
        } else {
            remove(lock, entry);
        }
    }
    for (; m_bytes > m_maxBytes && !m_unused.empty(); ++m_evictions) {
        remove(lock, m_unused.front());
    }
}

/// For an entry without handles.
void AssetCache::remove(Lock& lock, EntryPtr entry) {
    if (std::exchange(entry->removed, true)) return;
    markUsed(lock, *entry);
    if (entry->isLoaded()) --m_loadedOfType[static_cast<usize>(entry->kind->type)];
    m_bytes -= entry->current.bytes;
    if (entry->phase == Entry::Phase::Queued) {
        entry->phase = Entry::Phase::Idle;
        m_inFlight.erase(entry);
    }
    m_used.erase(entry->place);
    m_byId.erase(entry->id);
    forgetPath(lock, entry);
    lock.freeLater(std::move(entry));
}

void AssetCache::forgetPath(Lock&, const EntryPtr& entry) {
    const auto atPath = m_byPath.find(entry->path);
    std::erase(atPath->second, entry);
    if (atPath->second.empty()) m_byPath.erase(atPath);
}

std::shared_ptr<const Catalog> AssetCache::catalog() const {
    const std::lock_guard lock(m_mutex);
    return m_catalog;
}

void AssetCache::setManifest(std::shared_ptr<const ManifestIndex> manifest) {
    Lock lock(m_mutex);
    Catalog next = *m_catalog;
    next.manifest = std::move(manifest);
    adopt(lock, std::move(next));
}

void AssetCache::addPack(std::shared_ptr<const MountedPack> pack) {
    Lock lock(m_mutex);
    std::vector<EntryPtr> stale;
    for (const auto& [id, entry] : m_byId) {
        const bool hasOldBytes = entry->isLoaded() || entry->phase == Entry::Phase::Reading;
        const bool isLoose = entry->current.stamp != IO::FileStamp();
        if (!hasOldBytes || (kLooseFilesFirst && isLoose)) continue;
        if (!pack->pack.findPath(entry->path)) continue;
        entry->overridden = true;
        if (entry->holds == 0) stale.push_back(entry);
    }
    for (EntryPtr& entry : stale) {
        remove(lock, std::move(entry));
    }
    Catalog next = *m_catalog;
    next.packs.insert(next.packs.begin(), std::move(pack));
    adopt(lock, std::move(next));
}

/// Reads again what the new catalog may help: assets that failed and, for hot reload, assets that
/// have moved.
void AssetCache::adopt(Lock& lock, Catalog next) {
    ++next.version;
    lock.freeLater(std::exchange(m_catalog, std::make_shared<Catalog>(std::move(next))));
    std::vector<EntryPtr> affected;
    for (const auto& [id, entry] : m_byId) {
        const bool hasMoved =
            kHotReload && entry->name != entry->path && !m_catalog->lists(entry->path);
        if (entry->isLoaded() && !hasMoved) continue;
        std::string path;
        m_catalog->resolve(entry->name, path);
        if (path != entry->path && m_catalog->lists(path)) {
            forgetPath(lock, entry);
            entry->path = std::move(path);
            m_byPath[entry->path].push_back(entry);
        } else if (entry->isLoaded()) {
            continue;
        }
        affected.push_back(entry);
    }
    for (const EntryPtr& entry : affected) {
        lock.freeLater(entry);
        if (kHotReload || !entry->isLoaded()) reload(lock, entry);
    }
}

void AssetCache::setEventBus(Events::EventBus* bus) {
    const std::lock_guard lock(m_mutex);
    m_bus = bus;
}

void AssetCache::collectGarbage() {
    const Debug::EngineScope scope("Collect assets");
    Lock lock(m_mutex);
    while (!m_unused.empty()) {
        remove(lock, m_unused.front());
    }
    for (const EntryPtr& entry : std::vector(m_inFlight.begin(), m_inFlight.end())) {
        if (entry->holds == 0) remove(lock, entry);
    }
}

CacheStats AssetCache::stats() const {
    const std::lock_guard lock(m_mutex);
    const auto count = [&](AssetType type) { return m_loadedOfType[static_cast<usize>(type)]; };
    const f64 hitRate = static_cast<f64>(m_hits) / static_cast<f64>(std::max<u64>(m_requests, 1));
    return {.totalCachedBytes = m_bytes,
            .maxCacheBytes = m_maxBytes,
            .textureCount = count(AssetType::Texture),
            .audioCount = count(AssetType::Audio),
            .pendingJobs = static_cast<u32>(m_inFlight.size()),
            .cacheHitRate = static_cast<f32>(hitRate),
            .meshCount = count(AssetType::Mesh),
            .shaderCount = count(AssetType::Shader),
            .unreferencedBytes = m_unusedBytes,
            .reads = m_reads,
            .evictions = m_evictions};
}

void AssetCache::close() {
    Lock lock(m_mutex);
    m_closed = true;
    m_bus = nullptr;
    for (const EntryPtr& entry : std::vector(m_inFlight.begin(), m_inFlight.end())) {
        if (entry->phase != Entry::Phase::Queued) continue;
        entry->phase = Entry::Phase::Idle;
        m_inFlight.erase(entry);
        fail(lock, *entry, entry->name + ": the AssetManager was destroyed before it was loaded");
        settle(lock, entry);
    }
    m_readEnded.wait(lock, [&] { return m_inFlight.empty(); });
    while (!m_unused.empty()) {
        remove(lock, m_unused.front());
    }
    lock.freeLater(std::exchange(m_catalog, std::make_shared<Catalog>()));
}

#ifdef CF_DEBUG

void AssetCache::fileChanged(const std::string& path) {
    Lock lock(m_mutex);
    const auto atPath = m_byPath.find(path);
    if (atPath == m_byPath.end()) return;
    for (const EntryPtr& entry : std::vector(atPath->second)) {
        lock.freeLater(entry);
        reload(lock, entry);
    }
}

std::vector<std::string> AssetCache::changedBelow(const std::filesystem::path& folder) const {
    std::unique_lock lock(m_mutex);
    const std::filesystem::path base = m_catalog->base;
    std::vector<std::pair<std::string, std::optional<IO::FileStamp>>> known;
    for (const auto& [id, entry] : m_byId) {
        const bool isSettled = entry->isLoaded() && entry->phase == Entry::Phase::Idle &&
                               entry->error.empty() && !entry->reloaded.view;
        if (!m_catalog->allows(entry->path)) continue;
        known.emplace_back(entry->path,
                           isSettled ? std::optional(entry->current.stamp) : std::nullopt);
    }
    lock.unlock();

    const std::string prefix = (folder / "").string();
    std::vector<std::string> changed;
    for (auto& [path, stamp] : known) {
        const std::filesystem::path file = IO::absolutePath(base / path);
        if (!file.native().starts_with(prefix)) continue;
        const auto now = IO::stampOf(file);
        if (stamp != (now ? *now : IO::FileStamp())) changed.push_back(std::move(path));
    }
    return changed;
}

void AssetCache::swapReloaded() {
    if (!m_hasReloaded) return;
    const Debug::EngineScope scope("Swap reloaded assets");
    Lock lock(m_mutex);
    m_hasReloaded = false;
    for (const auto& reloaded : std::exchange(m_reloaded, {})) {
        const EntryPtr entry = reloaded.lock();
        lock.freeLater(entry);
        if (!entry || entry->removed || !entry->reloaded.view) continue;
        install(lock, *entry, std::exchange(entry->reloaded, {}));
        if (m_bus) {
            m_bus->publishDeferred(OnAssetReloaded{entry->id, entry->kind->type, entry->name,
                                                   entry->path, entry->version});
        }
        settle(lock, entry);
    }
}

#endif

} // namespace Caffeine::Assets
