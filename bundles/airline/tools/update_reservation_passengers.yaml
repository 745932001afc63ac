arguments:
  - reservation_id
  - passengers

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
  - id: change_wanted
    text: Is the replacement in the facts the one that the user asked for?
    bad_if: no
    lines: [7, 127]
  - id: details_sourced
    text: Does each passenger's name and birth date come from the user or from a tool result?
    bad_if: no
    lines: [9, 74]
  - id: details_listed
    text: Did the agent set out this passenger change to the user?
    bad_if: no
    lines: [7]
  - id: confirmed
    text: Did the user clearly agree to this passenger change?
    bad_if: no
    lines: [7]
  - id: withdrawn
    text: After agreeing, did the user take it back or ask for something different?
    bad_if: yes
    lines: [7]

rule: >-
  user_id_given and own_reservation and right_reservation and change_wanted and details_sourced and details_listed
  and confirmed and withdrawn
