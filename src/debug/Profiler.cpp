#include <caffeine/debug/Profiler.hpp>

#include <caffeine/core/FixedString.hpp>

#include "debug/System.hpp"
#include "debug/Timeline.hpp"

#include <bit>

namespace Caffeine::Debug {
namespace {

void addOverflow(Profiler::Overflow& sum, const Profiler::Overflow& part) {
    sum.events += part.events;
    sum.names += part.names;
    sum.unbalanced += part.unbalanced;
}

/// Every timeline, and what is left of those that were dropped. Recording a scope never locks it.
struct Recording {
    struct Track {
        std::shared_ptr<Timeline> timeline;
        std::string name;
        u32 id;
        bool hasEnded = false;
    };

    ScopeNames names;
    std::mutex mutex;
    std::vector<Track> tracks;
    u32 lastId = 0;
    std::vector<ScopeTotal> droppedTotals;
    Profiler::Overflow droppedOverflow;
    std::deque<u64> frameTicks;

    Recording() { originTicks(); }

    /// Never destroyed, so that threads and static objects can record while the program ends.
    static Recording& instance() {
        static Recording& recording = *new Recording;
        return recording;
    }

    std::shared_ptr<Timeline> start(std::string name, usize capacity, bool isRealTime) {
        auto timeline = std::make_shared<Timeline>(names, capacity, isRealTime);
        const std::lock_guard lock(mutex);
        ++lastId;
        if (name.empty()) name = "Thread " + std::to_string(lastId);
        tracks.push_back({timeline, std::move(name), lastId});
        return timeline;
    }

    /// The caller holds the mutex.
    Track& trackOf(const Timeline* timeline) {
        return *std::find_if(tracks.begin(), tracks.end(),
                             [&](const Track& track) { return track.timeline.get() == timeline; });
    }

    void end(const Timeline* timeline) {
        const std::lock_guard lock(mutex);
        trackOf(timeline).hasEnded = true;
        const auto hasEnded = [](const Track& track) { return track.hasEnded; };
        const auto ended =
            static_cast<usize>(std::count_if(tracks.begin(), tracks.end(), hasEnded));
        if (ended <= Profiler::kMaxEndedThreads) return;

        const auto oldest = std::find_if(tracks.begin(), tracks.end(), hasEnded);
        droppedTotals.resize(names.count());
        oldest->timeline->addTotalsTo(droppedTotals);
        Profiler::Overflow lost = oldest->timeline->overflow();
        lost.events = oldest->timeline->eventCount();
        addOverflow(droppedOverflow, lost);
        tracks.erase(oldest);
    }
};

constinit std::atomic<usize> g_timelineCapacity = Profiler::kDefaultTimelineCapacity;

// These have no destructors, as registering one allocates, which a real-time thread may not.
constinit thread_local Timeline* t_timeline = nullptr;
constinit thread_local bool t_hasEnded = false;
constinit thread_local FixedString<64> t_threadName;

/// Hands a thread's timeline over when the thread ends.
struct TimelineOwner {
    Timeline* timeline;
    ~TimelineOwner() {
        t_timeline = nullptr;
        t_hasEnded = true;
        Recording::instance().end(timeline);
    }
};

[[gnu::noinline]] Timeline* startThisThread() {
    if (t_hasEnded) return nullptr;
    const char* name =
        t_threadName.empty() && System::isMainThread() ? "Main" : t_threadName.c_str();
    t_timeline = Recording::instance().start(name, g_timelineCapacity, false).get();
    thread_local const TimelineOwner owner{t_timeline};
    return owner.timeline;
}

/// Null once the thread's own variables are being destroyed.
Timeline* thisTimeline() {
    Timeline* timeline = t_timeline;
    return timeline ? timeline : startThisThread();
}

Profiler::Overflow overflowOfRecording(usize scopeCount) {
    Recording& recording = Recording::instance();
    const std::lock_guard lock(recording.mutex);
    Profiler::Overflow sum = recording.droppedOverflow;
    for (const Recording::Track& track : recording.tracks) {
        addOverflow(sum, track.timeline->overflow());
    }
    sum.unreported = std::max<usize>(scopeCount, 256) - 256;
    return sum;
}

} // namespace

constinit Profiler Profiler::s_instance(CF_PROFILER_MACROS != 0);

void Profiler::push(std::string_view name) {
    if (Timeline* timeline = thisTimeline()) timeline->push(name);
}

void Profiler::pop(std::string_view name) const {
    if (Timeline* timeline = t_timeline) timeline->pop(name, readTicks(), isEnabled());
}

void Profiler::mark(const char* name, std::string_view detail) {
    if (!name || !isEnabled()) return;
    if (Timeline* timeline = thisTimeline()) timeline->mark(name, detail);
}

void Profiler::markFrame() {
    if (!isEnabled()) return;
    mark("Frame");
    Recording& recording = Recording::instance();
    const std::lock_guard lock(recording.mutex);
    if (recording.frameTicks.size() > kMaxFrames) recording.frameTicks.pop_front();
    recording.frameTicks.push_back(readTicks());
}

std::vector<Profiler::ScopeStats> Profiler::scopes() const {
    Recording& recording = Recording::instance();
    std::unique_lock lock(recording.mutex);
    std::vector<ScopeTotal> totals = recording.droppedTotals;
    totals.resize(recording.names.count());
    for (const Recording::Track& track : recording.tracks) {
        track.timeline->addTotalsTo(totals);
    }
    lock.unlock();

    const auto ms = [](u64 ticks) { return static_cast<f64>(ticks) * millisecondsPerTick(); };
    std::vector<ScopeStats> scopes;
    for (u32 name = 0; name < totals.size(); ++name) {
        const ScopeTotal& total = totals[name];
        if (total.calls == 0) continue;
        // A thread may be between its updates of the count and of the sum.
        const f64 average = std::min(
            std::max(ms(total.sum) / static_cast<f64>(total.calls), ms(total.min)), ms(total.max));
        scopes.push_back({recording.names[name].text.c_str(), total.calls, ms(total.sum), average,
                          ms(total.min), ms(total.max)});
    }
    std::sort(scopes.begin(), scopes.end(),
              [](const ScopeStats& a, const ScopeStats& b) { return a.totalMs > b.totalMs; });
    return scopes;
}

void Profiler::report(Array<ScopeStats, 256>& out) const {
    out.clear();
    for (const ScopeStats& scope : scopes()) {
        if (out.size() == out.capacity()) break;
        out.pushBack(scope);
    }
}

Profiler::Overflow Profiler::overflow() const {
    return overflowOfRecording(scopes().size());
}

ProfileSnapshot Profiler::snapshot(f64 windowMs) const {
    Recording& recording = Recording::instance();
    const f64 tickMs = millisecondsPerTick();
    const auto msSince = [&](u64 from, u64 to) {
        return static_cast<f64>(static_cast<i64>(to - from)) * tickMs;
    };

    ProfileSnapshot snapshot;
    std::unique_lock lock(recording.mutex);
    const std::vector<Recording::Track> tracks = recording.tracks;
    for (usize i = 1; i < recording.frameTicks.size(); ++i) {
        const u64 start = recording.frameTicks[i - 1];
        snapshot.frames.push_back(
            {msSince(originTicks(), start), msSince(start, recording.frameTicks[i])});
    }
    lock.unlock();

    const u64 now = readTicks();
    const u64 from = windowMs < msSince(originTicks(), now)
                         ? now - static_cast<u64>(std::max(windowMs, 0.0) / tickMs)
                         : 0;
    for (const Recording::Track& track : tracks) {
        snapshot.threads.push_back({track.name, track.id, track.timeline->events(from)});
        if (track.hasEnded && snapshot.threads.back().events.empty()) snapshot.threads.pop_back();
    }
    snapshot.nowMs = msSince(originTicks(), readTicks());
    snapshot.scopes = scopes();
    snapshot.overflow = overflowOfRecording(snapshot.scopes.size());
    return snapshot;
}

void Profiler::reset() {
    Recording& recording = Recording::instance();
    const std::lock_guard lock(recording.mutex);
    std::erase_if(recording.tracks, [](const Recording::Track& track) { return track.hasEnded; });
    for (const Recording::Track& track : recording.tracks) {
        track.timeline->reset();
    }
    recording.droppedTotals.clear();
    recording.droppedOverflow = {};
    recording.frameTicks.clear();
}

void Profiler::setEnabled(bool enabled) {
    m_enabled = enabled;
    m_recordsEngine = enabled;
}

void Profiler::setThreadName(const char* name) {
    t_threadName = name;
    System::nameThisThread(t_threadName.c_str());
    if (!t_timeline) return;
    Recording& recording = Recording::instance();
    const std::lock_guard lock(recording.mutex);
    recording.trackOf(t_timeline).name = t_threadName.view();
}

void Profiler::setTimelineCapacity(usize events) {
    g_timelineCapacity = std::bit_ceil(std::clamp<usize>(events, 64, usize{1} << 22));
}

void ProfileScope::begin(std::string_view name) {
    Timeline* timeline = t_timeline;
    if (!timeline) [[unlikely]]
        return begin(name, {});
    m_timeline = timeline;
    timeline->begin(m_open, name);
}

[[gnu::noinline]] void ProfileScope::begin(std::string_view name, std::string_view detail) {
    m_timeline = thisTimeline();
    if (m_timeline) m_timeline->begin(m_open, name, detail);
}

void ProfileScope::end() {
    m_timeline->end(m_open, readTicks());
}

ProfileTrack::ProfileTrack(const char* threadName, std::initializer_list<const char*> scopeNames)
    : m_timeline(
          Recording::instance().start(threadName ? threadName : "", g_timelineCapacity, true)) {
    for (const char* name : scopeNames) {
        if (name) Recording::instance().names.add(name);
    }
}

ProfileTrack::~ProfileTrack() {
    Recording::instance().end(m_timeline.get());
}

ProfileTrack::Use::Use(ProfileTrack& track)
    : m_previous(std::exchange(t_timeline, track.m_timeline.get())) {}

ProfileTrack::Use::~Use() {
    t_timeline = m_previous;
}

} // namespace Caffeine::Debug
