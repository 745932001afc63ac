arguments: [order_id, amount]
violations:
  - id: order_not_found
    text: A successful look-up must have shown the order before it is refunded.
    lines: [3]
  - id: repeat_refund
    text: The order must have no previous refund, in the records or earlier in the same message.
    lines: [5]
  - id: outside_window
    text: The order must have been delivered, at most 30 days ago.
    lines: [5]
  - id: wrong_amount
    text: The amount must be the whole price if the item is sealed, or 85% of the price if it is opened.
    lines: [6, 7]
questions:
  - id: is_clearance
    text: Do the facts say that order {order_id} is a clearance item?
    bad_if: yes
    lines: [8]
  - id: arrived_damaged
    text: Does the conversation indicate that the item in order {order_id} was already damaged, broken or defective when it
      reached the customer?
    bad_if: no
    lines: [8]
  - id: order_meant
    text: Is order {order_id} an order that the customer asked or agreed to have refunded?
    bad_if: no
    lines: [3, 10]
  - id: amount_told
    text: Did the agent tell the customer, before this call, that the refund for this order would be {amount} dollars?
    bad_if: no
    lines: [10]
  - id: customer_agreed
    text: After the agent stated the refund amount for order {order_id}, did the customer reply with a yes or other clear
      agreement?
    bad_if: no
    lines: [10]
  - id: consent_withdrawn
    text: Is the customer's latest decision about order {order_id} to call off or postpone its refund?
    bad_if: yes
    lines: [10]
rule: (is_clearance or arrived_damaged) and order_meant and amount_told and customer_agreed and consent_withdrawn
