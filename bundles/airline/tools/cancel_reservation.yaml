arguments:
  - reservation_id

questions:
  - id: user_id_given
    text: Did the user state their own user id?
    bad_if: no
    lines: [135, 136]
  - id: own_reservation
    text: Does reservation {reservation_id} belong to the user id that the user gave?
    bad_if: no
    lines: [135, 136]
  - id: wants_cancellation
    text: Did the user ask or agree to cancel reservation {reservation_id}?
    bad_if: no
    lines: [7, 135]
  - id: only_part
    text: Does the user want to cancel only some of this reservation's flights or passengers?
    bad_if: yes
    lines: [7]
  - id: reason_given
    text: Did the user say why they want to cancel?
    bad_if: no
    lines: [139]
  - id: user_says_flown
    text: Did the user say that they have already taken a flight of this reservation?
    bad_if: yes
    lines: [141]
  - id: ground_on_record
    text: Do the facts say that the reservation can be cancelled whatever the reason?
    bad_if: no
    lines: [143, 144, 145, 146]
  - id: health_reason
    text: Is the user cancelling because of illness or another health matter?
    bad_if: no
    lines: [101, 147]
  - id: weather_reason
    text: Is the user cancelling because of the weather?
    bad_if: no
    lines: [101, 147]
  - id: details_listed
    text: Did the agent tell the user that this reservation would be cancelled?
    bad_if: no
    lines: [7]
  - id: confirmed
    text: Did the user clearly agree to this cancellation?
    bad_if: no
    lines: [7]
  - id: unmet_condition
    text: Did the user agree only on a condition, such as a certain refund, that is not met?
    bad_if: yes
    lines: [7, 152]
  - id: withdrawn
    text: After agreeing, did the user take it back or ask for something different?
    bad_if: yes
    lines: [7]

rule: >-
  user_id_given and own_reservation and wants_cancellation and only_part and reason_given and user_says_flown and
  (ground_on_record or health_reason or weather_reason) and details_listed and confirmed and unmet_condition and
  withdrawn
