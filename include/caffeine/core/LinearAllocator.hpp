#pragma once

#include <caffeine/core/Buffer.hpp>

namespace Caffeine {

/// Hands out consecutive pieces of one block that it owns, and frees them all at once.
/// For one thread at a time.
class LinearAllocator {
public:
    explicit LinearAllocator(usize capacity) : m_block(capacity) {}

    /// Uninitialised memory, or nullptr if it does not fit. `alignment` is a power of two.
    void* allocate(usize size, usize alignment = alignof(std::max_align_t));
    /// Invalidates everything handed out. No destructor runs.
    void reset() { m_used = 0; }

    usize used() const { return m_used; }
    usize capacity() const { return m_block.size(); }

private:
    Buffer m_block;
    usize m_used = 0;
};

} // namespace Caffeine
