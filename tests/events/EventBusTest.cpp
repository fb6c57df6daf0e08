#include <caffeine/debug/Profiler.hpp>
#include <caffeine/events/EventBus.hpp>

#include "support/AllocationCounter.hpp"
#include "support/Eventually.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>

namespace Caffeine::Testing {

using namespace Events;

namespace {

struct Ping {
    int value;
};

struct Pong {
    int value;
};

using Ints = std::vector<int>;

class Bus : public ::testing::Test {
protected:
    /// Subscribes a listener that notes the event's value plus `offset`.
    template <typename T = Ping>
    ListenerHandle note(int offset = 0) {
        return bus.subscribe<T>([this, offset](const T& e) { seen.push_back(e.value + offset); });
    }

    /// What a listener gets of `event` by way of the queue.
    template <typename T>
    T carried(const T& event) {
        T received{};
        const Subscription listener = bus.subscribeScoped<T>([&](const T& e) { received = e; });
        bus.publishDeferred(event);
        bus.dispatch();
        return received;
    }

    Ints seen;
    EventBus bus;
};

TEST_F(Bus, PublishCallsTheTypesListenersAtOnceAndInOrder) {
    bus.publish(Ping{9});
    note(10);
    note<Pong>(20);
    note(30);
    bus.publish(Ping{1});
    EXPECT_EQ(seen, (Ints{11, 31}));
    bus.publish(Pong{2});
    bus.publish(OnDeath{});
    EXPECT_EQ(seen, (Ints{11, 31, 22}));
}

TEST_F(Bus, UnsubscribeRemovesOnlyThatListener) {
    note(10);
    const ListenerHandle middle = note(20);
    note(30);
    bus.publishDeferred(Ping{2});
    for (const ListenerHandle handle : {middle, middle, kNoListener, ListenerHandle{9999}}) {
        bus.unsubscribe(handle);
    }
    bus.publish(Ping{1});
    bus.dispatch();
    EXPECT_EQ(seen, (Ints{11, 31, 12, 32}));
}

TEST_F(Bus, HandlesAreNeverReused) {
    std::set<ListenerHandle> handles{kNoListener};
    for (int i = 0; i < 100; ++i) {
        const ListenerHandle handle = i % 2 ? note() : note<Pong>();
        EXPECT_TRUE(handles.insert(handle).second);
        if (i % 3 == 0) bus.unsubscribe(handle);
        if (i % 10 == 0) bus.clear();
    }
    EXPECT_EQ(bus.subscribe<Ping>(nullptr), kNoListener);
}

TEST_F(Bus, TypeIdsAreDenseAndStable) {
    struct First {};
    struct Second {};
    const u32 first = eventTypeId<First>();
    EXPECT_EQ(eventTypeId<Second>(), first + 1);
    EXPECT_EQ(eventTypeId<const First>(), first);
}

TEST_F(Bus, DeferredEventsOfMixedTypesWaitThenArriveInOrder) {
    note();
    note<Pong>(10);
    bus.publishDeferred(Ping{1});
    bus.publishDeferred(Pong{2});
    bus.publishDeferred(OnDeath{});
    bus.publishDeferred(Ping{3});
    EXPECT_EQ(seen, Ints{});
    EXPECT_EQ(bus.pendingCount(), 4U);
    bus.dispatch();
    EXPECT_EQ(bus.pendingCount(), 0U);
    bus.dispatch();
    EXPECT_EQ(seen, (Ints{1, 12, 3}));
}

TEST_F(Bus, CarriesThePredefinedEvents) {
    EXPECT_EQ(carried(OnEntityCreated{.entityId = 1}).entityId, 1U);
    EXPECT_EQ(carried(OnEntityDestroyed{.entityId = 2}).entityId, 2U);
    EXPECT_EQ(carried(OnCollision2D{1, 2, {3, 4}, {0, 1}, 5}).contactPoint, (Vec2{3, 4}));
    EXPECT_TRUE(carried(OnTrigger2D{1, 2, true}).entered);
    EXPECT_EQ(carried(OnHealthChanged{1, 90, 80, 100}).currentHealth, 80);
    EXPECT_EQ(carried(OnDeath{1, 2}).killerEntityId, 2U);
    EXPECT_EQ(carried(OnScoreChanged{1, 10, 7, -3}).delta, -3);
    EXPECT_EQ(std::string(carried(OnLevelLoaded{1, "cellar"}).levelName), "cellar");
    EXPECT_EQ(carried(OnLevelUnloaded{4}).levelId, 4U);
    EXPECT_EQ(carried(OnActionPressed{5, 6}).actionId, 5U);
    EXPECT_EQ(carried(OnActionReleased{5, 6}).playerId, 6U);
}

TEST_F(Bus, DeferredEventsMayBeMoveOnlyLargeOrOverAligned) {
    struct alignas(256) Aligned {
        int value;
    };
    using Large = std::array<int, 20'000>;
    bus.subscribe<std::unique_ptr<int>>([&](const auto& e) { seen.push_back(*e); });
    bus.subscribe<Large>([&](const Large& e) { seen.push_back(e.back()); });
    bus.subscribe<Aligned>([&](const Aligned& e) {
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&e) % 256, 0U);
        seen.push_back(e.value);
    });
    Ints expected;
    for (int i = 0; i < 100; ++i) {
        bus.publishDeferred(std::make_unique<int>(i));
        bus.publishDeferred(Aligned{-i});
        expected.insert(expected.end(), {i, -i});
        if (i % 40 != 0) continue;
        Large large{};
        expected.push_back(large.back() = 1000 + i);
        bus.publishDeferred(large);
    }
    bus.dispatch();
    EXPECT_EQ(seen, expected);
}

TEST_F(Bus, ReleasesEventsWhenDeliveredClearedOrDestroyed) {
    const auto owned = std::make_shared<int>();
    bus.publishDeferred(owned);
    EXPECT_EQ(owned.use_count(), 2);
    bus.dispatch();
    bus.publishDeferred(owned);
    bus.clear();
    EventBus().publishDeferred(owned);
    EXPECT_EQ(owned.use_count(), 1);
}

TEST_F(Bus, EventsQueuedDuringDispatchWaitForTheNext) {
    bus.subscribe<Ping>([&](const Ping& e) {
        bus.publishDeferred(Ping{e.value + 1});
        bus.dispatch();
        seen.push_back(e.value);
    });
    bus.publishDeferred(Ping{1});
    bus.publishDeferred(Ping{10});
    bus.dispatch();
    EXPECT_EQ(seen, (Ints{1, 10}));
    bus.dispatch();
    EXPECT_EQ(seen, (Ints{1, 10, 2, 11}));
}

TEST_F(Bus, ClearRemovesListenersAndEvents) {
    note();
    bus.publishDeferred(Ping{1});
    bus.clear();
    EXPECT_EQ(bus.pendingCount(), 0U);
    note(10);
    bus.dispatch();
    bus.publish(Ping{2});
    EXPECT_EQ(seen, Ints{12});
}

TEST_F(Bus, PublishNests) {
    bus.subscribe<Ping>([&](const Ping& e) {
        if (e.value > 0) bus.publish(Ping{e.value - 1});
    });
    note();
    bus.publish(Ping{2});
    EXPECT_EQ(seen, (Ints{0, 1, 2}));
}

TEST_F(Bus, ListenersChangedDuringAPublishMissIt) {
    ListenerHandle self = 0;
    ListenerHandle next = 0;
    const auto captured = std::make_shared<int>(7);
    self = bus.subscribe<Ping>([&, captured](const Ping&) {
        bus.unsubscribe(self);
        bus.unsubscribe(next);
        note(30);
        EXPECT_EQ(captured.use_count(), 2);
    });
    next = note(10);
    note(20);
    bus.publish(Ping{1});
    EXPECT_EQ(captured.use_count(), 1);
    bus.publish(Ping{2});
    EXPECT_EQ(seen, (Ints{21, 22, 32}));
}

TEST_F(Bus, ClearFromAListenerEndsTheDispatchAndKeepsItsEvent) {
    const std::string text(100, 'a');
    bus.subscribe<std::string>([&](const std::string& e) {
        bus.clear();
        note();
        for (int i = 0; i < 10; ++i) {
            bus.publishDeferred(Ping{2});
        }
        EXPECT_EQ(e, text);
    });
    bus.subscribe<std::string>([](const std::string&) { ADD_FAILURE(); });
    bus.publishDeferred(text);
    bus.publishDeferred(Ping{1});
    bus.dispatch();
    EXPECT_EQ(seen, Ints{});
    bus.dispatch();
    EXPECT_EQ(seen, Ints(10, 2));
}

TEST_F(Bus, AListenerThatThrowsLosesNoOtherEvent) {
    bus.subscribe<Ping>([](const Ping& e) {
        if (e.value == 2) throw std::runtime_error("two");
    });
    note();
    EXPECT_THROW(bus.publish(Ping{2}), std::runtime_error);
    for (const int value : {1, 2, 3}) {
        bus.publishDeferred(Ping{value});
    }
    EXPECT_THROW(bus.dispatch(), std::runtime_error);
    EXPECT_EQ(bus.pendingCount(), 1U);
    bus.publishDeferred(Ping{4});
    bus.dispatch();
    EXPECT_EQ(seen, (Ints{1, 3, 4}));
}

TEST_F(Bus, AnEventThatCannotBeMovedIsNotQueued) {
    struct Stubborn {
        Stubborn() = default;
        Stubborn(const Stubborn&) { throw std::runtime_error("no"); }
    };
    EXPECT_THROW(bus.publishDeferred(Stubborn{}), std::runtime_error);
    EXPECT_EQ(bus.pendingCount(), 0U);
    EXPECT_EQ(carried(Ping{1}).value, 1);
}

TEST_F(Bus, ASubscriptionEndsWithItsOwner) {
    {
        Subscription first(bus, note(10));
        Subscription second(bus, note(20));
        Subscription(bus, note(30)).release();
        first = std::move(second);
        const Subscription last = std::move(first);
        bus.publish(Ping{1});
    }
    bus.publish(Ping{2});
    EXPECT_EQ(seen, (Ints{21, 31, 32}));
}

TEST_F(Bus, ASubscriptionMayOutliveTheBusOrBelongToAListener) {
    auto other = std::make_unique<EventBus>();
    Subscription survivor = other->subscribeScoped<Ping>([](const Ping&) {});
    other.reset();
    survivor.reset();
    EXPECT_EQ(survivor.handle(), kNoListener);

    bus.unsubscribe(
        bus.subscribe<Pong>([owned = std::make_shared<Subscription>(bus, note())](const Pong&) {}));
    bus.publish(Ping{1});
    EXPECT_EQ(seen, Ints{});
}

TEST_F(Bus, EightThreadsDeferWhileItDispatches) {
    constexpr int kThreads = 8;
    constexpr int kEach = 1250;
    note();
    std::vector<std::jthread> threads(kThreads);
    for (int t = 0; t < kThreads; ++t) {
        threads[t] = std::jthread([this, t] {
            for (int i = 0; i < kEach; ++i) {
                bus.publishDeferred(Ping{t * kEach + i});
                EXPECT_LE(bus.pendingCount(), usize{kThreads} * kEach);
            }
        });
    }
    ASSERT_TRUE(eventually([&] {
        bus.dispatch();
        return seen.size() == usize{kThreads} * kEach;
    }));
    std::array<int, kThreads> next{};
    for (const int value : seen) {
        ASSERT_EQ(value % kEach, next[value / kEach]++);
    }
}

TEST_F(Bus, ASteadyFrameDoesNotAllocate) {
    int calls = 0;
    bus.subscribe<Ping>([&](const Ping&) { bus.publishDeferred(OnLevelLoaded{}); });
    bus.subscribe<OnLevelLoaded>([&](const OnLevelLoaded&) { ++calls; });
    const auto runFrames = [&] {
        for (int i = 1; i <= 4000; ++i) {
            bus.publish(Ping{i});
            bus.publishDeferred(Ping{i});
            if (i % 1000 == 0) bus.dispatch();
        }
    };
    const AllocationCounter warming;
    runFrames();
    EXPECT_GT(warming.allocations(), 0U);
    const AllocationCounter steady;
    runFrames();
    EXPECT_EQ(steady.allocations() + steady.frees(), 0U);
    EXPECT_EQ(calls, 15'000);
}

TEST_F(Bus, DispatchIsOnTheTimeline) {
    Debug::Profiler& profiler = Debug::Profiler::instance();
    profiler.setEnabled(true);
    profiler.reset();
    carried(Ping{1});
    ASSERT_EQ(profiler.scopes().size(), 1U);
    EXPECT_STREQ(profiler.scopes()[0].name, "EventBus::dispatch");
}

} // namespace
} // namespace Caffeine::Testing
