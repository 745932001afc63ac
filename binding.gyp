{
  # The same addon as native/CMakeLists.txt, for node-gyp. `npm run build` fills native/build/include.
  "targets": [
    {
      "target_name": "kevgate",
      "sources": [
        "native/src/addon.cc",
        "native/src/context.cc",
        "native/src/llama_api.cc",
        "native/src/model.cc",
        "native/src/q8_matmul.cc"
      ],
      "include_dirs": ["native/build/include"],
      "dependencies": ["<!(node -p \"require('node-addon-api').targets\"):node_addon_api_except_all"],
      "defines": ["NAPI_VERSION=8", "NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS"],
      "cflags_cc": ["-std=gnu++23"],
      "xcode_settings": { "CLANG_CXX_LANGUAGE_STANDARD": "gnu++23" },
      "conditions": [["OS=='linux'", { "libraries": ["-ldl"] }]]
    }
  ]
}
