#pragma once

#include <caffeine/assets/AssetTypes.hpp>

#include <atomic>
#include <memory>
#include <mutex>

namespace Caffeine::Assets {

class AssetCache;
class AssetManager;

namespace Detail {

/// How one type of view is loaded.
struct AssetKind;

/// Defined for Texture, AudioClip, AudioStream, ShaderBlob and Mesh3D.
template <typename T>
const AssetKind& kindOf();

/// What the handles of one asset share. Only the manager writes to it, but for the count of leases.
struct AssetSlot {
    u32 id = kInvalidAssetId;
    std::weak_ptr<AssetCache> cache;
    std::atomic<u32> leases = 0;
    std::atomic<const void*> view = nullptr;
    std::atomic<LoadStatus> statusWithoutView = LoadStatus::Loading;
    std::atomic<u32> version = 0;

    mutable std::mutex mutex; ///< Guards the rest.
    std::shared_ptr<const void> pinnedView;
    std::string name;
    std::string error;
};

/// One count on a slot. Only the first and the last involve the cache, and none allocates.
class Lease {
public:
    Lease() = default;
    /// Takes over a count that the cache has added.
    explicit Lease(std::shared_ptr<AssetSlot> slot) : m_slot(std::move(slot)) {}
    Lease(const Lease& other) : m_slot(other.m_slot) {
        if (m_slot) ++m_slot->leases;
    }
    Lease(Lease&&) noexcept = default;
    // Not one operator that takes a value: in a template, clang 14 never destroys that of `= {}`.
    Lease& operator=(const Lease& other) {
        if (this != &other) *this = Lease(other);
        return *this;
    }
    Lease& operator=(Lease&& other) noexcept {
        Lease taken(std::move(other));
        m_slot.swap(taken.m_slot);
        return *this;
    }
    ~Lease() {
        if (m_slot && --m_slot->leases == 0) release();
    }

    /// Both are empty if there is no such asset of that kind.
    static Lease find(AssetManager* manager, u32 id, const AssetKind& kind);
    static Lease find(const std::weak_ptr<AssetCache>& cache, u32 id, const AssetKind& kind);

    explicit operator bool() const { return m_slot != nullptr; }
    const AssetSlot* operator->() const { return m_slot.get(); }

private:
    void release() const;

    std::shared_ptr<AssetSlot> m_slot;
};

} // namespace Detail

/// A counted reference to an asset, which stays in memory while any handle to it lives.
///
/// Any number of threads may use one asset through their own handles, or through the const methods
/// of one. get(), isReady(), status() and version() take no lock. Dropping an asset's last handle
/// locks the manager and may free memory. A handle may outlive its manager, and then keeps what it
/// had loaded.
template <typename T>
class AssetHandle {
    static_assert(std::is_same_v<decltype(T::kType), const AssetType>, "not an asset type");

public:
    AssetHandle() = default;
    /// Another handle to the asset with this id(). Empty if that has been freed or is not a T.
    AssetHandle(AssetManager* mgr, u32 id)
        : m_slot(Detail::Lease::find(mgr, id, Detail::kindOf<T>())) {}

    /// Whether it refers to an asset, in whatever state.
    bool isValid() const { return static_cast<bool>(m_slot); }
    bool isReady() const { return get() != nullptr; }
    /// The same as isReady().
    explicit operator bool() const { return isReady(); }

    /// The asset, or nullptr while it is loading or if it failed. Valid while this handle lives
    /// and until the next tick(); pin() holds it longer.
    const T* get() const {
        return m_slot ? static_cast<const T*>(m_slot->view.load(std::memory_order_acquire))
                      : nullptr;
    }

    /// The present version, or null. It stays valid through reloads, garbage collection and the
    /// end of the manager. A pin is not a handle: it does not keep the asset in the cache.
    std::shared_ptr<const T> pin() const {
        if (!m_slot) return nullptr;
        const std::lock_guard lock(m_slot->mutex);
        return std::static_pointer_cast<const T>(m_slot->pinnedView);
    }

    /// Unloaded for an empty handle. Once Loaded, an asset stays so.
    LoadStatus status() const {
        if (!m_slot) return LoadStatus::Unloaded;
        return isReady() ? LoadStatus::Loaded : m_slot->statusWithoutView.load();
    }

    /// A name that the asset was asked for by, an id rather than a path; empty for an empty handle.
    std::string name() const {
        if (!m_slot) return {};
        const std::lock_guard lock(m_slot->mutex);
        return m_slot->name;
    }

    /// Why the latest load or reload failed, with the asset's name; empty if it did not.
    std::string error() const {
        if (!m_slot) return {};
        const std::lock_guard lock(m_slot->mutex);
        return m_slot->error;
    }

    /// 0 until the asset is loaded, then 1, and one more for each reload.
    u32 version() const { return isReady() ? m_slot->version.load() : 0; }
    /// The same for all handles to one asset, and not reused when that is freed.
    u32 id() const { return m_slot ? m_slot->id : kInvalidAssetId; }
    /// Empties the handle.
    void reset() { m_slot = {}; }

    /// Remembers an asset without keeping it in memory.
    class Weak {
    public:
        Weak() = default;
        explicit Weak(const AssetHandle& handle) : m_id(handle.id()) {
            if (handle.m_slot) m_cache = handle.m_slot->cache;
        }
        /// Empty once the asset has been freed or its manager is gone. It locks the manager.
        AssetHandle lock() const {
            return AssetHandle(Detail::Lease::find(m_cache, m_id, Detail::kindOf<T>()));
        }

    private:
        std::weak_ptr<AssetCache> m_cache;
        u32 m_id = kInvalidAssetId;
    };

private:
    friend class AssetManager;
    explicit AssetHandle(Detail::Lease slot) : m_slot(std::move(slot)) {}

    Detail::Lease m_slot;
};

} // namespace Caffeine::Assets
