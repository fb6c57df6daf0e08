caffeine_add_tests(LIBRARIES Caffeine::Runtime DEPENDS caf-encode)
