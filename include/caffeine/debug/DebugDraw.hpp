#pragma once

// DebugDraw has its namespace's path too. It needs a camera, so it is part of Caffeine::Runtime.

#include <caffeine/render/DebugDraw.hpp>
