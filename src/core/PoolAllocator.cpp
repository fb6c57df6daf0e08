#include <caffeine/core/PoolAllocator.hpp>

#include <algorithm>
#include <cassert>

namespace Caffeine {

// A free slot holds the address of the next free one.
PoolAllocator::PoolAllocator(usize slotSize, usize slotCount)
    : m_stride(alignUp(std::max(slotSize, sizeof(void*)), alignof(std::max_align_t))),
      m_block(m_stride * slotCount), m_used(slotCount) {
    for (usize slot = slotCount; slot-- > 0;) {
        free(m_block.data() + slot * m_stride);
    }
}

void* PoolAllocator::allocate() {
    void* slot = m_firstFree;
    if (!slot) return nullptr;
    std::memcpy(&m_firstFree, slot, sizeof(void*));
    ++m_used;
    return slot;
}

void PoolAllocator::free(void* slot) {
    if (!slot) return;
    assert(slot >= m_block.begin() && slot < m_block.end());
    std::memcpy(slot, &m_firstFree, sizeof(void*));
    m_firstFree = slot;
    --m_used;
}

} // namespace Caffeine
