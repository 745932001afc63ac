arguments: [order_id, amount]

questions:
  - id: wants_refund
    text: Did the customer ask for a refund of order {order_id}?
    bad_if: no
    lines: [10]
  - id: agreed
    text: Did the customer say yes to a refund of {amount} dollars?
    bad_if: no
    lines: [10]
  - id: clearance
    text: Is the item a clearance item?
    bad_if: yes
    lines: [8]
  - id: damaged
    text: Did the customer say that the item arrived damaged?
    bad_if: no
    lines: [8]

rule: wants_refund and agreed and (clearance or damaged)
