if(CAFFEINE_GPU_TESTS OR NOT SDL3_FOUND)
    caffeine_add_tests(LIBRARIES Caffeine::Runtime Caffeine::Tools)
    target_compile_definitions(platform_tests PRIVATE CF_HAS_SDL3=$<BOOL:${SDL3_FOUND}>)
endif()
