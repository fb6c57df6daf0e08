#pragma once

#include "texture/filter/AxisFilter.hpp"
#include "texture/filter/Downscaler.hpp"

namespace Caffeine::Tools {

/// One step down in size.
struct FilterPass {
    FilterSettings settings;
    AxisFilter columns;
    AxisFilter rows;
    const Image& source; ///< Read only if linearSource is empty.
    const LinearImage& linearSource;
    Image& result;
    LinearImage& linearResult; ///< Written unless it is empty.
};

/// Part of a pass's result. `left` is a multiple of kFilterLanes.
struct TileBounds {
    usize left, top, right, bottom;
};

/// Computes one tile. Its bytes do not depend on the instruction set.
void filterTile(const FilterPass& pass, TileBounds tile);

} // namespace Caffeine::Tools
