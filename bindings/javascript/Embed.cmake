# Writes a JavaScript module whose default export is a file in base64.
# cmake -DPYTHON=... -DWASM=... -DOUTPUT=... -P Embed.cmake
execute_process(COMMAND ${PYTHON} -I -m base64 ${WASM} OUTPUT_VARIABLE text RESULT_VARIABLE failure)
if(failure)
  message(FATAL_ERROR "Could not encode ${WASM}")
endif()
string(REPLACE "\n" "" text "${text}")
file(WRITE ${OUTPUT} "// mcpschema.wasm, in base64.\nexport default \"${text}\";\n")
