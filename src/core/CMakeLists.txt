set_source_files_properties(Version.cpp TARGET_DIRECTORY CaffeineBase PROPERTIES
    COMPILE_DEFINITIONS CF_VERSION="${PROJECT_VERSION}")
