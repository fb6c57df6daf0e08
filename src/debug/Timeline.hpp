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

    // Reading the clock stalls the processor, so every instruction of a scope adds to its cost. The
    // usual case is therefore in line, and leaves the rest to calls that need not come back.

    [[gnu::always_inline]] void begin(Open& scope, std::string_view name) {
        const ScopeNames::Name* cached = cacheFor(name);
        if (!cached->is(name)) [[unlikely]]
            return begin(scope, name, {});
        start(scope, cached->id, 0);
    }

    void begin(Open& scope, std::string_view name, std::string_view detail);

    [[gnu::always_inline]] void end(const Open& scope, u64 endTicks) {
        m_depth -= kOneDeeper;
        append(scope, endTicks);
        addToTotal(static_cast<u32>(scope.depthAndName), ticksBetween(scope.startTicks, endTicks));
    }

    void mark(std::string_view name, std::string_view detail);
    /// begin() and end() for scopes that the caller does not hold.
    [[gnu::always_inline]] void push(std::string_view name) {
        const u32 slot = m_pushed++;
        if (slot < m_stack.size()) [[likely]]
            return begin(m_stack[slot], name);
        ++m_unbalanced;
    }
    /// `expectsMatch` is false if the scope may have begun while the profiler was off.
    [[gnu::always_inline]] void pop(std::string_view name, u64 endTicks, bool expectsMatch) {
        const u32 top = m_pushed - 1;
        if (top < m_stack.size() && isNamed(m_stack[top], name)) [[likely]] {
            m_pushed = top;
            return end(m_stack[top], endTicks);
        }
        popUnpaired(name, endTicks, expectsMatch);
    }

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
    static constexpr u64 kOneDeeper = u64{1} << 32;
    static constexpr u64 kMarkBit = u64{1} << 63;
    static constexpr u32 kDetailSizeBits = 16;
    static constexpr usize kCachedNames = 256;

    /// A reset raises the timeline's epoch, and the writer restarts totals that have an older one.
    struct SharedTotal {
        std::atomic<u64> epoch, calls, sum, min, max;
    };

    /// The counters of two cores may differ by a few ticks.
    static u64 ticksBetween(u64 start, u64 end) { return end > start ? end - start : 0; }

    /// The address only suggests a name: a temporary string may have taken another's place.
    const ScopeNames::Name*& cacheFor(std::string_view name) {
        const auto address = reinterpret_cast<std::uintptr_t>(name.data());
        return m_nameCache[(address ^ address >> 8) % kCachedNames];
    }

    void start(Open& scope, u32 name, u64 detail) {
        scope.detail = detail;
        scope.depthAndName = m_depth | name;
        m_depth += kOneDeeper;
        scope.startTicks = readTicks();
    }

    [[gnu::always_inline]] bool isNamed(const Open& scope, std::string_view name) const {
        const auto id = static_cast<u32>(scope.depthAndName);
        return m_names[id].is(name) || id == ScopeNames::kOther;
    }

    void addToTotal(u32 name, u64 ticks) {
        constexpr auto kRelaxed = std::memory_order_relaxed;
        SharedTotal& total = m_totals[name];
        const u64 epoch = m_epoch.load(kRelaxed);
        if (total.epoch.load(kRelaxed) != epoch) [[unlikely]]
            return restart(total, epoch, ticks);
        total.calls.store(total.calls.load(kRelaxed) + 1, kRelaxed);
        total.sum.store(total.sum.load(kRelaxed) + ticks, kRelaxed);
        if (ticks < total.min.load(kRelaxed)) [[unlikely]]
            total.min.store(ticks, kRelaxed);
        if (ticks > total.max.load(kRelaxed)) [[unlikely]]
            total.max.store(ticks, kRelaxed);
    }

    void append(const Open& scope, u64 endTicks) {
        const u64 index = m_written.load(std::memory_order_relaxed);
        u64* words = &m_events[(index & (m_capacity - 1)) * kWordsPerEvent];
        m_begun.store(index + 1, std::memory_order_relaxed);
        share(words[0], scope.startTicks);
        share(words[1], endTicks);
        share(words[2], scope.detail);
        share(words[3], scope.depthAndName);
        m_written.store(index + 1, std::memory_order_release);
    }

    /// A reader that sees the new value also sees the count that says the old one is gone.
    static void share(u64& word, u64 value) {
        std::atomic_ref(word).store(value, std::memory_order_release);
    }

    static void restart(SharedTotal& total, u64 epoch, u64 ticks);
    void popUnpaired(std::string_view name, u64 endTicks, bool expectsMatch);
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

    u64 m_depth = 0;  ///< In steps of kOneDeeper.
    u32 m_pushed = 0; ///< May pass the size of m_stack.
    std::array<Open, Profiler::kMaxOpenScopes> m_stack{};
    std::array<const ScopeNames::Name*, kCachedNames> m_nameCache;
    std::array<SharedTotal, Profiler::kMaxNames + 1> m_totals{};
};

} // namespace Caffeine::Debug
