#pragma once

#include <napi.h>

#include <optional>
#include <type_traits>
#include <utility>

#include "llama_api.h"

// Runs `work` off the event loop, and resolves a promise with `wrap(env, result)`. An exception rejects it.
template <typename Work, typename Wrap>
Napi::Promise RunTask(Napi::Env env, Work work, Wrap wrap) {
  struct Task : Napi::AsyncWorker {
    Task(Napi::Env env, Work work, Wrap wrap)
        : AsyncWorker(env, "kevgate"), deferred(env), work(std::move(work)), wrap(std::move(wrap)) {}

    void Execute() override {
      ClearLlamaErrors();
      result.emplace(work());
    }
    void OnOK() override { deferred.Resolve(wrap(Env(), std::move(*result))); }
    void OnError(const Napi::Error& error) override { deferred.Reject(error.Value()); }

    Napi::Promise::Deferred deferred;
    Work work;
    Wrap wrap;
    std::optional<std::invoke_result_t<Work>> result;
  };
  auto* task = new Task(env, std::move(work), std::move(wrap));
  const Napi::Promise promise = task->deferred.Promise();
  task->Queue();
  return promise;
}

// The same for work without a result. `keep_alive` lives until it is done.
template <typename Work>
Napi::Promise RunAction(Napi::Env env, Work work, Napi::ObjectReference keep_alive = {}) {
  return RunTask(
      env, [work = std::move(work)] { return work(), true; },
      [keep_alive = std::move(keep_alive)](Napi::Env env, bool) { return env.Undefined(); });
}
