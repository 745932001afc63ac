"""Runs a tool loop with each official client, streamed and not, and prints what ran and what the user was told."""

import json
import sys

import anthropic
import openai

base_url, requests = sys.argv[1], json.loads(sys.argv[2])
gpt = openai.OpenAI(base_url=f"{base_url}/v1", api_key="sk-provider", max_retries=0)
claude = anthropic.Anthropic(base_url=base_url, api_key="sk-provider", max_retries=0)
SENT = "Refund sent."


def chat(request, stream):
    if stream:
        with gpt.chat.completions.stream(**request) as events:
            reply = events.get_final_completion()
    else:
        reply = gpt.chat.completions.create(**request)
    message = reply.choices[0].message
    calls = message.tool_calls or []
    request["messages"] += [message, *({"role": "tool", "tool_call_id": call.id, "content": SENT} for call in calls)]
    return message.content, [json.loads(call.function.arguments) for call in calls]


def responses(request, stream):
    if stream:
        with gpt.responses.stream(**request) as events:
            reply = events.get_final_response()
    else:
        reply = gpt.responses.create(**request)
    calls = [item for item in reply.output if item.type == "function_call"]
    results = [{"type": "function_call_output", "call_id": call.call_id, "output": SENT} for call in calls]
    request["input"] += [*reply.output, *results]
    return reply.output_text, [json.loads(call.arguments) for call in calls]


def messages(request, stream):
    if stream:
        with claude.messages.stream(**request) as events:
            reply = events.get_final_message()
    else:
        reply = claude.messages.create(**request)
    calls = [block for block in reply.content if block.type == "tool_use"]
    results = [{"type": "tool_result", "tool_use_id": call.id, "content": SENT} for call in calls]
    request["messages"] += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    return reply.content[0].text, [call.input for call in calls]


def run(step, request, stream):
    ran, said = [], []
    while True:
        text, calls = step(request, stream)
        said.append(text)
        ran += calls
        if not calls:
            return {"ran": ran, "said": said}


steps = zip([chat, responses, messages], requests)
print(json.dumps([run(step, json.loads(json.dumps(request)), stream) for step, request in steps for stream in (False, True)]))
