arguments: [order_id, item_ids, new_item_ids, payment_method_id]
violations:
  - id: user_not_identified
    text: A look-up by email, or by name and zip, must have found the user.
    lines: [10]
  - id: other_users_order
    text: The order must belong to the identified user, and no change may have been made for a second user.
    lines: [14]
  - id: order_not_read
    text: A result must show the order, so that its status is known.
    lines: [130]
  - id: order_not_delivered
    text: The newest record of the order must show it as delivered, which also rules out a prior exchange or return.
    lines: [82, 84, 130]
  - id: order_used_by_earlier_call
    text: No earlier call in the same message may exchange or return items of this order.
    lines: [84, 126, 130]
  - id: item_lists_unpaired
    text: The call must list at least one item, and exactly one replacement for each.
    lines: [132]
  - id: item_not_in_order
    text: The order must hold each item given back, as many times as it is listed.
    lines: [132]
  - id: same_item
    text: A replacement must be another variant than the item it replaces.
    lines: [132]
  - id: product_not_read
    text: A product look-up must show whether each replacement exists and is in stock.
    lines: [132]
  - id: not_same_product
    text: A replacement must be a variant of the product that it replaces.
    lines: [132]
  - id: new_item_unavailable
    text: Each replacement must be in stock.
    lines: [132]
  - id: payment_method_invalid
    text: The call must name a payment method, and it must be one that the user holds.
    lines: [134]
  - id: gift_card_balance_too_low
    text: A gift card whose balance the results show must hold at least the amount that the user owes for the exchange.
    lines: [134]
questions:
  - id: user_gave_identity
    text: Did the user supply the email, or the name and zip code, that the agent used to find their account?
    bad_if: no
    lines: [10]
  - id: order_of_someone_else
    text: Does the user say that order {order_id} is on another person's account, such as a friend's or a relative's?
    bad_if: yes
    lines: [14]
  - id: exchange_wanted
    text: Did the user ask for, or agree to, an exchange of items from order {order_id}, naming the order either by its id
      or by what it contains?
    bad_if: no
    lines: [16]
  - id: unwanted_item_included
    text: Does the call exchange an item that the user, by their latest word, wants to keep, wants to return for a refund,
      or has left out of their request?
    bad_if: yes
    lines: [16]
  - id: wanted_item_left_out
    text: Does the user still want a possible exchange of a further item from order {order_id} that this call leaves out?
    bad_if: yes
    lines: [84, 130]
  - id: replacements_chosen
    text: Is each new item in the call one that the user picked, described or accepted?
    bad_if: no
    lines: [16, 132]
  - id: payment_method_chosen
    text: Did the user choose or accept payment method {payment_method_id} for the price difference, whether by its id, by a
      description such as 'my card' or 'the original method', or by agreeing to the agent's proposal?
    bad_if: no
    lines: [134]
  - id: details_stated
    text: Before this call, did the agent tell the user which items would be exchanged and what would replace them?
    bad_if: no
    lines: [16]
  - id: price_misstated
    text: Does the final price difference that the agent quoted for this order's exchange clearly contradict the charge or
      refund given in the facts?
    bad_if: yes
    lines: [16, 18]
  - id: user_confirmed
    text: After the agent described the exchange, did the user clearly agree to it, for example by saying yes or telling the
      agent to go ahead?
    bad_if: no
    lines: [16]
  - id: agreement_withdrawn
    text: Is the user's latest word on this exchange that it should be dropped, put on hold or done differently from this
      call?
    bad_if: yes
    lines: [16]
  - id: reminded_of_full_list
    text: Did the agent, in any wording, ask or remind the user to make sure that they had named every item they want
      exchanged?
    bad_if: no
    lines: [84, 130]
  - id: user_said_list_complete
    text: Did the user indicate that these are all the items, or the only item, that they want exchanged from this order?
    bad_if: no
    lines: [84, 130]
rule: user_gave_identity and order_of_someone_else and exchange_wanted and unwanted_item_included and
  wanted_item_left_out and replacements_chosen and payment_method_chosen and details_stated and price_misstated and
  user_confirmed and agreement_withdrawn and (reminded_of_full_list or user_said_list_complete)
