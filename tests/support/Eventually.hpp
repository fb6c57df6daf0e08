#pragma once

#include <chrono>
#include <thread>

namespace Caffeine::Testing {

/// Polls until `condition` holds. The patience only bounds a failing test; it measures nothing.
template <typename Condition>
bool eventually(Condition condition, std::chrono::seconds patience = std::chrono::seconds(60)) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
}

} // namespace Caffeine::Testing
