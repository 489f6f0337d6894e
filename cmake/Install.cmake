# How a program or a library is installed. Every installed path is relative to the file that holds
# it, so that a prefix can be chosen late, and moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# It changes only when a symbol in a library's symbols.txt goes or changes its meaning.
set(MCP_SOVERSION 0)

if(APPLE)
  set(MCP_OWN_FOLDER @loader_path)
else()
  set(MCP_OWN_FOLDER $ORIGIN)
endif()

function(mcp_install_if_there file destination name)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${file})
    install(FILES ${PROJECT_SOURCE_DIR}/${file} DESTINATION ${destination} RENAME ${name})
  endif()
endfunction()

# Installs a program with its man page and completions.
function(mcp_install_program name)
  set(data ${CMAKE_INSTALL_DATADIR})
  install(TARGETS ${name})
  mcp_install_if_there(docs/man/${name}.1 ${CMAKE_INSTALL_MANDIR}/man1 ${name}.1)
  mcp_install_if_there(completions/${name}.bash ${data}/bash-completion/completions ${name})
  mcp_install_if_there(completions/_${name} ${data}/zsh/site-functions _${name})
  mcp_install_if_there(completions/${name}.fish ${data}/fish/vendor_completions.d ${name}.fish)
endfunction()

function(mcp_install_pkg_config name description requires)
  mcp_collect(flags FLAG ${name}_static)
  list(JOIN flags " " private_libs)
  set(libs -l${name})
  if(NOT TARGET ${name})
    string(APPEND libs " ${private_libs}")
  endif()
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
       ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in package/${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/package/${name}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

function(mcp_install_cmake_package name base)
  set(package ${CMAKE_CURRENT_BINARY_DIR}/package/${name})
  set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/${name})
  mcp_collect(finds FIND ${name}_static)
  if(base)
    set(beside "HINTS \"\${CMAKE_CURRENT_LIST_DIR}/../${base}\"")
    list(PREPEND finds "find_dependency(${base} ${PROJECT_VERSION} EXACT ${beside})")
  endif()
  list(JOIN finds "\n" finds)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/Config.cmake.in ${package}Config.cmake @ONLY)
  write_basic_package_version_file(${package}ConfigVersion.cmake COMPATIBILITY SameMajorVersion)
  install(EXPORT ${name} NAMESPACE ${name}:: FILE ${name}Targets.cmake DESTINATION ${destination})
  install(FILES ${package}Config.cmake ${package}ConfigVersion.cmake
                ${PROJECT_SOURCE_DIR}/cmake/McpFind.cmake DESTINATION ${destination})
endfunction()

# mcp_install_library(NAME DESCRIPTION [BASE]) installs the targets NAME_static and, if it exists,
# NAME, with the headers in ./include, a pkg-config file and a CMake package. BASE is the library of
# ours that it is built on.
function(mcp_install_library name description)
  set(targets ${name}_static)
  set_target_properties(${name}_static PROPERTIES EXPORT_NAME static)
  add_library(${name}::static ALIAS ${name}_static)
  if(TARGET ${name})
    list(PREPEND targets ${name})
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${MCP_SOVERSION})
    if(ARGN)
      set_property(TARGET ${name} APPEND PROPERTY INSTALL_RPATH ${MCP_OWN_FOLDER})
    endif()
  endif()
  list(GET targets 0 preferred)
  add_library(${name}::${name} ALIAS ${preferred})
  if(MCP_PINNED_SOURCES)
    return()
  endif()

  install(TARGETS ${targets} EXPORT ${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY include/ TYPE INCLUDE)
  mcp_install_pkg_config(${name} "${description}" "${ARGN}")
  mcp_install_cmake_package(${name} "${ARGN}")
endfunction()
