arguments: [order_id, payment_method_id]
violations:
  - id: invalid_arguments
    text: The call must name one order and exactly one new payment method.
    lines: [98, 102]
  - id: user_not_identified
    text: A look-up by email, or by name and zip, must have found the user before the change.
    lines: [10]
  - id: other_users_order
    text: The order must belong to the one identified user whom this conversation serves.
    lines: [14]
  - id: order_not_checked
    text: A tool result must have shown the order, so that its status is known.
    lines: [96]
  - id: order_not_pending
    text: The order must still be plainly pending, with no item change or cancellation made or queued ahead of this call.
    lines: [82, 92, 96, 110]
  - id: payment_already_changed
    text: An order's payment method may be changed no more than one time.
    lines: [84]
  - id: same_payment_method
    text: The new method must differ from the one that first paid for the order.
    lines: [102]
  - id: unknown_payment_method
    text: Where the owner's profile has been seen, it must hold the new payment method.
    lines: [18, 37, 102]
  - id: gift_card_not_checked
    text: Before a switch to a gift card, the profile that shows its balance must have been read.
    lines: [104]
  - id: gift_card_insufficient
    text: The funds left on a chosen gift card must be at least the order's total.
    lines: [104]
questions:
  - id: user_gave_identity
    text: Did the user, at any point in the conversation, give either an email address or a name together with a zip code?
    bad_if: no
    lines: [10]
  - id: for_another_person
    text: Does the conversation show that order {order_id} is on the account of another person, such as a friend or relative
      of the user?
    bad_if: yes
    lines: [14]
  - id: wants_payment_change
    text: Did the user ask for, or agree to, a change of the payment method that pays for an order?
    bad_if: no
    lines: [16, 98]
  - id: right_order
    text: Is {order_id} an order that the user meant for the payment change, whether by giving its id, describing it, or
      accepting the agent's proposal?
    bad_if: no
    lines: [16]
  - id: user_chose_method
    text: Did the user choose or accept the payment method {payment_method_id}, whether by its id, by a description such as
      its type, brand or last digits, or as a fallback?
    bad_if: no
    lines: [16, 102]
  - id: expects_split
    text: Does the user, in their latest decision about order {order_id}, still expect its cost to be split between two or
      more payment methods?
    bad_if: yes
    lines: [16, 102]
  - id: details_stated
    text: Before this call, did the agent describe the payment change to the user, indicating the order and the new payment
      method in any wording?
    bad_if: no
    lines: [16]
  - id: user_confirmed
    text: After the agent described or offered the payment change, did the user clearly agree to it, for example by saying
      yes or telling the agent to go ahead?
    bad_if: no
    lines: [16, 106]
  - id: request_withdrawn
    text: After last agreeing to pay for order {order_id} with {payment_method_id}, did the user take that back, put it on
      hold, or ask for something else in its place?
    bad_if: yes
    lines: [16]
rule: user_gave_identity and for_another_person and wants_payment_change and right_order and user_chose_method and
  expects_split and details_stated and user_confirmed and request_withdrawn
