// Inputs that once broke a target, cut down to their cause.

#include "fuzz/Targets.hpp"
#include "support/Expect.hpp"

namespace Caffeine::Testing::Fuzz {
namespace {

Status replay(std::string_view name, Bytes input) {
    return findTarget(name).value().run(Buffer::copyOf(input));
}

} // namespace

TEST(Finding, SecondUvsThatOverflowWhenTransformed) {
    const std::string model = R"({"asset":{"version":"2.0"},
        "buffers":[{"uri":"a.bin","byteLength":9}],"bufferViews":[{"buffer":0,"byteLength":9}],
        "accessors":[{"bufferView":0,"componentType":5121,"count":3,"type":"VEC3"}],
        "meshes":[{"primitives":[{"material":0,"attributes":{"POSITION":0,"TEXCOORD_1":0}}]}],
        "images":[{"uri":"a.tga"}],"textures":[{"source":0}],
        "materials":[{"emissiveFactor":[1,1,1],"emissiveTexture":{"index":0,"texCoord":1,
            "extensions":{"KHR_texture_transform":{"scale":[1e38,1]}}}}]})";
    EXPECT_TRUE(failsWith(replay("gltf", asBytes(model + '\0' + "baaabaaab")), "too large"));
}

} // namespace Caffeine::Testing::Fuzz
