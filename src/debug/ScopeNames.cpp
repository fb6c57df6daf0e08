#include "debug/ScopeNames.hpp"

namespace Caffeine::Debug {

usize ScopeNames::slotOf(std::string_view text, const Name*& found) const {
    for (usize slot = std::hash<std::string_view>{}(text) % kSlots;; slot = (slot + 1) % kSlots) {
        found = m_slots[slot].load(std::memory_order_acquire);
        if (!found || found->is(text)) return slot;
    }
}

const ScopeNames::Name* ScopeNames::find(std::string_view text) const {
    const Name* name = nullptr;
    slotOf(text, name);
    return name;
}

const ScopeNames::Name* ScopeNames::add(std::string_view text) {
    const bool isFull = count() > Profiler::kMaxNames;
    const Name* name = find(text);
    if (name || isFull) return name;

    const std::lock_guard lock(m_mutex);
    const usize slot = slotOf(text, name);
    const u32 id = count();
    if (name || id > Profiler::kMaxNames) return name;
    name = &m_names.emplace_back(Name{std::string(text), id});
    m_byId[id].store(name, std::memory_order_release);
    m_slots[slot].store(name, std::memory_order_release);
    m_count.store(id + 1, std::memory_order_release);
    return name;
}

} // namespace Caffeine::Debug
