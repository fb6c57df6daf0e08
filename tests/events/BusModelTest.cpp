#include <caffeine/events/EventBus.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <random>
#include <stdexcept>

namespace Caffeine::Testing {
namespace {

using Callback = std::function<void(const std::string&)>;

/// What a script can do to a bus. There are three types of event, each carrying a text.
class AnyBus {
public:
    virtual ~AnyBus() = default;
    virtual u32 subscribe(u32 type, Callback callback) = 0;
    virtual void unsubscribe(u32 handle) = 0;
    virtual void publish(u32 type, const std::string& text) = 0;
    virtual void defer(u32 type, const std::string& text) = 0;
    virtual void dispatch() = 0;
    virtual void clear() = 0;
    virtual usize pendingCount() = 0;
};

class RealBus final : public AnyBus {
public:
    u32 subscribe(u32 type, Callback callback) override {
        u32 handle = 0;
        withEvent(type, "", [&]<typename T>(const T&) {
            handle = m_bus.subscribe<T>([callback](const T& event) { callback(event.text); });
        });
        return handle;
    }
    void unsubscribe(u32 handle) override { m_bus.unsubscribe(handle); }
    void publish(u32 type, const std::string& text) override {
        withEvent(type, text, [&](const auto& event) { m_bus.publish(event); });
    }
    void defer(u32 type, const std::string& text) override {
        withEvent(type, text, [&](const auto& event) { m_bus.publishDeferred(event); });
    }
    void dispatch() override { m_bus.dispatch(); }
    void clear() override { m_bus.clear(); }
    usize pendingCount() override { return m_bus.pendingCount(); }

private:
    template <usize Size>
    struct Event {
        std::string text;
        char padding[Size];
    };

    template <typename Use>
    static void withEvent(u32 type, const std::string& text, Use use) {
        if (type == 0) use(Event<1>{text});
        if (type == 1) use(Event<5000>{text});
        if (type == 2) use(Event<20'000>{text});
    }

    Events::EventBus m_bus;
};

/// The bus's contract, in the plainest containers.
class ModelBus final : public AnyBus {
public:
    u32 subscribe(u32 type, Callback callback) override {
        m_listeners.push_back({type, std::move(callback)});
        return static_cast<u32>(m_listeners.size() - 1);
    }
    void unsubscribe(u32 handle) override { m_listeners[handle].isSubscribed = false; }
    void publish(u32 type, const std::string& text) override {
        // NOLINTNEXTLINE(modernize-loop-convert): a listener may subscribe, which voids iterators.
        for (usize i = 0, count = m_listeners.size(); i < count; ++i) {
            const Listener& listener = m_listeners[i];
            if (listener.isSubscribed && listener.type == type) listener.callback(text);
        }
    }
    void defer(u32 type, const std::string& text) override { m_queue.emplace_back(type, text); }
    void dispatch() override {
        if (m_isDispatching) return;
        const std::shared_ptr<void> atExit(nullptr, [&](void*) { m_isDispatching = false; });
        m_isDispatching = true;
        for (m_due = m_queue.size(); m_due > 0;) {
            --m_due;
            const auto [type, text] = m_queue.front();
            m_queue.pop_front();
            publish(type, text);
        }
    }
    void clear() override {
        for (Listener& listener : m_listeners) {
            listener.isSubscribed = false;
        }
        m_queue.clear();
        m_due = 0;
    }
    usize pendingCount() override { return m_queue.size(); }

private:
    struct Listener {
        u32 type;
        Callback callback;
        bool isSubscribed = true;
    };

    std::deque<Listener> m_listeners;
    std::deque<std::pair<u32, std::string>> m_queue;
    usize m_due = 0;
    bool m_isDispatching = false;
};

/// Does random operations, from outside and from within listeners, and notes all that it observes.
class Script {
public:
    Script(AnyBus& bus, u32 seed) : m_bus(bus), m_random(seed) {}

    std::vector<std::string> run() {
        for (int i = 0; i < 200; ++i) {
            try {
                act();
            } catch (const std::runtime_error&) {
                m_notes.emplace_back("threw");
                m_depth = 0;
            }
        }
        return m_notes;
    }

private:
    void act() {
        const auto type = static_cast<u32>(m_random() % 3);
        const auto roll = m_random() % 100;
        const std::string text = "an event, numbered " + std::to_string(m_notes.size());
        if (roll < 22) {
            m_handles.push_back(m_bus.subscribe(
                type, [this, self = m_handles.size()](const auto& got) { hear(self, got); }));
        } else if (roll < 42) {
            const usize age = m_random() % 12;
            if (age < m_handles.size()) m_bus.unsubscribe(m_handles.rbegin()[age]);
        } else if (roll < 57) {
            m_bus.publish(type, text);
        } else if (roll < 87) {
            m_bus.defer(type, text);
        } else if (roll < 95) {
            m_bus.dispatch();
        } else if (roll < 97) {
            m_bus.clear();
        } else {
            throw std::runtime_error("on purpose");
        }
        m_notes.push_back(std::to_string(m_bus.pendingCount()) + " pending");
    }

    void hear(usize listener, const std::string& text) {
        m_notes.push_back("listener " + std::to_string(listener));
        ++m_depth;
        while (m_depth < 4 && m_random() % 5 < 2) {
            act();
        }
        --m_depth;
        m_notes.push_back(text);
    }

    AnyBus& m_bus;
    std::mt19937 m_random;
    std::vector<u32> m_handles;
    std::vector<std::string> m_notes;
    int m_depth = 0;
};

} // namespace

TEST(BusModel, RandomOperationsGiveWhatTheModelGives) {
    isize deliveries = 0;
    for (u32 seed = 0; seed < 150; ++seed) {
        RealBus real;
        ModelBus model;
        const std::vector<std::string> expected = Script(model, seed).run();
        ASSERT_EQ(Script(real, seed).run(), expected) << "seed " << seed;
        deliveries += std::count_if(expected.begin(), expected.end(),
                                    [](const auto& note) { return note.starts_with("listener"); });
    }
    EXPECT_GT(deliveries, 10'000);
}

} // namespace Caffeine::Testing
