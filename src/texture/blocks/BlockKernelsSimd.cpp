// The kernels keep vectors in arrays, which vectors of unknown size do not allow.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "texture/blocks/BlockKernelsSimd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include "texture/blocks/Bc7Blocks-inl.hpp"
#include "texture/blocks/Bc7Predict-inl.hpp"
#include "texture/blocks/ChannelBlocks-inl.hpp"
#include "texture/blocks/ColorBlocks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace Caffeine::Tools::Blocks::HWY_NAMESPACE {

BlockKernels targetKernels() {
    return {encodeColor, encodeChannel, predictBc7, measureBc7, encodeBc7};
}

} // namespace Caffeine::Tools::Blocks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace Caffeine::Tools::Blocks {

HWY_EXPORT(targetKernels);

BlockKernels blockKernels() {
    return HWY_DYNAMIC_DISPATCH(targetKernels)();
}

} // namespace Caffeine::Tools::Blocks
#endif
