caffeine_add_tests()
