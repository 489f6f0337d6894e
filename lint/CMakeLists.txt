file(GLOB library_sources CONFIGURE_DEPENDS src/*.c src/*/*.c)
add_library(mcplint STATIC ${library_sources})
target_include_directories(mcplint PUBLIC src)
target_link_libraries(mcplint PUBLIC mcpschema_internal)

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(mcp-lint ${program_sources})
target_link_libraries(mcp-lint PRIVATE mcplint)
install(TARGETS mcp-lint)

set(completions ${PROJECT_SOURCE_DIR}/completions)
install(FILES ${completions}/mcp-lint.bash RENAME mcp-lint
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${completions}/_mcp-lint DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES ${completions}/mcp-lint.fish
        DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
