#pragma once

#include "pipeline/cache/Store.hpp"

#include <memory>

namespace Caffeine::Tools::Cache {

/// A cache over a store: it checks all that it reads, and uploads in the background. Warnings
/// start with `label`.
std::shared_ptr<SharedCache> makeClient(std::unique_ptr<Store> store, std::string label,
                                        bool isReadOnly);

} // namespace Caffeine::Tools::Cache
