#version 450

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uvSets;
layout(location = 3) in vec4 color;

layout(location = 0) out vec3 outNormal;
layout(location = 1) out vec2 baseUv;
layout(location = 2) out vec2 emissiveUv;
layout(location = 3) out vec4 outColor;

struct UvMap {
    vec4 axes;
    vec2 origin;
    float usesSecondSet;
};

layout(set = 1, binding = 0) uniform View {
    mat4 viewProjection;
    UvMap baseMap;
    UvMap emissiveMap;
};

vec2 mapUv(UvMap map) {
    vec2 uv = mix(uvSets.xy, uvSets.zw, map.usesSecondSet);
    return map.origin + map.axes.xy * uv.x + map.axes.zw * uv.y;
}

void main() {
    gl_Position = viewProjection * vec4(position, 1.0);
    outNormal = normal;
    baseUv = mapUv(baseMap);
    emissiveUv = mapUv(emissiveMap);
    outColor = color;
}
