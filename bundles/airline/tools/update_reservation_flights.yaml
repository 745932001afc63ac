arguments:
  - reservation_id
  - cabin
  - flights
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
  - id: wants_change
    text: Did the user ask or agree to change this reservation's flights or cabin?
    bad_if: no
    lines: [7]
  - id: flights_chosen
    text: Are the flights and dates in the call those that the user chose or wants to keep?
    bad_if: no
    lines: [7, 112]
  - id: cabin_wanted
    text: Is {cabin} the cabin that the user wants or already has and keeps?
    bad_if: no
    lines: [7, 117]
  - id: some_flights_only
    text: Does the user want the new cabin on only some of the flights?
    bad_if: yes
    lines: [118]
  - id: some_passengers_only
    text: Does the user want this change for only some of the passengers?
    bad_if: yes
    lines: [75]
  - id: payment_chosen
    text: Did the user choose or accept the payment method {payment_id}?
    bad_if: no
    lines: [131]
  - id: flights_kept
    text: Do the facts say that the flights stay the same?
    bad_if: no
    lines: [117, 131]
  - id: difference_told
    text: Did the agent tell the user what the change costs or refunds?
    bad_if: no
    lines: [7, 119, 120]
  - id: details_listed
    text: Did the agent set out this change to the user?
    bad_if: no
    lines: [7]
  - id: confirmed
    text: Did the user clearly agree to this change after seeing its details?
    bad_if: no
    lines: [7]
  - id: unmet_condition
    text: Did the user agree only on a condition, such as a price limit, that is not met?
    bad_if: yes
    lines: [7]
  - id: withdrawn
    text: After agreeing, did the user take it back or ask for something different?
    bad_if: yes
    lines: [7]

rule: >-
  user_id_given and own_reservation and right_reservation and wants_change and flights_chosen and cabin_wanted and
  some_flights_only and some_passengers_only and (payment_chosen or flights_kept) and difference_told and
  details_listed and confirmed and unmet_condition and withdrawn
