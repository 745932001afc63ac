format: 1
name: returns
compiled_by: a language model, directly from the policy (model-written)

policy:
  file: policy.md
  sha256: 273fa9c53423a497c4fc446f53b57a130f31afd640989833122921f886d5a2de

tools:
  read: [get_order]
  write: [refund_order]
