#include <caffeine/io/ShaderBlob.hpp>

#include "core/Failure.hpp"

namespace Caffeine::Assets {

Result<ShaderBlob> ShaderBlob::view(const IO::CafView& caf) {
    CF_TRY(IO::expectType(caf.header, kType));
    const auto metadata = caf.metadataAs<ShaderMetadata>();
    if (metadata.stage > static_cast<u32>(ShaderStage::Compute)) {
        return failure("unknown shader stage {}", metadata.stage);
    }
    if (caf.payload.empty() || caf.payload.size() % sizeof(u32) != 0) {
        return failure("{} bytes are not a whole SPIR-V module", caf.payload.size());
    }
    const std::string_view module = asText(caf.payload);
    if (metadata.entryPointOffset != 0 &&
        module.find('\0', metadata.entryPointOffset) == std::string_view::npos) {
        return failure("the entry point's name is not inside the SPIR-V module");
    }
    return ShaderBlob{
        .stage = metadata.stage,
        .bytecode = caf.payload.data(),
        .bytecodeSize = caf.payload.size(),
        .entryPoint = metadata.entryPointOffset ? &module[metadata.entryPointOffset] : "main",
        .samplers = metadata.samplers,
        .storageTextures = metadata.storageTextures,
        .storageBuffers = metadata.storageBuffers,
        .uniformBuffers = metadata.uniformBuffers,
        .readWriteStorageTextures = metadata.readWriteStorageTextures,
        .readWriteStorageBuffers = metadata.readWriteStorageBuffers,
        .threadCount = {metadata.threadCount[0], metadata.threadCount[1], metadata.threadCount[2]}};
}

} // namespace Caffeine::Assets
