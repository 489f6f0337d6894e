if(NOT python OR NOT TARGET python_schema)
  add_skipped_test(bindings "they need python3-dev, and a Python with pytest")
  return()
endif()

set(environment MCP_BUILD_DIR=${PROJECT_BINARY_DIR})
file(GLOB tests CONFIGURE_DEPENDS test_*.py)
if(MCP_SANITIZE)
  # Python itself is not instrumented, and never frees everything. test_leaks.py finds ours, from
  # figures that a sanitizer's quarantine would spoil.
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU OR NOT EXISTS ${runtime})
    add_skipped_test(bindings "only GCC's sanitizers are loaded into Python")
    return()
  endif()
  list(APPEND environment LD_PRELOAD=${runtime} PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0)
  list(FILTER tests EXCLUDE REGEX "test_(install|leaks|manual|real_tools)\\.py")
endif()

foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  string(REPLACE "test_" "bindings_" name ${name})
  add_test(NAME ${name} COMMAND ${python} -B -m pytest -q -s ${source})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endforeach()
