#pragma once

#include <caffeine/assets/AssetManager.hpp>

#include "assets/Catalog.hpp"

#include <condition_variable>
#include <list>
#include <unordered_set>

namespace Caffeine::Assets {

/// The state of every asset that is loaded, loading or held by a handle. Any thread may call any
/// method. Jobs share it with the manager, so it may outlive that. No file is read and
/// no asset is freed while its lock is held.
class AssetCache : public std::enable_shared_from_this<AssetCache> {
public:
    /// Is told each path before it is read, on the thread that reads it.
    using ReadObserver = std::function<void(const std::string& path)>;

    AssetCache(Catalog catalog, u64 maxBytes, ReadObserver beforeRead);

    /// Loads on `jobs`, or before it returns if that is null.
    Detail::Lease request(std::string_view name, const Detail::AssetKind& kind,
                          Threading::JobSystem* jobs);
    Detail::Lease find(u32 id, const Detail::AssetKind& kind);
    /// For whoever has brought a slot's count of leases to zero.
    void release(const std::shared_ptr<Detail::AssetSlot>& slot);

    std::shared_ptr<const Catalog> catalog() const;
    /// Both try the Failed assets again, on this thread.
    void setManifest(std::shared_ptr<const ManifestIndex> manifest);
    void addPack(std::shared_ptr<const MountedPack> pack);

    void setEventBus(Events::EventBus* bus);
    void collectGarbage();
    CacheStats stats() const;
    /// Ends all loading, and returns once no thread is reading.
    void close();

#ifdef CF_DEBUG
    /// Reads again, on this thread, the held assets at a path; forgets the others.
    void fileChanged(const std::string& path);
    /// The paths of the assets whose files lie below `folder` and are not those that were read.
    std::vector<std::string> changedBelow(const std::filesystem::path& folder) const;
    /// Gives the handles what has been read again.
    void swapReloaded();
#endif

private:
    struct Entry;
    class Lock;
    using EntryPtr = std::shared_ptr<Entry>;

    // Those that take a Lock need it held; read() and reload() release it for a while.
    EntryPtr findOrAdd(Lock& lock, std::string_view name, const Detail::AssetKind& kind);
    Detail::Lease lease(Lock& lock, const EntryPtr& entry);
    void runQueued(const EntryPtr& entry);
    void read(Lock& lock, const EntryPtr& entry);
    void reload(Lock& lock, const EntryPtr& entry);
    void accept(Lock& lock, const EntryPtr& entry, LoadedAsset asset);
    void install(Lock& lock, Entry& entry, LoadedAsset asset);
    void fail(Lock& lock, Entry& entry, std::string error);
    void markUsed(Lock& lock, Entry& entry);
    void settle(Lock& lock, const EntryPtr& entry);
    void remove(Lock& lock, EntryPtr entry);
    void forgetPath(Lock& lock, const EntryPtr& entry);
    void adopt(Lock& lock, Catalog next);

    const u64 m_maxBytes;
    const ReadObserver m_beforeRead;

    mutable std::mutex m_mutex;
    std::condition_variable m_readEnded;
    std::shared_ptr<const Catalog> m_catalog;
    Events::EventBus* m_bus = nullptr;
    bool m_closed = false;

    u32 m_nextId = 0;
    HashMap<u32, EntryPtr> m_byId;
    StringMap<std::vector<EntryPtr>> m_byPath; // one for each kind, and those that packs overrode
    std::unordered_set<EntryPtr> m_inFlight;
    // Each entry has a node in one of these two, and moves between them without allocating.
    std::list<EntryPtr> m_used;
    std::list<EntryPtr> m_unused; // loaded and without handles, longest unused first
    std::string m_requestedPath;  // kept for its memory

    std::array<u32, 4> m_loadedOfType{};
    u64 m_bytes = 0;
    u64 m_unusedBytes = 0;
    u64 m_requests = 0;
    u64 m_hits = 0;
    u64 m_reads = 0;
    u64 m_evictions = 0;

#ifdef CF_DEBUG
    std::vector<std::weak_ptr<Entry>> m_reloaded;
    std::atomic<bool> m_hasReloaded = false;
#endif
};

} // namespace Caffeine::Assets
