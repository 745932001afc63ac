# Run through `npm run build`, which first puts llama.cpp's headers into build/include.
cmake_minimum_required(VERSION 3.15)
project(kevgate CXX)

add_library(kevgate SHARED src/addon.cc src/context.cc src/llama_api.cc src/model.cc src/q8_matmul.cc ${CMAKE_JS_SRC})
set_target_properties(kevgate PROPERTIES PREFIX "" SUFFIX ".node" CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
target_include_directories(kevgate SYSTEM PRIVATE ${CMAKE_JS_INC} build/include)
target_compile_definitions(kevgate PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_link_libraries(kevgate PRIVATE ${CMAKE_JS_LIB} ${CMAKE_DL_LIBS})

if(MSVC)
  execute_process(COMMAND ${CMAKE_AR} /def:${CMAKE_JS_NODELIB_DEF} /out:${CMAKE_JS_NODELIB_TARGET} ${CMAKE_STATIC_LINKER_FLAGS})
else()
  target_compile_options(kevgate PRIVATE -Wall -Wextra)
endif()
