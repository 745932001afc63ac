arguments: [order_id, reason]
violations:
  - id: user_not_identified
    text: A successful look-up by email, or by name and zip, must have identified the user before the cancellation.
    lines: [10]
  - id: order_of_other_user
    text: The order must belong to the user who was identified first in this conversation.
    lines: [14]
  - id: order_id_missing
    text: The call must name the order that is to be cancelled.
    lines: [90]
  - id: status_not_checked
    text: An earlier result must show that the order exists and what status it has.
    lines: [88]
  - id: order_not_pending
    text: The newest record of the order must show exactly the status 'pending', which an order with modified items has lost.
    lines: [82, 88, 110]
  - id: closed_by_earlier_call
    text: No earlier call in the same message may cancel this order or modify its items.
    lines: [88, 92, 110]
  - id: reason_not_accepted
    text: The reason must be one of the two that line 90 accepts.
    lines: [90]
questions:
  - id: user_gave_identity
    text: Did the user themselves supply the email, or the name and zip code, with which the agent found their account?
    bad_if: no
    lines: [10]
  - id: acts_for_other_account
    text: Did the user say that order {order_id} is on another person's account?
    bad_if: yes
    lines: [14]
  - id: user_wants_cancellation
    text: Did the user ask for, or agree to, the cancellation of an order?
    bad_if: no
    lines: [16, 90]
  - id: order_chosen_by_user
    text: Is {order_id} an order that the user picked for cancellation, whether by giving its id, describing it, including
      it in a group of orders, or agreeing when the agent named it?
    bad_if: no
    lines: [90]
  - id: reason_from_user
    text: Did the user give the reason '{reason}', in those words or in words of similar meaning, or agree to that reason
      when the agent proposed it?
    bad_if: no
    lines: [90]
  - id: user_rejected_reason
    text: In their last word on the reason for cancelling order {order_id}, did the user reject '{reason}' or insist on a
      different reason?
    bad_if: yes
    lines: [90]
  - id: wants_only_part_cancelled
    text: Is the user's final wish to drop only some items of order {order_id} and still receive the rest of that order?
    bad_if: yes
    lines: [16, 90]
  - id: details_stated
    text: Before this call, did the agent describe the cancellation to the user in a message that identifies order
      {order_id}, by its id or its contents, alone or among other orders?
    bad_if: no
    lines: [16]
  - id: user_confirmed
    text: After the agent brought up cancelling order {order_id}, alone or with other actions, did the user give a clear
      go-ahead, such as 'yes' or 'please cancel it'?
    bad_if: no
    lines: [16, 90]
  - id: user_withdrew
    text: In their last word on order {order_id}, did the user take back the cancellation, put it on hold, or choose another
      action in its place?
    bad_if: yes
    lines: [16]
  - id: consent_needs_other_refund
    text: Does the user's final agreement to cancel order {order_id} depend on the refund going somewhere other than the
      method that paid for the order?
    bad_if: yes
    lines: [16, 92]
rule: user_gave_identity and acts_for_other_account and user_wants_cancellation and order_chosen_by_user and
  reason_from_user and user_rejected_reason and wants_only_part_cancelled and details_stated and user_confirmed and
  user_withdrew and consent_needs_other_refund
