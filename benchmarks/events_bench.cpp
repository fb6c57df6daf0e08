// The event bus against a bare call of the same listener through std::function.

#include <caffeine/events/EventBus.hpp>

#include "SideBySide.hpp"

namespace {

using namespace Caffeine;
using namespace Caffeine::Benchmarks;
using Events::OnDeath;

constexpr u32 kEventsPerFrame = 1000;

struct OneListener {
    u32 lastVictim = 0;
    std::function<void(const OnDeath&)> listener = [this](const OnDeath& event) {
        lastVictim = event.entityId;
    };
    Events::EventBus bus;

    OneListener() {
        bus.subscribe<OnDeath>(listener);
        benchmark::DoNotOptimize(this);
    }

    auto bareCalls() {
        return repeated(kEventsPerFrame, [this](u32 i) { listener(OnDeath{i, 1}); });
    }
};

void publish(benchmark::State& state) {
    OneListener setup;
    compareSideBySide(state, 2.5, kEventsPerFrame,
                      repeated(kEventsPerFrame,
                               [&](u32 i) {
                                   setup.bus.publish(OnDeath{i, 1});
                               }),
                      setup.bareCalls());
}
BENCHMARK(publish);

void publishDeferredAndDispatch(benchmark::State& state) {
    OneListener setup;
    auto defer = repeated(kEventsPerFrame, [&](u32 i) {
        setup.bus.publishDeferred(OnDeath{i, 1});
    });
    const auto frame = [&] {
        defer();
        setup.bus.dispatch();
    };
    compareSideBySide(state, 12, kEventsPerFrame, frame, setup.bareCalls());
}
BENCHMARK(publishDeferredAndDispatch);

} // namespace

BENCHMARK_MAIN();
