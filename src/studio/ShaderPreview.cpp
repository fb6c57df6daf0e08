#include "studio/Preview.hpp"
#include "studio/Widgets.hpp"

namespace Caffeine::Studio {
namespace {

class ShaderPreview final : public PreviewOf<Assets::ShaderBlob> {
public:
    using PreviewOf::PreviewOf;

    std::string format() const override {
        return std::array{"Vertex", "Fragment", "Compute"}.at(asset().stage);
    }

    void draw(Gui& /*gui*/) override {
        const Assets::ShaderBlob& shader = asset();
        figure("Stage", format());
        figure("SPIR-V", formatBytes(shader.bytecodeSize));
        figure("Entry point", shader.entryPoint);
        figure("Samplers", std::to_string(shader.samplers));
        figure("Uniform buffers", std::to_string(shader.uniformBuffers));
        figure("Storage buffers",
               std::to_string(shader.storageBuffers + shader.readWriteStorageBuffers));
        figure("Storage textures",
               std::to_string(shader.storageTextures + shader.readWriteStorageTextures));
    }
};

} // namespace

std::unique_ptr<Preview> previewShader(const PreviewSource& source) {
    return std::make_unique<ShaderPreview>(
        source.assets.loadAsync<Assets::ShaderBlob>(source.path.c_str()));
}

} // namespace Caffeine::Studio
