// Targets hold sRGB values, so that 2D art blends as it does in the programs that made it.
vec3 toSrgb(vec3 light) {
    return mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055,
               greaterThan(light, vec3(0.0031308)));
}
