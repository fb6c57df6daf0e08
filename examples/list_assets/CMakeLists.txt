caffeine_add_executable(list_assets LIBRARIES Caffeine::Runtime)
