# The sanitizers report races and leaks inside Vulkan drivers.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    caffeine_add_tests(LIBRARIES Caffeine::Runtime Caffeine::Tools)
    target_compile_definitions(platform_tests PRIVATE CF_HAS_SDL3=$<BOOL:${SDL3_FOUND}>)
endif()
