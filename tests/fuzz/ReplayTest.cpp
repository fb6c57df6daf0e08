#include <caffeine/io/File.hpp>

#include "fuzz/Targets.hpp"
#include "support/Expect.hpp"
#include "support/Locations.hpp"

namespace Caffeine::Testing::Fuzz {

void PrintTo(const Target& target, std::ostream* out) {
    *out << target.name;
}

class Replay : public ::testing::TestWithParam<Target> {};

TEST_P(Replay, AcceptsItsSeedsAndSurvivesTheirDamage) {
    constexpr usize kPlaces = 8;
    const Inputs seeds = GetParam().seeds();
    ASSERT_FALSE(seeds.empty());
    for (usize number = 0; number < seeds.size(); ++number) {
        SCOPED_TRACE("seed " + std::to_string(number));
        const Bytes seed = asBytes(seeds[number]);
        EXPECT_EQ(GetParam().run(Buffer::copyOf(seed)).error().message, "");
        for (usize at = 0; at < seed.size(); at += seed.size() / kPlaces + 1) {
            Buffer flipped = Buffer::copyOf(seed);
            flipped[at] ^= 0xFF;
            EXPECT_NO_THROW((void)GetParam().run(flipped)) << "flipped at " << at;
            EXPECT_NO_THROW((void)GetParam().run(Buffer::copyOf(seed.first(at))))
                << "cut at " << at;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Replay, ::testing::ValuesIn(allTargets()));

} // namespace Caffeine::Testing::Fuzz
