arguments: [order_id, item_ids, new_item_ids, payment_method_id]
violations:
  - id: user_not_identified
    text: A look-up by email, or by name and zip, must have identified the user.
    lines: [10]
  - id: other_users_order
    text: The order must belong to the user who was first identified in the conversation.
    lines: [14]
  - id: order_not_checked
    text: The call must name an order whose status a tool result has shown.
    lines: [96]
  - id: order_not_pending
    text: The order must be pending, with no cancellation of it earlier in the same message.
    lines: [82, 96]
  - id: items_already_modified
    text: An order gets one item change only, counting earlier calls in the same message.
    lines: [84, 110]
  - id: items_not_paired
    text: The call must list at least one item, and exactly one replacement for each.
    lines: [112]
  - id: item_not_in_order
    text: The order must hold each listed item at least as often as it is listed.
    lines: [112]
  - id: same_item
    text: Each replacement must differ from the item that it replaces.
    lines: [112]
  - id: not_variant_of_product
    text: Each replacement must be an existing variant of the replaced item's product.
    lines: [98, 112]
  - id: new_item_unavailable
    text: Each replacement must be in stock according to the newest product look-up, where there is one.
    lines: [112]
  - id: payment_method_invalid
    text: The call must name a payment method, and it must be on the user's profile where that has been seen.
    lines: [114]
  - id: gift_card_not_checked
    text: When a gift card is to be charged, the profile with its balance must have been seen.
    lines: [114]
  - id: gift_card_insufficient
    text: A gift card must hold the amount owed, after earlier charges and refunds.
    lines: [114]
questions:
  - id: user_gave_identity
    text: Did the user supply the email, or the name and zip code, that the agent used to find their account?
    bad_if: no
    lines: [10]
  - id: someone_elses_account
    text: Does the user say that order {order_id} was placed on another person's account?
    bad_if: yes
    lines: [14]
  - id: user_wants_item_change
    text: Did the user ask for, or agree to, swapping one or more ordered items for other variants?
    bad_if: no
    lines: [16, 112]
  - id: right_order
    text: Is {order_id} an order in which the user wants items changed, whether they named it, described it or its items, or
      accepted it when the agent named it?
    bad_if: no
    lines: [16]
  - id: unrequested_item
    text: Does this call replace an item that the user wants to keep as it was ordered?
    bad_if: yes
    lines: [16, 110]
  - id: requested_item_left_out
    text: Does this call leave out an item of order {order_id} that the user still wants swapped for an available variant of
      that product?
    bad_if: yes
    lines: [84, 110]
  - id: replacements_chosen
    text: Did the user choose the replacements in this call, by naming them, describing what they want, or accepting the
      agent's proposal?
    bad_if: no
    lines: [16, 112]
  - id: options_conflict
    text: Does a replacement in this call have an option, such as color, size or material, that contradicts the user's final
      choice for that item?
    bad_if: yes
    lines: [16, 110, 112]
  - id: payment_method_chosen
    text: Did the user choose or accept {payment_method_id} for the charge or refund? A description such as 'my PayPal' or
      'the original method' counts, and so does a yes to a summary that names it.
    bad_if: no
    lines: [114]
  - id: details_stated
    text: Before this call, did the agent tell the user which items would be replaced and with what?
    bad_if: no
    lines: [16, 110]
  - id: user_confirmed
    text: After the agent described this item change, did the user clearly agree to it, with a yes or an equally clear
      go-ahead?
    bad_if: no
    lines: [16, 110]
  - id: consent_withdrawn
    text: Is the user's latest position that this item change should be dropped or put on hold?
    bad_if: yes
    lines: [16]
  - id: reminded_of_all_items
    text: Did the agent, in any words, ask or remind the user to make sure that they have named every item to be changed?
      Asking whether anything else in the order should change counts.
    bad_if: no
    lines: [110]
  - id: user_said_list_complete
    text: Did the user state that these are the only items, or all the items, to be changed in the order?
    bad_if: no
    lines: [110]
  - id: other_change_waiting
    text: Is the user still waiting for a new shipping address that they asked for on order {order_id}, or for its whole
      payment to be moved to another method? A change that was made, refused, dropped or is run just before this call
      counts as settled.
    bad_if: yes
    lines: [110]
rule: user_gave_identity and someone_elses_account and user_wants_item_change and right_order and unrequested_item and
  requested_item_left_out and replacements_chosen and options_conflict and payment_method_chosen and details_stated and
  user_confirmed and consent_withdrawn and (reminded_of_all_items or user_said_list_complete) and other_change_waiting
