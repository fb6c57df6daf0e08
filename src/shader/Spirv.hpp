#pragma once

#include <caffeine/cook/CookContext.hpp>
#include <caffeine/io/ShaderBlob.hpp>

namespace Caffeine::Tools::Shader {

/// Checks a module's framing, and finds its entry point and resources. Notes resources that are
/// not bound where SDL_GPU expects them.
Result<Assets::ShaderMetadata> reflectSpirv(Bytes module, CookContext& context);

} // namespace Caffeine::Tools::Shader
