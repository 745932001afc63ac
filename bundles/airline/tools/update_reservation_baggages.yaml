arguments: [reservation_id, total_baggages, nonfree_baggages, payment_id]
violations:
  - id: invalid_bag_counts
    text: Both bag counts must be whole numbers of zero or more.
    lines: [95, 123]
  - id: reservation_not_seen
    text: A result must show the reservation, so that its present bags, cabin and party size are known.
    lines: [105, 123]
  - id: reservation_of_other_user
    text: The reservation must belong to the user who was identified.
    lines: [105, 106]
  - id: reservation_cancelled
    text: The booking that receives the bags must still exist, and so must not have been cancelled.
    lines: [123]
  - id: bags_removed
    text: The new bag total must be at least the present one.
    lines: [123]
  - id: membership_not_seen
    text: The owner's profile must have been read whenever the number of paid bags depends on the membership level.
    lines: [82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92, 93, 94, 95]
  - id: wrong_paid_bags
    text: The number of paid bags must follow from the free allowance for the membership, cabin and party size.
    lines: [82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92, 93, 94, 95]
  - id: payment_not_in_profile
    text: The payment method must be one that the reservation's owner holds.
    lines: [25, 80, 95]
  - id: insufficient_balance
    text: A gift card or certificate must have enough left to cover the bag fee.
    lines: [95, 123]
questions:
  - id: user_gave_id
    text: Did the user state their user id in one of their own messages?
    bad_if: no
    lines: [105, 106]
  - id: right_reservation
    text: Is {reservation_id} a reservation that the user meant, whether they gave its id, described the trip or accepted
      the agent's finding?
    bad_if: no
    lines: [105, 107]
  - id: user_wants_bags
    text: Did the user ask for, or agree to, an update of the checked bags on this reservation?
    bad_if: no
    lines: [97, 123]
  - id: different_bag_number
    text: The facts say how many bags this call adds and the resulting total. Did the user finally settle on a number of
      bags that differs from both of those numbers? Treat a number given per passenger as being for each passenger.
    bad_if: yes
    lines: [7, 97]
  - id: unneeded_bags
    text: Is the agent adding bags on its own initiative, beyond those the user wanted, for example just to fill the free
      allowance?
    bad_if: yes
    lines: [97]
  - id: details_stated
    text: Before this call, did the agent describe the baggage change to the user in a message?
    bad_if: no
    lines: [7]
  - id: user_confirmed
    text: After the agent described the baggage change, alone or along with other changes, did the user clearly agree to it,
      for example with 'yes' or 'go ahead'?
    bad_if: no
    lines: [7]
  - id: request_withdrawn
    text: Is the user's latest position that this baggage change should be dropped or put on hold?
    bad_if: yes
    lines: [7, 97]
  - id: call_charges_fee
    text: Do the facts say that this call charges the user more than $0?
    bad_if: yes
    lines: [7, 95]
  - id: fee_stated
    text: Before this call, did the agent tell the user what the added bags cost, either per bag or in total?
    bad_if: no
    lines: [7, 95]
  - id: fee_misquoted
    text: Did the agent's last quote for these bags, leaving flight costs aside, contradict the bag fee in the facts, for
      example by calling them free when there is a charge?
    bad_if: yes
    lines: [7, 95]
  - id: payment_accepted
    text: Did the user choose or accept the payment method {payment_id}, whether by its id or by a description such as its
      kind, last digits, balance or earlier use?
    bad_if: no
    lines: [7]
rule: user_gave_id and right_reservation and user_wants_bags and different_bag_number and unneeded_bags and
  details_stated and user_confirmed and request_withdrawn and (call_charges_fee or (fee_stated and fee_misquoted and
  payment_accepted))
