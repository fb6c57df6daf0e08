#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <functional>

namespace Caffeine::Testing {

/// Runs `body` with the kernels of each instruction set that this machine has.
inline void onEachInstructionSet(const std::function<void()>& body) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        body();
    }
    hwy::SetSupportedTargetsForTest(0);
}

} // namespace Caffeine::Testing
