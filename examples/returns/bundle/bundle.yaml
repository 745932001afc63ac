format: 1
name: returns
compiled_by: kevgate compile, with exchanged answers (model-written)
steps: [questions, rule, derive, repair]
tested_calls:
  refund_order: 28
policy:
  file: policy.md
  sha256: 273fa9c53423a497c4fc446f53b57a130f31afd640989833122921f886d5a2de
  background: []
tools:
  read: [get_order]
  write: [refund_order]
  handoff: []
