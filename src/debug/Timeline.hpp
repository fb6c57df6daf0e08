#pragma once

#include "debug/ScopeNames.hpp"
#include "debug/Ticks.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace Caffeine::Debug {

/// The sum of a scope's calls, in ticks.
struct ScopeTotal {
    u64 calls = 0;
    u64 sum = 0;
    u64 min = ~u64{0};
    u64 max = 0;
};

/// One thread's totals and latest events. That thread records without locks; any other may read
/// meanwhile, and discards what was overwritten as it read.
class Timeline {
public:
    using Open = ProfileScope::Open;

    /// `capacity` is a power of two. A real-time timeline touches its memory now, and adds no
    /// names.
    Timeline(ScopeNames& names, usize capacity, bool isRealTime);

    Open begin(const char* name, std::string_view detail = {}) {
        Open scope{0, 0, idOf(name), m_depth++};
        if (scope.name == ScopeNames::kOther || !detail.empty()) [[unlikely]] {
            scope.detail = storeDetail(scope.name == ScopeNames::kOther ? name : detail);
        }
        scope.startTicks = readTicks();
        return scope;
    }

    void end(const Open& scope, u64 endTicks) {
        // Counters of two cores may differ by a few ticks.
        endTicks = std::max(endTicks, scope.startTicks);
        --m_depth;
        addToTotal(scope.name, endTicks - scope.startTicks);
        append(scope, endTicks, false);
    }

    void mark(const char* name, std::string_view detail);
    /// begin() and end() for scopes that the caller does not hold.
    void push(const char* name);
    /// `expectsMatch` is false if the scope may have begun while the profiler was off.
    void pop(const char* name, u64 endTicks, bool expectsMatch);

    // The rest is for readers.

    /// The events that ended at or after `fromTicks`.
    std::vector<ProfileSnapshot::Event> events(u64 fromTicks) const;
    /// Adds this thread's totals to `totals`, which is indexed by name.
    void addTotalsTo(std::span<ScopeTotal> totals) const;
    Profiler::Overflow overflow() const;
    /// Since the last reset, whether or not they are still held.
    u64 eventCount() const;
    void reset();

private:
    static constexpr usize kWordsPerEvent = 4;
    /// The average that a timeline has room for.
    static constexpr usize kDetailWordsPerEvent = 4;
    static constexpr u32 kDetailSizeBits = 16;
    static constexpr usize kCachedNames = 256;

    /// A reset raises the timeline's epoch, and the writer restarts totals that have an older one.
    struct SharedTotal {
        std::atomic<u64> epoch, calls, sum, min, max;
    };

    u32 idOf(const char* name) {
        // The address only suggests a name: a temporary string may have taken another's place.
        const auto address = reinterpret_cast<std::uintptr_t>(name);
        const ScopeNames::Name*& cached = m_nameCache[(address ^ address >> 8) % kCachedNames];
        if (cached && std::strcmp(cached->text.c_str(), name) == 0) return cached->id;
        cached = lookUp(name);
        return cached ? cached->id : ScopeNames::kOther;
    }

    void addToTotal(u32 name, u64 ticks) {
        constexpr auto kRelaxed = std::memory_order_relaxed;
        SharedTotal& total = m_totals[name];
        const u64 epoch = m_epoch.load(kRelaxed);
        if (total.epoch.load(kRelaxed) != epoch) [[unlikely]]
            return restart(total, epoch, ticks);
        total.calls.store(total.calls.load(kRelaxed) + 1, kRelaxed);
        total.sum.store(total.sum.load(kRelaxed) + ticks, kRelaxed);
        if (ticks < total.min.load(kRelaxed)) total.min.store(ticks, kRelaxed);
        if (ticks > total.max.load(kRelaxed)) total.max.store(ticks, kRelaxed);
    }

    void append(const Open& scope, u64 endTicks, bool isMark) {
        const u64 index = m_written.load(std::memory_order_relaxed);
        u64* words = &m_events[(index & (m_capacity - 1)) * kWordsPerEvent];
        m_begun.store(index + 1, std::memory_order_relaxed);
        share(words[0], scope.startTicks);
        share(words[1], endTicks);
        share(words[2], scope.detail);
        share(words[3], u64{scope.depth} << 32 | scope.name << 1 | u32{isMark});
        m_written.store(index + 1, std::memory_order_release);
    }

    /// A reader that sees the new value also sees the count that says the old one is gone.
    static void share(u64& word, u64 value) {
        std::atomic_ref(word).store(value, std::memory_order_release);
    }

    static void restart(SharedTotal& total, u64 epoch, u64 ticks);
    const ScopeNames::Name* lookUp(const char* name);
    /// Returns the text's position and size in one word.
    u64 storeDetail(std::string_view text);
    std::string loadDetail(u64 detail) const;

    ScopeNames& m_names;
    const usize m_capacity;
    const bool m_isRealTime;
    // Left uninitialised, so that a thread which records little touches few pages.
    const std::unique_ptr<u64[]> m_events;
    const std::unique_ptr<u64[]> m_details;

    std::atomic<u64> m_begun = 0;
    std::atomic<u64> m_written = 0;
    std::atomic<u64> m_detailWords = 0;
    std::atomic<u64> m_epoch = 1;
    std::atomic<u64> m_firstEvent = 0;
    std::atomic<u64> m_unknownNames = 0;
    std::atomic<u64> m_unbalanced = 0;

    u32 m_depth = 0;
    u32 m_pushed = 0; ///< May pass the size of m_stack.
    std::array<Open, Profiler::kMaxOpenScopes> m_stack{};
    std::array<const ScopeNames::Name*, kCachedNames> m_nameCache{};
    std::array<SharedTotal, Profiler::kMaxNames + 1> m_totals{};
};

} // namespace Caffeine::Debug
