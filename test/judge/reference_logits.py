"""Reads {rows, labels, text} on stdin. Prints each row's logits for the labels, and the text's tokens as one user turn."""

import json
import sys

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

torch.set_num_threads(1)  # Other tests have the other cores.
request = json.load(sys.stdin)
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
model = AutoModelForCausalLM.from_pretrained(sys.argv[1], dtype=torch.float32)
with torch.no_grad():
    logits = [
        model(torch.tensor([row]), logits_to_keep=1).logits[0, -1, tokenizer.convert_tokens_to_ids(labels)].tolist()
        for row, labels in zip(request["rows"], request["labels"])
    ]
turn = tokenizer.apply_chat_template([{"role": "user", "content": request["text"]}], add_generation_prompt=True, tokenize=False)
json.dump({"logits": logits, "turn": turn, "decoded": tokenizer.decode(request["rows"][0])}, sys.stdout)
