#version 450

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;

layout(location = 0) out vec2 outUv;
layout(location = 1) out vec4 outColor;

layout(set = 1, binding = 0) uniform Frame {
    vec2 targetSize;
};

void main() {
    gl_Position = vec4((position / targetSize * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    outUv = uv;
    outColor = vec4(color.rgb * color.a, color.a);
}
