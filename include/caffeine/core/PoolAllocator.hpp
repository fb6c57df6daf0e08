#pragma once

#include <caffeine/core/Buffer.hpp>

namespace Caffeine {

/// A fixed number of equal slots in one block that it owns, each taken and returned in constant
/// time. Slots are aligned for any scalar type. For one thread at a time.
class PoolAllocator {
public:
    PoolAllocator(usize slotSize, usize slotCount);

    /// An uninitialised slot, or nullptr when all are taken.
    void* allocate();
    /// Takes back a slot from allocate(); nullptr is ignored. No destructor runs.
    void free(void* slot);

    usize used() const { return m_used; }
    usize capacity() const { return m_block.size() / m_stride; }

private:
    usize m_stride;
    Buffer m_block;
    void* m_firstFree = nullptr;
    usize m_used = 0;
};

} // namespace Caffeine
