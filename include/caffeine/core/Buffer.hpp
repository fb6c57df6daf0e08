#pragma once

#include <caffeine/core/Types.hpp>

#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

namespace Caffeine {

/// Bytes that someone else owns.
using Bytes = std::span<const u8>;

/// Owned bytes that start on a cache line. Unlike a vector, it does not clear what it allocates.
class Buffer {
public:
    static constexpr usize kAlignment = 64;

    Buffer() = default;
    explicit Buffer(usize size);
    static Buffer copyOf(Bytes bytes);
    static Buffer zeroed(usize size);

    Buffer(Buffer&& other) noexcept;
    Buffer& operator=(Buffer&& other) noexcept;
    ~Buffer();

    u8* data() { return m_data; }
    const u8* data() const { return m_data; }
    usize size() const { return m_size; }
    bool empty() const { return m_size == 0; }
    u8* begin() { return m_data; }
    u8* end() { return m_data + m_size; }
    const u8* begin() const { return m_data; }
    const u8* end() const { return m_data + m_size; }
    u8& operator[](usize index) { return m_data[index]; }
    u8 operator[](usize index) const { return m_data[index]; }

    /// Drops the bytes past `size`, which is at most size(). The memory stays allocated.
    void truncate(usize size);

private:
    u8* m_data = nullptr;
    usize m_size = 0;
};

inline Bytes asBytes(std::string_view text) {
    return {reinterpret_cast<const u8*>(text.data()), text.size()};
}

inline std::string_view asText(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The bytes of one plain value.
template <typename T>
Bytes bytesOf(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    return {reinterpret_cast<const u8*>(&value), sizeof(T)};
}

/// The bytes of every element of a vector, an array or a span.
template <typename Range>
Bytes bytesOfAll(const Range& elements) {
    static_assert(
        std::is_trivially_copyable_v<std::remove_reference_t<decltype(*elements.data())>>);
    return {reinterpret_cast<const u8*>(elements.data()),
            elements.size() * sizeof *elements.data()};
}

/// Reads a plain value from memory of any alignment.
template <typename T>
T loadUnaligned(const u8* from) {
    static_assert(std::is_trivially_copyable_v<T>);
    T value;
    std::memcpy(&value, from, sizeof(T));
    return value;
}

} // namespace Caffeine
