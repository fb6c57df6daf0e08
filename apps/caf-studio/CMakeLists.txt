# Without hot reload it could not show what it cooks.
if(CAFFEINE_DEBUG AND TARGET Caffeine::Studio)
    caffeine_add_executable(caf-studio LIBRARIES Caffeine::Studio Caffeine::Tools fmt::fmt)
endif()
