#pragma once

#include <caffeine/core/Types.hpp>

#include <chrono>

namespace Caffeine {

/// Measures steady time from its construction.
class ScopeTimer {
public:
    ScopeTimer() = default;
    /// Adds the time to `totalSeconds` when the scope ends.
    explicit ScopeTimer(f64& totalSeconds) : m_total(&totalSeconds) {}
    ScopeTimer(const ScopeTimer&) = delete;
    ScopeTimer& operator=(const ScopeTimer&) = delete;
    ~ScopeTimer() {
        if (m_total) *m_total += elapsedSeconds();
    }

    f64 elapsedSeconds() const {
        return std::chrono::duration<f64>(Clock::now() - m_start).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point m_start = Clock::now();
    f64* m_total = nullptr;
};

} // namespace Caffeine
