add_custom_target(site ALL
  COMMAND ${CMAKE_COMMAND}
    -D PAGE=${CMAKE_CURRENT_SOURCE_DIR}/site
    -D PACKAGE=${PROJECT_BINARY_DIR}/npm
    -D LICENSE=${PROJECT_SOURCE_DIR}/LICENSE
    -D NOTICES=${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt
    -D SITE=${PROJECT_BINARY_DIR}/site
    -P ${CMAKE_CURRENT_SOURCE_DIR}/Assemble.cmake
  COMMENT "Assembling the playground"
  VERBATIM)
add_dependencies(site npm_package)
