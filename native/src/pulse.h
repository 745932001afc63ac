#pragma once

#include <napi.h>

#include <chrono>
#include <functional>
#include <utility>

// Lets long work learn that its worker thread has been terminated. Node waits for such work before it runs any cleanup
// hook, and runs no JavaScript meanwhile, but its event loop still turns: so the work knocks there now and then.
class Pulse {
 public:
  // `on_stop` is called on the event loop.
  Pulse(Napi::Env env, std::function<void()> on_stop)
      : knock_(Napi::ThreadSafeFunction::New(env, Napi::Function(), "kevgate", /*maxQueueSize=*/1,
                                             /*initialThreadCount=*/1)),
        on_stop_(std::move(on_stop)) {}
  Pulse(const Pulse&) = delete;
  ~Pulse() { knock_.Release(); }

  // From the working thread, as often as it likes.
  void Beat() {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_ < std::chrono::milliseconds(100)) return;
    last_ = now;
    knock_.NonBlockingCall([on_stop = on_stop_](Napi::Env env, Napi::Function) {
      // Like any call that could run JavaScript, this fails once the thread is stopping.
      napi_value ignored;
      if (napi_coerce_to_bool(env, env.Null(), &ignored) != napi_ok) on_stop();
    });
  }

 private:
  const Napi::ThreadSafeFunction knock_;
  const std::function<void()> on_stop_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};
