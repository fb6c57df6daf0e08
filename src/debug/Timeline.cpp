#include "debug/Timeline.hpp"

#include <caffeine/core/FixedString.hpp>

#include <bit>

namespace Caffeine::Debug {
namespace {

u64 loadShared(u64& word) {
    return std::atomic_ref(word).load(std::memory_order_acquire);
}

} // namespace

Timeline::Timeline(ScopeNames& names, usize capacity, bool isRealTime)
    : m_names(names), m_capacity(capacity), m_isRealTime(isRealTime),
      m_events(new u64[capacity * kWordsPerEvent]),
      m_details(new u64[capacity * kDetailWordsPerEvent]) {
    m_nameCache.fill(&names[ScopeNames::kOther]);
    if (isRealTime) {
        std::fill_n(m_events.get(), capacity * kWordsPerEvent, 0);
        std::fill_n(m_details.get(), capacity * kDetailWordsPerEvent, 0);
    }
}

void Timeline::begin(Open& scope, std::string_view name, std::string_view detail) {
    const ScopeNames::Name*& cached = cacheFor(name);
    if (!cached->is(name)) {
        const ScopeNames::Name* found = m_isRealTime ? m_names.find(name) : m_names.add(name);
        if (!found) {
            ++m_unknownNames;
            return start(scope, ScopeNames::kOther, storeDetail(name));
        }
        cached = found;
    }
    start(scope, cached->id, detail.empty() ? 0 : storeDetail(detail));
}

void Timeline::restart(SharedTotal& total, u64 epoch, u64 ticks) {
    total.calls = 1;
    total.sum = ticks;
    total.min = ticks;
    total.max = ticks;
    total.epoch = epoch;
}

u64 Timeline::storeDetail(std::string_view text) {
    if (text.size() > Profiler::kMaxDetailBytes) [[unlikely]] {
        return storeDetail(FixedString<Profiler::kMaxDetailBytes + 1>(text).view());
    }
    const u64 first = m_detailWords.load(std::memory_order_relaxed);
    const usize wholeWords = text.size() / sizeof(u64);
    m_detailWords.store(first + alignUp(text.size(), sizeof(u64)) / sizeof(u64),
                        std::memory_order_relaxed);
    u64* const ring = m_details.get();
    const usize mask = m_capacity * kDetailWordsPerEvent - 1;
    for (usize i = 0; i < wholeWords; ++i) {
        share(ring[(first + i) & mask], wordAt<u64>(text.data() + i * sizeof(u64)));
    }
    if (text.size() % sizeof(u64) != 0) {
        static_assert(std::endian::native == std::endian::little);
        u64 word = 0;
        for (usize i = text.size(); i-- > wholeWords * sizeof(u64);) {
            word = word << 8 | static_cast<u8>(text[i]);
        }
        share(ring[(first + wholeWords) & mask], word);
    }
    return first << kDetailSizeBits | text.size();
}

std::string Timeline::loadDetail(u64 detail) const {
    const usize size = detail & ((1U << kDetailSizeBits) - 1);
    if (size == 0) return {};
    const u64 first = detail >> kDetailSizeBits;
    const usize ringWords = m_capacity * kDetailWordsPerEvent;
    std::string text(alignUp(size, sizeof(u64)), '\0');
    for (usize i = 0; i < text.size() / sizeof(u64); ++i) {
        const u64 word = loadShared(m_details[(first + i) & (ringWords - 1)]);
        std::memcpy(&text[i * sizeof word], &word, sizeof word);
    }
    text.resize(size);
    return m_detailWords.load() - first > ringWords ? "(overwritten)" : text;
}

void Timeline::mark(std::string_view name, std::string_view detail) {
    Open instant;
    begin(instant, name, detail);
    m_depth -= kOneDeeper;
    instant.depthAndName |= kMarkBit;
    append(instant, instant.startTicks);
}

void Timeline::popUnpaired(std::string_view name, u64 endTicks, bool expectsMatch) {
    if (m_pushed > m_stack.size()) {
        --m_pushed;
        return;
    }
    for (u32 i = m_pushed; i-- > 0;) {
        const Open& scope = m_stack[i];
        if (!isNamed(scope, name)) continue;
        // Scopes begun inside it and never ended, as by an early return, are dropped.
        if (const u32 abandoned = m_pushed - 1 - i) {
            m_unbalanced += abandoned;
            m_depth -= abandoned * kOneDeeper;
        }
        m_pushed = i;
        return end(scope, endTicks);
    }
    if (expectsMatch) ++m_unbalanced;
}

std::vector<ProfileSnapshot::Event> Timeline::events(u64 fromTicks) const {
    const f64 tickMs = millisecondsPerTick();
    const u64 origin = originTicks();
    std::vector<ProfileSnapshot::Event> events;
    const u64 first = m_firstEvent.load();
    for (u64 index = m_written.load(); index-- > first;) {
        u64* words = &m_events[(index & (m_capacity - 1)) * kWordsPerEvent];
        const u64 start = loadShared(words[0]);
        const u64 end = loadShared(words[1]);
        const u64 detail = loadShared(words[2]);
        const u64 rest = loadShared(words[3]);
        if (m_begun.load() - index > m_capacity || end < fromTicks) break;
        events.push_back({m_names[static_cast<u32>(rest)].text.c_str(), loadDetail(detail),
                          static_cast<f64>(static_cast<i64>(start - origin)) * tickMs,
                          static_cast<f64>(ticksBetween(start, end)) * tickMs,
                          static_cast<u32>((rest & ~kMarkBit) / kOneDeeper),
                          (rest & kMarkBit) != 0});
    }
    std::reverse(events.begin(), events.end());
    std::stable_sort(events.begin(), events.end(), [](const auto& a, const auto& b) {
        return std::pair(a.startMs, a.depth) < std::pair(b.startMs, b.depth);
    });
    return events;
}

void Timeline::addTotalsTo(std::span<ScopeTotal> totals) const {
    for (usize name = 0; name < totals.size(); ++name) {
        const SharedTotal& own = m_totals[name];
        if (own.epoch != m_epoch) continue;
        ScopeTotal& total = totals[name];
        total.calls += own.calls;
        total.sum += own.sum;
        total.min = std::min(total.min, own.min.load());
        total.max = std::max(total.max, own.max.load());
    }
}

u64 Timeline::eventCount() const {
    const u64 first = m_firstEvent.load();
    return m_written.load() - first;
}

Profiler::Overflow Timeline::overflow() const {
    return {.events = std::max<u64>(eventCount(), m_capacity) - m_capacity,
            .names = m_unknownNames.load(),
            .unbalanced = m_unbalanced.load()};
}

void Timeline::reset() {
    ++m_epoch;
    m_firstEvent = m_written.load();
    m_unknownNames = 0;
    m_unbalanced = 0;
}

} // namespace Caffeine::Debug
