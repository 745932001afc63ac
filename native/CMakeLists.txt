# Run through `kevgate build` or `npm run build`, which first put llama.cpp's headers into build/include.
cmake_minimum_required(VERSION 4.4)
# That of node-llama-cpp's libraries. The default is the version that builds it, which would shut older Macs out.
set(CMAKE_OSX_DEPLOYMENT_TARGET 14.0 CACHE STRING "The oldest macOS that loads the addon")
project(kevgate CXX)

add_library(kevgate SHARED src/addon.cc src/context.cc src/llama_api.cc src/model.cc src/q8_matmul.cc ${CMAKE_JS_SRC})
set_target_properties(kevgate PROPERTIES PREFIX "" SUFFIX ".node" CXX_VISIBILITY_PRESET hidden CXX_SCAN_FOR_MODULES OFF)
target_compile_features(kevgate PRIVATE cxx_std_23)
target_include_directories(kevgate SYSTEM PRIVATE ${CMAKE_JS_INC} build/include)
target_compile_definitions(kevgate PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_link_libraries(kevgate PRIVATE ${CMAKE_JS_LIB} ${CMAKE_DL_LIBS})

if(MSVC)
  execute_process(COMMAND ${CMAKE_AR} /def:${CMAKE_JS_NODELIB_DEF} /out:${CMAKE_JS_NODELIB_TARGET} ${CMAKE_STATIC_LINKER_FLAGS})
else()
  target_compile_options(kevgate PRIVATE -Wall -Wextra)
endif()

# cmake-js overwrites CMAKE_CXX_FLAGS, so CXXFLAGS cannot carry these.
set(KEVGATE_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as address,undefined")
if(KEVGATE_SANITIZE)
  target_compile_options(kevgate PRIVATE -fsanitize=${KEVGATE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g -O1)
  target_link_options(kevgate PRIVATE -fsanitize=${KEVGATE_SANITIZE})
elseif(LINUX)
  # The machine that loads the addon may have an older libstdc++ than the compiler.
  target_link_options(kevgate PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
endif()
