#pragma once

#include <caffeine/core/Types.hpp>

#include <cassert>
#include <utility>

namespace Caffeine {

/// Up to N default-constructible elements in inline storage. Iteration covers the live ones.
template <typename T, usize N>
class Array {
public:
    /// Returns false, and changes nothing, when the array is full.
    constexpr bool pushBack(T value) {
        if (full()) return false;
        m_items[m_size++] = std::move(value);
        return true;
    }
    constexpr void popBack() {
        assert(m_size > 0);
        m_items[--m_size] = T{};
    }
    constexpr void clear() {
        while (m_size > 0) {
            popBack();
        }
    }

    constexpr T& operator[](usize index) {
        assert(index < m_size);
        return m_items[index];
    }
    constexpr const T& operator[](usize index) const {
        assert(index < m_size);
        return m_items[index];
    }

    constexpr usize size() const { return m_size; }
    constexpr bool empty() const { return m_size == 0; }
    constexpr bool full() const { return m_size == N; }
    static constexpr usize capacity() { return N; }

    constexpr T* data() { return m_items; }
    constexpr const T* data() const { return m_items; }
    constexpr T* begin() { return m_items; }
    constexpr T* end() { return m_items + m_size; }
    constexpr const T* begin() const { return m_items; }
    constexpr const T* end() const { return m_items + m_size; }

private:
    T m_items[N] = {};
    usize m_size = 0;
};

} // namespace Caffeine
