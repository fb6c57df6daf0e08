#include <caffeine/core/Array.hpp>
#include <caffeine/core/Color.hpp>
#include <caffeine/core/FixedString.hpp>
#include <caffeine/core/LinearAllocator.hpp>
#include <caffeine/core/Math.hpp>
#include <caffeine/core/PoolAllocator.hpp>

#include <gtest/gtest.h>

#include <set>

namespace Caffeine {

TEST(FixedString, CutsLongTextAtACharacterBoundary) {
    const FixedString<5> text = "ab\u2764";
    EXPECT_STREQ(text.c_str(), "ab");
    EXPECT_TRUE(text.truncated());
    const FixedString<6> fits = "ab\u2764";
    EXPECT_EQ(fits.view(), "ab\u2764");
    EXPECT_FALSE(fits.truncated());
}

TEST(Array, IteratesOverLiveElementsAndRefusesMoreThanItsCapacity) {
    Array<int, 2> numbers;
    EXPECT_TRUE(numbers.pushBack(7));
    EXPECT_EQ(std::vector<int>(numbers.begin(), numbers.end()), std::vector<int>{7});
    EXPECT_TRUE(numbers.pushBack(8));
    EXPECT_FALSE(numbers.pushBack(9));
    EXPECT_EQ(numbers[1], 8);
    numbers.clear();
    EXPECT_TRUE(numbers.empty());
}

TEST(Color, PacksWithRoundingAndClamping) {
    EXPECT_EQ(Color::YELLOW.packed(), 0xFF00FFFFU);
    EXPECT_EQ((Color{0.5f, -1.0f, 2.0f, NAN}.packed()), 0x00FF0080U);
}

TEST(Math, NormalizingZeroGivesZero) {
    EXPECT_EQ(normalized(Vec2{}), Vec2{});
    EXPECT_EQ(normalized(Vec3{0, 0, 4}), cross({1, 0, 0}, {0, 1, 0}));
}

TEST(Math, RectanglesThatOnlyTouchDoNotOverlap) {
    const Rect2D square{{0, 0}, {2, 2}};
    EXPECT_TRUE(square.overlaps({{1, 1}, {2, 2}}));
    EXPECT_FALSE(square.overlaps({{2, 0}, {2, 2}}));
}

TEST(LinearAllocator, AlignsAndRefusesWhatDoesNotFit) {
    LinearAllocator allocator(128);
    auto* first = static_cast<u8*>(allocator.allocate(1));
    EXPECT_EQ(allocator.allocate(64, 64), first + 64);
    EXPECT_EQ(allocator.allocate(1), nullptr);
    allocator.reset();
    EXPECT_EQ(allocator.allocate(SIZE_MAX), nullptr);
    EXPECT_EQ(allocator.allocate(128), first);
}

TEST(PoolAllocator, HandsOutEachSlotOnceAndReusesFreedOnes) {
    PoolAllocator pool(3, 3);
    const std::set<void*> slots{pool.allocate(), pool.allocate(), pool.allocate()};
    EXPECT_EQ(slots.size(), 3U);
    EXPECT_FALSE(slots.contains(nullptr));
    EXPECT_EQ(pool.allocate(), nullptr);
    pool.free(*slots.begin());
    EXPECT_EQ(pool.used(), 2U);
    EXPECT_EQ(pool.allocate(), *slots.begin());
}

} // namespace Caffeine
