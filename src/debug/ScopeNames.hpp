#pragma once

#include <caffeine/debug/Profiler.hpp>

#include <array>
#include <deque>
#include <mutex>

namespace Caffeine::Debug {

/// Gives each distinct scope name a small id and a lasting copy. Any thread may use it, and only
/// adding a name locks.
class ScopeNames {
public:
    /// Stands for every name that has no id of its own.
    static constexpr u32 kOther = 0;

    struct Name {
        std::string text;
        u32 id;
    };

    /// Null if the name has not been added.
    const Name* find(std::string_view text) const;
    /// Null if the name is new and there is no room.
    const Name* add(std::string_view text);

    /// Ids are below this.
    u32 count() const { return m_count.load(std::memory_order_acquire); }
    const char* textOf(u32 id) const { return m_texts[id].load(std::memory_order_acquire); }

private:
    static constexpr usize kSlots = 2 * Profiler::kMaxNames;

    /// The slot that holds `text`, or the empty one where it would go.
    usize slotOf(std::string_view text, const Name*& found) const;

    std::array<std::atomic<const Name*>, kSlots> m_slots{};
    std::array<std::atomic<const char*>, Profiler::kMaxNames + 1> m_texts{"(other scopes)"};
    std::atomic<u32> m_count = 1;
    std::mutex m_mutex;
    std::deque<Name> m_names;
};

} // namespace Caffeine::Debug
