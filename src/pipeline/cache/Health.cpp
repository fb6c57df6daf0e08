#include "pipeline/cache/Health.hpp"

#include <utility>

namespace Caffeine::Tools::Cache {

bool Health::allows(Access access, Clock::time_point now) {
    const std::scoped_lock lock(m_mutex);
    for (const Access paused : {Access::Read, Access::Write}) {
        const Lane& lane = m_lanes[static_cast<usize>(paused)];
        // An upload can time out on a link that still downloads well, but not the reverse.
        const bool stopsBoth = paused == Access::Read && lane.reason.kind == Fault::Kind::Outage;
        if (now < lane.pausedUntil && (paused == access || stopsBoth)) {
            remember(paused, lane.reason);
            return false;
        }
    }
    return true;
}

void Health::record(Access access, const std::optional<Fault>& fault, Clock::time_point now) {
    const std::scoped_lock lock(m_mutex);
    Lane& lane = m_lanes[static_cast<usize>(access)];
    if (!fault) {
        lane.faultsInARow = 0;
        return;
    }
    remember(access, *fault);
    if (fault->kind == Fault::Kind::Item) return;
    if (fault->kind == Fault::Kind::Transient && ++lane.faultsInARow < kPatience) return;
    if (now >= lane.pausedUntil || fault->kind > lane.reason.kind) lane.reason = *fault;
    lane.pausedUntil = now + kPause;
}

std::optional<std::string> Health::takeWarning() {
    const std::scoped_lock lock(m_mutex);
    const std::optional<Fault> fault = std::exchange(m_gravest, std::nullopt);
    if (!fault) return std::nullopt;
    return fault->cause + (m_gravestAccess == Access::Read
                               ? "; what it did not supply was cooked here"
                               : "; not all that was cooked here is in it");
}

void Health::remember(Access access, const Fault& fault) {
    if (m_gravest && m_gravest->kind >= fault.kind) return;
    m_gravest = fault;
    m_gravestAccess = access;
}

} // namespace Caffeine::Tools::Cache
