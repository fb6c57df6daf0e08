# glslang is built without the type information that this check of UBSan links against.
set_source_files_properties(Glsl.cpp TARGET_DIRECTORY CaffeineTools PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=vptr)
