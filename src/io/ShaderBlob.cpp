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
    return ShaderBlob{metadata.stage, caf.payload.data(), caf.payload.size()};
}

} // namespace Caffeine::Assets
