#pragma once

#include "pipeline/cache/Store.hpp"

#include <chrono>
#include <mutex>

namespace Caffeine::Tools::Cache {

enum class Access : u8 { Read, Write };

/// Stops requests to a store that is failing, so that a batch pays for one time-out and not one an
/// asset, and boils its faults down to one warning. Any number of threads may call it at once.
class Health {
public:
    using Clock = std::chrono::steady_clock;

    static constexpr auto kPause = std::chrono::minutes(1);
    /// This many transient faults in a row start a pause.
    static constexpr u32 kPatience = 8;

    bool allows(Access access, Clock::time_point now = Clock::now());
    /// Takes the outcome of a request.
    void record(Access access, const std::optional<Fault>& fault,
                Clock::time_point now = Clock::now());
    /// The gravest fault since the last call, and what came of it.
    std::optional<std::string> takeWarning();

private:
    struct Lane {
        u32 faultsInARow = 0;
        Clock::time_point pausedUntil = Clock::time_point::min();
        Fault reason; ///< Of the pause.
    };

    void remember(Access access, const Fault& fault);

    std::mutex m_mutex;
    std::array<Lane, 2> m_lanes;
    std::optional<Fault> m_gravest;
    Access m_gravestAccess = Access::Read;
};

} // namespace Caffeine::Tools::Cache
