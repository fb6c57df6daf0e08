#version 450
#include "maps.glsl"
layout(local_size_x = WIDTH, local_size_y = 4, local_size_z = 2) in;
layout(set = 0, binding = 0) uniform sampler2D maps[kMaps];
layout(set = 1, binding = 0, rgba8) uniform writeonly image2D pictures[2];
#if TINTED
layout(set = 2, binding = 0) uniform Settings { vec4 tint; };
#endif
void main() { imageStore(pictures[1], ivec2(0), tint * textureLod(maps[2], vec2(0), 0)); }
