caffeine_add_executable(spatial_audio LIBRARIES Caffeine::Runtime)
caffeine_add_assets(TARGET spatial_audio RAW ../game/raw OUTPUT assets)
target_compile_definitions(spatial_audio PRIVATE ASSETS="${CMAKE_CURRENT_BINARY_DIR}/assets")
