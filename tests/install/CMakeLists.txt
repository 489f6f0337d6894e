# The test builds this against an installed prefix. The target gives clang-tidy its flags.
if(TARGET mcpclient_static)
  add_library(install_host OBJECT EXCLUDE_FROM_ALL host.c)
  target_link_libraries(install_host PRIVATE mcpclient_static)
endif()
