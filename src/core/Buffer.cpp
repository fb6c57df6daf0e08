#include <caffeine/core/Buffer.hpp>

#include "core/HugePages.hpp"

#include <algorithm>
#include <cassert>
#include <new>
#include <utility>

namespace Caffeine {

Buffer::Buffer(usize size)
    : m_data(static_cast<u8*>(::operator new (size, std::align_val_t{kAlignment}))), m_size(size) {
    // Faulting in and freeing small pages is the part of a very large cook that threads share
    // worst.
    constexpr usize kHugeBytes = usize{32} << 20;
    if (size >= kHugeBytes) preferHugePages(m_data, size);
}

Buffer Buffer::copyOf(Bytes bytes) {
    Buffer buffer(bytes.size());
    std::copy(bytes.begin(), bytes.end(), buffer.begin());
    return buffer;
}

Buffer Buffer::zeroed(usize size) {
    Buffer buffer(size);
    std::fill(buffer.begin(), buffer.end(), u8{0});
    return buffer;
}

Buffer::Buffer(Buffer&& other) noexcept
    : m_data(std::exchange(other.m_data, nullptr)), m_size(std::exchange(other.m_size, 0)) {}

Buffer& Buffer::operator=(Buffer&& other) noexcept {
    Buffer taken(std::move(other));
    std::swap(m_data, taken.m_data);
    std::swap(m_size, taken.m_size);
    return *this;
}

Buffer::~Buffer() {
    ::operator delete (m_data, std::align_val_t{kAlignment});
}

void Buffer::truncate(usize size) {
    assert(size <= m_size);
    m_size = size;
}

} // namespace Caffeine
