#pragma once

#include <caffeine/core/Types.hpp>

#include <atomic>
#include <list>
#include <memory>
#include <new>
#include <utility>

namespace Caffeine::Events {

class EventBus;

/// The EventBus's store of deferred events: entries of any type, in order, in blocks that it owns
/// and reuses. Any thread may call push() and size(); one consumer thread calls the rest.
class EventQueue {
public:
    struct Entry {
        /// Publishes the entry on `bus`, unless that is null, and destroys it.
        void (*consume)(Entry& entry, EventBus* bus);
        Entry* next = nullptr;
    };

    /// Appends a `Derived`, which is an Entry, made from `value`.
    template <typename Derived, typename Value>
    void push(Value&& value) {
        const Lock lock(*this);
        void* place = m_free;
        if (!std::align(alignof(Derived), sizeof(Derived), place, m_freeBytes)) {
            place = startBlock(sizeof(Derived), alignof(Derived));
        }
        m_free = static_cast<std::byte*>(place) + sizeof(Derived);
        m_freeBytes -= sizeof(Derived);
        Entry* entry = ::new (place) Derived(std::forward<Value>(value));
        *m_incomingEnd = entry;
        m_incomingEnd = &entry->next;
        ++m_incomingCount;
    }

    usize size() const;

    /// Makes everything pushed so far available to pop().
    void collect();
    /// The oldest collected entry, or null. The caller consumes it before the next recycle().
    Entry* pop();
    /// Reuses the memory of the collected entries, if all have been popped.
    void recycle();

private:
    /// A spin lock: it is held for one move constructor, and costs half of what a mutex does.
    class Lock {
    public:
        explicit Lock(const EventQueue& queue) : m_locked(queue.m_locked) {
            if (m_locked.exchange(true, std::memory_order_acquire)) contend(m_locked);
        }
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock() { m_locked.store(false, std::memory_order_release); }

    private:
        static void contend(std::atomic<bool>& locked);
        std::atomic<bool>& m_locked;
    };

    struct Block {
        std::unique_ptr<std::byte[]> bytes;
        usize size;
    };

    void* startBlock(usize size, usize alignment);

    mutable std::atomic<bool> m_locked = false;
    std::byte* m_free = nullptr;
    usize m_freeBytes = 0;
    Entry* m_incoming = nullptr;
    Entry** m_incomingEnd = &m_incoming;
    usize m_incomingCount = 0;
    std::list<Block> m_incomingBlocks;
    std::list<Block> m_spareBlocks;

    // The consumer's alone, but for the count.
    Entry* m_collected = nullptr;
    Entry** m_collectedEnd = &m_collected;
    std::atomic<usize> m_collectedCount = 0;
    std::list<Block> m_collectedBlocks;
};

inline EventQueue::Entry* EventQueue::pop() {
    Entry* entry = m_collected;
    if (!entry) return nullptr;
    m_collected = entry->next;
    m_collectedCount.store(m_collectedCount.load(std::memory_order_relaxed) - 1,
                           std::memory_order_relaxed);
    return entry;
}

} // namespace Caffeine::Events
