#include <caffeine/threading/JobSystem.hpp>

#include "support/Eventually.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <string>

namespace Caffeine::Threading {

using Testing::eventually;

TEST(JobSystem, FinishesEveryJobBeforeItIsDestroyed) {
    std::atomic<int> done = 0;
    {
        JobSystem jobs(3);
        for (int i = 0; i < 500; ++i) {
            jobs.schedule([&] { jobs.schedule([&] { ++done; }); });
        }
    }
    EXPECT_EQ(done, 500);
}

TEST(JobSystem, RunsHigherPrioritiesFirst) {
    JobSystem jobs(1);
    std::atomic<int> step = 0;
    std::string order;
    jobs.schedule([&] {
        step = 1;
        eventually([&] { return step == 2; });
    });
    ASSERT_TRUE(eventually([&] { return step == 1; }));
    jobs.schedule([&] { order += 'b', step = 3; }, JobPriority::Background);
    jobs.schedule([&] { order += 'n'; }, JobPriority::Normal);
    jobs.schedule([&] { order += 'c'; }, JobPriority::Critical);
    step = 2;
    ASSERT_TRUE(eventually([&] { return step == 3; }));
    EXPECT_EQ(order, "cnb");
}

TEST(JobSystem, WithNoWorkersRunsMoveOnlyDataAtOnce) {
    JobSystem jobs(0);
    int seen = 0;
    jobs.scheduleData(std::make_unique<int>(7), [&](auto& number) { seen = *number; });
    EXPECT_EQ(seen, 7);
}

TEST(JobSystem, NestedLoopsVisitEveryIndexOnce) {
    for (const u32 workers : {0U, 1U, 4U}) {
        JobSystem jobs(workers);
        std::vector<int> visits(20 * 101);
        jobs.parallelFor(20, 1, [&](usize row, usize) {
            jobs.parallelFor(101, 7, [&](usize begin, usize end) {
                for (usize i = begin; i < end; ++i) {
                    ++visits[row * 101 + i];
                }
            });
        });
        EXPECT_EQ(visits, std::vector<int>(visits.size(), 1)) << workers;
    }
}

TEST(JobSystem, AWaitingThreadHelpsANestedLoop) {
    JobSystem jobs(1);
    const auto caller = std::this_thread::get_id();
    std::atomic<int> outerStarted = 0;
    std::atomic<int> innerStarted = 0;
    // Each piece waits for its sibling, so both inner pieces run only if the caller takes one.
    const auto meet = [](std::atomic<int>& started) {
        ++started;
        EXPECT_TRUE(eventually([&] { return started == 2; }));
    };
    jobs.parallelFor(2, 1, [&](usize, usize) {
        meet(outerStarted);
        if (std::this_thread::get_id() == caller) return;
        jobs.parallelFor(2, 1, [&](usize, usize) { meet(innerStarted); });
    });
    EXPECT_EQ(innerStarted, 2);
}

TEST(JobSystem, ALoopRethrowsAndThePoolGoesOn) {
    JobSystem jobs(2);
    const auto throwing = [](usize begin, usize) {
        if (begin == 50) throw std::runtime_error("piece");
    };
    EXPECT_THROW(jobs.parallelFor(100, 1, throwing), std::runtime_error);
    std::atomic<usize> total = 0;
    jobs.parallelFor(100, 3, [&](usize begin, usize end) { total += end - begin; });
    EXPECT_EQ(total, 100U);
}

} // namespace Caffeine::Threading
