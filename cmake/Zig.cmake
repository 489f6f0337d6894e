# The toolchain of release/cross.py: MCP_ZIG compiles and links for MCP_ZIG_TARGET.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES MCP_ZIG MCP_ZIG_TARGET)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_C_COMPILER ${MCP_ZIG} cc -target ${MCP_ZIG_TARGET})
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
# Linking CMake's probe would build a second C library, which takes up to a minute.
set(CMAKE_C_COMPILER_ID_FLAGS_ALWAYS -c)
set(CMAKE_C_CREATE_STATIC_LIBRARY
    "<CMAKE_COMMAND> -E rm -f <TARGET>" "\"${MCP_ZIG}\" ar qcsD <TARGET> <OBJECTS>")
# CMake insists on finding these for Windows and macOS, and this build runs neither.
set(CMAKE_RC_COMPILER ${MCP_ZIG})
set(CMAKE_INSTALL_NAME_TOOL ${MCP_ZIG})

# No path of the machine that builds gets into a program.
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG -g0 -ffunction-sections -fdata-sections" CACHE STRING "")
set(CMAKE_EXE_LINKER_FLAGS_INIT -s)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(CMAKE_EXE_LINKER_FLAGS_INIT "-s -pie")
endif()
