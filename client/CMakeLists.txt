if(NOT (TARGET deps::uv AND TARGET deps::curl AND TARGET deps::jwt AND TARGET deps::microhttpd))
  message(STATUS "SKIPPED the client: it needs libuv1-dev libcurl4-openssl-dev libjwt-dev "
                 "libmicrohttpd-dev")
  return()
endif()
