#include <caffeine/core/LinearAllocator.hpp>

#include <memory>

namespace Caffeine {

void* LinearAllocator::allocate(usize size, usize alignment) {
    void* start = m_block.data() + m_used;
    usize left = capacity() - m_used;
    if (!std::align(alignment, size, start, left)) return nullptr;
    m_used = capacity() - left + size;
    return start;
}

} // namespace Caffeine
