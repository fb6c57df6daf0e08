#pragma once

#include <caffeine/events/EventBus.hpp>

#include <string>

namespace Caffeine::Testing {

struct Greeting {
    std::string text;
};

struct Plugin {
    /// Publishes one Greeting, defers another, and publishes its own types called Hidden.
    void (*speak)(Events::EventBus& bus);
    /// Answers each OnDeath with a Greeting.
    Events::ListenerHandle (*listen)(Events::EventBus& bus);
    u32 (*greetingId)();
    void (*log)();
};

template <typename T>
struct Wrapped {
    T value;
};

extern "C" [[gnu::visibility("default")]] const Plugin* caffeineTestPlugin();

} // namespace Caffeine::Testing
