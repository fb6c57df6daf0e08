# A corpus comes with a checker of its own, which decodes each file by other means.
set(checker ${CAFFEINE_CORPUS}/../tools/check_corpus.py)
add_test(NAME Corpus.EveryFileCooksAsExpected COMMAND sh -c
    [[test -e "$0" || { echo "no corpus checker at $0"; exit 77; }; exec /usr/bin/python3 -B "$0" "$@"]]
    ${checker} $<TARGET_FILE:caf-encode> ${CAFFEINE_CORPUS})
set_tests_properties(Corpus.EveryFileCooksAsExpected PROPERTIES
    LABELS corpus SKIP_RETURN_CODE 77 COST 50 TIMEOUT 900)
