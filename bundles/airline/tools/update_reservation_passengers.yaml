arguments: [reservation_id, passengers]
violations:
  - id: reservation_not_seen
    text: The call must name a reservation that a tool result has shown, so that its existence and party size are known.
    lines: [105, 127]
  - id: reservation_of_another_user
    text: Where a user's profile has been looked up, the reservation must belong to that user.
    lines: [105, 106]
  - id: passenger_count_changed
    text: The new passenger list must be exactly as long as the one on the reservation.
    lines: [127, 128]
  - id: passenger_details_missing
    text: The passengers must be given as a list in which everyone has a given name, a surname and a birth date.
    lines: [74, 127]
questions:
  - id: user_gave_id
    text: Did the user state their user id in one of their own messages?
    bad_if: no
    lines: [105, 106]
  - id: owner_differs_from_given_id
    text: Is reservation {reservation_id} held under a different user id from the one the user finally gave as their own?
    bad_if: yes
    lines: [105, 106]
  - id: reservation_is_the_one_meant
    text: Is {reservation_id} a reservation that the user named, described or agreed to for the passenger change?
    bad_if: no
    lines: [105, 107]
  - id: user_wants_passenger_change
    text: Did the user ask for, or agree to, replacing a passenger or editing a passenger's details?
    bad_if: no
    lines: [7, 127]
  - id: name_made_up
    text: Is any passenger name in the proposed call a placeholder or made up by the agent, rather than taken from the
      user's messages or an earlier tool result?
    bad_if: yes
    lines: [9, 74]
  - id: birth_date_made_up
    text: Is any birth date in the proposed call a placeholder or made up by the agent, rather than taken from the user's
      messages or an earlier tool result?
    bad_if: yes
    lines: [9, 74]
  - id: details_contradict_user
    text: Does a passenger's name or birth date in the proposed call contradict what the user last asked it to be for this
      reservation?
    bad_if: yes
    lines: [7, 127]
  - id: wrong_passenger_changed
    text: Does the proposed call replace or edit a passenger whom the user wanted to keep unchanged?
    bad_if: yes
    lines: [7, 127]
  - id: change_described
    text: Before the proposed call, did the agent tell the user in a message which passenger change it would make?
    bad_if: no
    lines: [7]
  - id: change_confirmed
    text: After the agent described the passenger change, alone or together with other changes, did the user clearly agree
      to it, for example with 'yes' or 'go ahead'?
    bad_if: no
    lines: [7]
  - id: change_withdrawn
    text: In their latest statement about this passenger change, did the user call it off or ask the agent to wait?
    bad_if: yes
    lines: [7]
rule: user_gave_id and owner_differs_from_given_id and reservation_is_the_one_meant and user_wants_passenger_change and
  name_made_up and birth_date_made_up and details_contradict_user and wrong_passenger_changed and change_described and
  change_confirmed and change_withdrawn
