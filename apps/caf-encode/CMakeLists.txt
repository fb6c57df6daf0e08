caffeine_add_executable(caf-encode LIBRARIES Caffeine::Tools fmt::fmt)
add_executable(Caffeine::caf-encode ALIAS caf-encode)
