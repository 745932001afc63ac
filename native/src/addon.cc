// Translates between JavaScript and Model and Context. src/judge/llama/addon.ts types this surface.
#include <napi.h>

#include <algorithm>

#include "context.h"
#include "llama_api.h"
#include "model.h"
#include "pulse.h"
#include "task.h"

namespace {

using Napi::CallbackInfo;
using Napi::Env;
using Napi::Object;
using Napi::Value;

int32_t Int(Value value) { return value.As<Napi::Number>().Int32Value(); }
bool Bool(Value value) { return value.ToBoolean(); }
std::string Text(Value value) { return value.As<Napi::String>(); }

std::vector<int32_t> Ints(Value value) {
  Require(value.IsTypedArray() && value.As<Napi::TypedArray>().TypedArrayType() == napi_int32_array,
          "expected an Int32Array");
  const auto array = value.As<Napi::Int32Array>();
  return {array.Data(), array.Data() + array.ElementLength()};
}

std::vector<std::string> Texts(Value value) {
  const auto array = value.As<Napi::Array>();
  std::vector<std::string> texts;
  for (uint32_t i = 0; i < array.Length(); i++) texts.push_back(Text(array.Get(i)));
  return texts;
}

template <typename T>
Value TypedArray(Env env, const std::vector<T>& values) {
  auto array = Napi::TypedArrayOf<T>::New(env, values.size());
  std::ranges::copy(values, array.Data());
  return array;
}

// What a JavaScript object owns. `close` lets go of it off the event loop; a task in flight keeps its own reference.
template <typename T>
class Handle {
 public:
  explicit Handle(std::shared_ptr<T> value) : slot_(std::make_shared<std::shared_ptr<T>>(std::move(value))) {}
  bool is_open() const { return *slot_ != nullptr; }
  std::shared_ptr<T> get() const {
    Require(is_open(), "already closed");
    return *slot_;
  }
  Value close(Env env) const {
    return RunAction(env, [last = std::make_shared<std::shared_ptr<T>>(std::move(*slot_))] { last->reset(); });
  }

 private:
  std::shared_ptr<std::shared_ptr<T>> slot_;
};

template <typename Method>
void Define(Object object, const char* name, Method method) {
  object.Set(name, Napi::Function::New(object.Env(), std::move(method), name));
}

Value SavedBuffer(Env env, Bytes bytes) {
  return Napi::Buffer<uint8_t>::NewOrCopy(env, bytes.data.release(), bytes.size,
                                          [](Env, uint8_t* data) { delete[] data; });
}

Value Restore(const CallbackInfo& args, std::shared_ptr<Context> context, decltype(&Context::RestoreCells) restore) {
  Require(args[1].IsBuffer(), "expected a Buffer");
  const auto buffer = args[1].As<Napi::Buffer<uint8_t>>();
  const auto work = [context, restore, sequence = Int(args[0]), data = buffer.Data(), size = buffer.Length()] {
    ((*context).*restore)(sequence, data, size);
  };
  return RunAction(args.Env(), work, Napi::Persistent(args[1].As<Object>()));
}

Value ContextObject(Env env, std::shared_ptr<Context> created) {
  const Handle<Context> handle(std::move(created));
  const Object object = Object::New(env);
  Define(object, "run", [handle](const CallbackInfo& args) {
    const auto given = args[0].As<Object>();
    const Pass pass{Ints(given["sequences"]), Ints(given["positions"]), Ints(given["tokens"]), Ints(given["outputs"])};
    const auto pulse = std::make_shared<Pulse>(args.Env(), [weak = std::weak_ptr(handle.get())] {
      if (const auto context = weak.lock()) context->Abandon();
    });
    const auto work = [context = handle.get(), pass, pulse] { return context->Run(pass, [&] { pulse->Beat(); }); };
    return RunTask(args.Env(), work, TypedArray<float>);
  });
  Define(object, "fork",
         [handle](const CallbackInfo& args) { handle.get()->Fork(Int(args[0]), Int(args[1]), Int(args[2])); });
  Define(object, "clear", [handle](const CallbackInfo& args) { handle.get()->Clear(Int(args[0])); });
  Define(object, "catchUp", [handle](const CallbackInfo& args) {
    return RunAction(args.Env(), [context = handle.get()] { context->CatchUp(); });
  });
  Define(object, "saveCells", [handle](const CallbackInfo& args) {
    const int32_t sequence = Int(args[0]), start = Int(args[1]), end = Int(args[2]);
    return RunTask(
        args.Env(), [=, context = handle.get()] { return context->SaveCells(sequence, start, end); }, SavedBuffer);
  });
  Define(object, "saveRecurrent", [handle](const CallbackInfo& args) {
    const int32_t sequence = Int(args[0]);
    return RunTask(args.Env(), [=, context = handle.get()] { return context->SaveRecurrent(sequence); }, SavedBuffer);
  });
  Define(object, "restoreCells",
         [handle](const CallbackInfo& args) { return Restore(args, handle.get(), &Context::RestoreCells); });
  Define(object, "restoreRecurrent",
         [handle](const CallbackInfo& args) { return Restore(args, handle.get(), &Context::RestoreRecurrent); });
  Define(object, "abandon", [handle](const CallbackInfo&) {
    if (handle.is_open()) handle.get()->Abandon();
  });
  Define(object, "close", [handle](const CallbackInfo& args) { return handle.close(args.Env()); });
  object.Set("q8VectorBits", handle.get()->q8_vector_bits());
  return object;
}

Value ModelObject(Env env, std::shared_ptr<const Model> loaded) {
  const Handle<const Model> handle(std::move(loaded));
  const Object object = Object::New(env);
  Define(object, "tokenize", [handle](const CallbackInfo& args) {
    return RunTask(
        args.Env(),
        [model = handle.get(), texts = Texts(args[0]), parse_special = Bool(args[1])] {
          std::vector<std::vector<llama_token>> lists;
          for (const auto& text : texts) lists.push_back(model->Tokenize(text, parse_special));
          return lists;
        },
        [](Env env, const auto& lists) {
          auto array = Napi::Array::New(env, lists.size());
          for (uint32_t i = 0; i < lists.size(); i++) array.Set(i, TypedArray(env, lists[i]));
          return array;
        });
  });
  Define(object, "createContext", [handle](const CallbackInfo& args) {
    const auto given = args[0].As<Object>();
    const ContextOptions options{Int(given["cells"]),       Int(given["sequences"]), Int(given["passTokens"]),
                                 Int(given["passOutputs"]), Int(given["threads"]),   Bool(given["flashAttention"]),
                                 Int(given["q8VectorBits"]), Ints(given["logitTokens"])};
    return RunTask(
        args.Env(), [model = handle.get(), options] { return std::make_shared<Context>(model, options); },
        ContextObject);
  });
  Define(object, "close", [handle](const CallbackInfo& args) { return handle.close(args.Env()); });
  return object;
}

Object Init(Env, Object exports) {
  Define(exports, "bind", [](const CallbackInfo& args) { BindLlama(Texts(args[0])); });
  Define(exports, "shareAttention", [](const CallbackInfo&) { ShareAttention(); });
  Define(exports, "checkHeader", [](const CallbackInfo& args) {
    Require(api.llama_decode != nullptr, "call bind first");
    return RunAction(args.Env(), [path = Text(args[0])] { CheckGgufHeader(path); });
  });
  Define(exports, "loadModel", [](const CallbackInfo& args) {
    Require(api.llama_decode != nullptr, "call bind first");
    const auto given = args[0].As<Object>();
    const ModelOptions options{Text(given["path"]), Text(given["wordSplit"]), Bool(given["vocabularyOnly"])};
    return RunTask(args.Env(), [options] { return std::make_shared<const Model>(options); }, ModelObject);
  });
  return exports;
}

}  // namespace

NODE_API_MODULE(kevgate, Init)
