#include <caffeine/events/EventQueue.hpp>

#include <algorithm>
#include <chrono>
#include <thread>

namespace Caffeine::Events {

void EventQueue::Lock::contend(std::atomic<bool>& locked) {
    constexpr u32 kSpins = 200;
    constexpr u32 kYields = 20;
    for (u32 tries = 0;
         locked.load(std::memory_order_relaxed) || locked.exchange(true, std::memory_order_acquire);
         ++tries) {
        // Yielding does not let a holder of lower priority run; sleeping does.
        if (tries >= kSpins + kYields) {
            std::this_thread::sleep_for(std::chrono::microseconds(20));
        } else if (tries >= kSpins) {
            std::this_thread::yield();
        }
    }
}

void* EventQueue::startBlock(usize size, usize alignment) {
    constexpr usize kBlockBytes = 16 * 1024;
    const usize needed = std::max(kBlockBytes, size + alignment);
    auto best = m_spareBlocks.end();
    for (auto block = m_spareBlocks.begin(); block != m_spareBlocks.end(); ++block) {
        if (block->size >= needed && (best == m_spareBlocks.end() || block->size < best->size)) {
            best = block;
        }
        if (block->size == needed) break;
    }
    if (best == m_spareBlocks.end()) {
        m_incomingBlocks.push_back({std::make_unique<std::byte[]>(needed), needed});
    } else {
        m_incomingBlocks.splice(m_incomingBlocks.end(), m_spareBlocks, best);
    }
    void* place = m_incomingBlocks.back().bytes.get();
    m_freeBytes = m_incomingBlocks.back().size;
    return std::align(alignment, size, place, m_freeBytes);
}

usize EventQueue::size() const {
    const Lock lock(*this);
    return m_incomingCount + m_collectedCount.load(std::memory_order_relaxed);
}

void EventQueue::collect() {
    const Lock lock(*this);
    if (!m_incoming) return;
    if (!m_collected) m_collectedEnd = &m_collected;
    *m_collectedEnd = std::exchange(m_incoming, nullptr);
    m_collectedEnd = std::exchange(m_incomingEnd, &m_incoming);
    m_collectedCount += std::exchange(m_incomingCount, 0);
    m_collectedBlocks.splice(m_collectedBlocks.end(), m_incomingBlocks);
    m_free = nullptr;
    m_freeBytes = 0;
}

void EventQueue::recycle() {
    if (m_collected || m_collectedBlocks.empty()) return;
    const Lock lock(*this);
    m_spareBlocks.splice(m_spareBlocks.begin(), m_collectedBlocks);
}

} // namespace Caffeine::Events
