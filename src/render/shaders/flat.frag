#version 450
#extension GL_GOOGLE_include_directive : require
#include "srgb.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;

layout(location = 0) out vec4 result;

layout(set = 2, binding = 0) uniform sampler2D image;
layout(set = 3, binding = 0) uniform Paint {
    float mip;      // Negative to choose by the size on screen.
    float channels; // A Render::Channels.
    float isSrgb;
    float isPremultiplied;
};

void main() {
    vec4 texel = mip < 0.0 ? texture(image, uv) : textureLod(image, uv, mip);
    if (isPremultiplied > 0.0 && texel.a > 0.0) texel.rgb /= texel.a;
    if (isSrgb > 0.0) texel.rgb = toSrgb(texel.rgb);
    if (channels > 1.0) texel.rgb = vec3(texel[int(channels) - 2]);
    if (channels > 0.0) texel.a = 1.0;
    result = vec4(texel.rgb * texel.a, texel.a) * color;
}
