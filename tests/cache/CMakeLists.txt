caffeine_add_tests(LIBRARIES Caffeine::Tools DEPENDS caf-encode)
