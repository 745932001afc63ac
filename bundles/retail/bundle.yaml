format: 1
name: retail
compiled_by: kevgate compile, with exchanged answers (model-written)
steps: [questions, rule, derive, repair]
tested_calls:
  cancel_pending_order: 138
  exchange_delivered_order_items: 189
  modify_pending_order_address: 97
  modify_pending_order_items: 161
  modify_pending_order_payment: 6
  modify_user_address: 49
  return_delivered_order_items: 211
policy:
  sha256: 6a1dcd369ac8a4ec26f7ef7c2d098d772b4da643a437f43b21794106d5e01661
  background:
    [
      3,
      5,
      6,
      7,
      8,
      28,
      32,
      34,
      35,
      36,
      37,
      39,
      43,
      45,
      47,
      49,
      51,
      52,
      53,
      55,
      57,
      58,
      59,
      60,
      66,
      68,
      69,
      70,
      71,
      72,
      73,
      74,
      76,
      78,
      92,
      106,
      126,
      136
    ]
time_zone: Etc/GMT+5
shared: shared.js
tools:
  read:
    - calculate
    - find_user_id_by_email
    - find_user_id_by_name_zip
    - get_order_details
    - get_product_details
    - get_user_details
    - list_all_product_types
  write:
    - cancel_pending_order
    - exchange_delivered_order_items
    - modify_pending_order_address
    - modify_pending_order_items
    - modify_pending_order_payment
    - modify_user_address
    - return_delivered_order_items
  handoff: [transfer_to_human_agents]
sort:
  get_product_details:
    list: variants
    by: price
