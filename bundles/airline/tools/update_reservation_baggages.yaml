arguments:
  - reservation_id
  - total_baggages
  - nonfree_baggages
  - payment_id

questions:
  - id: user_id_given
    text: Did the user state their own user id?
    bad_if: no
    lines: [105, 106]
  - id: own_reservation
    text: Does reservation {reservation_id} belong to the user id that the user gave?
    bad_if: no
    lines: [105, 106]
  - id: right_reservation
    text: Is {reservation_id} a reservation that the user wants changed?
    bad_if: no
    lines: [105, 107]
  - id: wants_bags
    text: Did the user ask to add checked bags?
    bad_if: no
    lines: [97, 123]
  - id: count_wanted
    text: Is the number of bags that the call adds the number that the user asked for?
    bad_if: no
    lines: [97]
  - id: payment_chosen
    text: Did the user choose or accept the payment method {payment_id}?
    bad_if: no
    lines: [7, 131]
  - id: bags_free
    text: Do the facts say that the added bags cost $0?
    bad_if: no
    lines: [82, 95]
  - id: details_listed
    text: Did the agent set out this baggage change to the user?
    bad_if: no
    lines: [7]
  - id: confirmed
    text: Did the user clearly agree to this baggage change?
    bad_if: no
    lines: [7]
  - id: withdrawn
    text: After agreeing, did the user take it back or ask for something different?
    bad_if: yes
    lines: [7]

rule: >-
  user_id_given and own_reservation and right_reservation and wants_bags and count_wanted and (payment_chosen or
  bags_free) and details_listed and confirmed and withdrawn
