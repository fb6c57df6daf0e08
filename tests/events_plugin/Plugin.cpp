#include "Plugin.hpp"

#include <caffeine/debug/LogSystem.hpp>

namespace Caffeine::Testing {
namespace {

struct Hidden {
    char letter;
};

} // namespace

static void useLocalTypes(Events::EventBus& bus) {
    struct Local {};
    bus.publish(Local{});
    bus.publish(Wrapped<Local>{});
}

const Plugin* caffeineTestPlugin() {
    static const Plugin plugin{
        .speak =
            [](Events::EventBus& bus) {
                bus.publish(Hidden{'x'});
                bus.publish(Wrapped<Hidden>{});
                useLocalTypes(bus);
                bus.publish(Greeting{"now"});
                bus.publishDeferred(Greeting{"later, and long enough to be on the heap"});
            },
        .listen =
            [](Events::EventBus& bus) {
                return bus.subscribe<Events::OnDeath>(
                    [&bus](const Events::OnDeath&) { bus.publish(Greeting{"farewell"}); });
            },
        .greetingId = &Events::eventTypeId<Greeting>,
        .log = [] { CF_WARN("Plugin", "hello"); },
    };
    return &plugin;
}

} // namespace Caffeine::Testing
