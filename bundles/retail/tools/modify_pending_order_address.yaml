arguments: [order_id, address1, address2, city, state, country, zip]
violations:
  - id: user_not_authenticated
    text: A look-up by email, or by name and zip, must have identified the user before the change.
    lines: [10]
  - id: order_of_other_user
    text: The order must belong to the user who was identified first in this conversation.
    lines: [14]
  - id: order_not_checked
    text: A tool result must show that the order exists and what its status is.
    lines: [96]
  - id: order_not_pending
    text: The newest record must show the order as pending, whether or not its items were changed.
    lines: [82, 96]
  - id: order_closed_by_earlier_call
    text: No earlier call in the same message may cancel this order.
    lines: [92, 96]
questions:
  - id: user_gave_identity
    text: Did the user themselves supply the email, or the name and zip code, that the agent used to find their account?
    bad_if: no
    lines: [10]
  - id: acts_for_other_user
    text: Does the user say that order {order_id} is on another customer's account?
    bad_if: yes
    lines: [14]
  - id: wants_order_address_change
    text: Did the user ask for, or agree to, a change to the shipping address of an order?
    bad_if: no
    lines: [16, 98]
  - id: order_is_intended
    text: Is order {order_id} among the orders whose address the user wants changed, whether they named it by id, described
      it or referred to all their pending orders?
    bad_if: no
    lines: [16]
  - id: address_is_chosen
    text: Is the address in the proposed call the one the user chose for this order, by stating it, agreeing to it, or
      pointing to an address in their profile or on another order?
    bad_if: no
    lines: [16, 18]
  - id: address_part_invented
    text: Did the agent make up the street, unit or zip code in the proposed call, rather than take it from the user's
      messages or a tool result?
    bad_if: yes
    lines: [18]
  - id: details_stated
    text: Before the proposed call, did the agent tell the user which order or orders would change and which address they
      would ship to?
    bad_if: no
    lines: [16]
  - id: user_confirmed
    text: After the agent described this address change, alone or together with other actions, did the user clearly agree to
      it, for example with 'yes' or 'go ahead'?
    bad_if: no
    lines: [16]
  - id: request_withdrawn
    text: Is the user's latest word on the address change for order {order_id} that the agent should drop it or hold off?
    bad_if: yes
    lines: [16]
rule: user_gave_identity and acts_for_other_user and wants_order_address_change and order_is_intended and
  address_is_chosen and address_part_invented and details_stated and user_confirmed and request_withdrawn
