#pragma once

#include <caffeine/io/ShaderBlob.hpp>
#include <caffeine/shader/ShaderEncoder.hpp>

namespace Caffeine::Tools::Shader {

/// Compiles the context's source to SPIR-V for Vulkan 1.0. An error in the code reads
/// "file:line: message".
Result<Buffer> compileGlsl(Assets::ShaderStage stage, const ShaderEncodeOptions& options,
                           CookContext& context);

std::string glslCompilerVersion();

} // namespace Caffeine::Tools::Shader
