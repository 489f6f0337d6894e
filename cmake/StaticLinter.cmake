# Builds FOLDER/mcp-lint on musl, with its licence notices beside it.
# cmake -DROOT=<source directory> -DFOLDER=... -DGENERATOR=... -DBUILD_TYPE=... -P StaticLinter.cmake
find_program(compiler musl-gcc)
find_program(patch patch)
set(musl_notice /usr/share/doc/musl/copyright)
if(NOT compiler OR NOT patch OR NOT EXISTS ${musl_notice})
  message(FATAL_ERROR "The static linter needs: sudo apt-get install musl-tools patch\n"
                      "On other systems, ./dev cross x86_64-linux builds one.")
endif()
cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)

execute_process(RESULT_VARIABLE failure COMMAND ${CMAKE_COMMAND} -S ${ROOT} -B ${FOLDER}/build
  -G ${GENERATOR} -DCMAKE_BUILD_TYPE=${BUILD_TYPE} -DCMAKE_C_COMPILER=${compiler}
  "-DCMAKE_EXE_LINKER_FLAGS=-static -s" -DMCP_PINNED_SOURCES=ON -DMCP_SOURCE_CACHE=${ROOT}/build/downloads
  "-DMCP_RUNTIME_NOTICES=musl;${musl_notice}")
if(NOT failure)
  execute_process(RESULT_VARIABLE failure COMMAND ${CMAKE_COMMAND} --build ${FOLDER}/build -j ${jobs})
endif()
if(failure)
  message(FATAL_ERROR "The static linter could not be built")
endif()
file(COPY ${FOLDER}/build/bin/mcp-lint ${FOLDER}/build/THIRD-PARTY-NOTICES.txt DESTINATION ${FOLDER})
