#pragma once

#include <caffeine/io/Caf.hpp>

namespace Caffeine::Assets {

enum class ShaderStage : u32 { Vertex, Fragment, Compute };

struct ShaderMetadata {
    u32 stage; ///< A ShaderStage.
};

/// A view of one SPIR-V module.
struct ShaderBlob {
    u32 stage; ///< A ShaderStage.
    const u8* bytecode;
    u64 bytecodeSize;

    static constexpr AssetType kType = AssetType::Shader;
    static Result<ShaderBlob> view(const IO::CafView& caf);
};

} // namespace Caffeine::Assets
