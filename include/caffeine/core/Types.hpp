#pragma once

#include <cstddef>
#include <cstdint>

namespace Caffeine {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using f32 = float;
using f64 = double;
using c8 = char;
using usize = std::size_t;
using isize = std::ptrdiff_t;

/// The next multiple of `alignment`, which is a power of two, at or above `value`.
constexpr usize alignUp(usize value, usize alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

} // namespace Caffeine
