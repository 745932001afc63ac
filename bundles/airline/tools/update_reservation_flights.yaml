arguments: [reservation_id, cabin, flights, payment_id]
violations:
  - id: incomplete_call
    text: The call must name a real cabin class, a payment method and at least one flight, each flight with a number and a
      date.
    lines: [45, 111, 117, 131]
  - id: reservation_not_read
    text: A result must show the reservation, so that the rules for changing it can be verified beforehand.
    lines: [105, 110, 111, 113, 116]
  - id: reservation_cancelled
    text: "The reservation must still exist as a live booking: a cancelled one has no flights or cabin left to change."
    lines: [111, 117]
  - id: not_owner
    text: The reservation must belong to the user who has been identified.
    lines: [105, 106]
  - id: basic_economy_flights_changed
    text: A reservation that is now in basic economy must keep its flights and dates; only its cabin may change.
    lines: [110, 113, 117]
  - id: route_changed
    text: The new flights must make up a trip of the same type between the same airports.
    lines: [111, 113]
  - id: flight_not_looked_up
    text: Results must show the route and the status of each newly added flight.
    lines: [41, 42, 43, 111, 113]
  - id: flight_unavailable
    text: Each newly added flight must be open for booking on its date.
    lines: [41, 42, 43, 111]
  - id: not_enough_seats
    text: Wherever new seats are taken, the requested cabin must have room for the whole party.
    lines: [41, 47, 111, 117]
  - id: cabin_change_after_flight
    text: The cabin must stay as it is once one of the reservation's flights has taken off.
    lines: [116]
  - id: flown_status_unknown
    text: Before a cabin change, results must show the status of each held flight dated today or earlier.
    lines: [116]
  - id: certificate_payment
    text: The charge or refund must go to a credit card or a gift card, never to a certificate.
    lines: [131]
  - id: payment_not_in_profile
    text: The payment method must be one that the reservation's owner has on file.
    lines: [119, 120, 131]
  - id: profile_not_read
    text: When flights change, the owner's profile or earlier payments must show that the payment method is on file.
    lines: [131]
  - id: gift_card_too_low
    text: A gift card must hold enough to cover the price difference.
    lines: [112, 119, 131]
questions:
  - id: user_gave_id
    text: Did the user give a user id in one of their own messages?
    bad_if: no
    lines: [105, 106]
  - id: someone_elses_reservation
    text: Does reservation {reservation_id} belong to a different user id from the one that the user gave as their own?
    bad_if: yes
    lines: [105, 106]
  - id: intended_reservation
    text: Is {reservation_id} a reservation that the user means to change, whether they named it, described the trip or
      accepted the agent's suggestion?
    bad_if: no
    lines: [7, 105, 107]
  - id: change_wanted
    text: Did the user ask for or agree to a change of flights or of cabin?
    bad_if: no
    lines: [7]
  - id: unwanted_flight
    text: Does the call add a flight or travel date that conflicts with what the user finally chose?
    bad_if: yes
    lines: [7, 111]
  - id: wanted_flight_removed
    text: Do the facts list as removed a flight that the user wanted to keep?
    bad_if: yes
    lines: [7, 112]
  - id: unwanted_cabin
    text: Does the cabin {cabin} conflict with the cabin that the user agreed to for this step on reservation
      {reservation_id}?
    bad_if: yes
    lines: [7, 117]
  - id: partial_cabin_change
    text: Is the user's latest agreement to a cabin change limited to just some of the flights or just some of the
      passengers in reservation {reservation_id}?
    bad_if: yes
    lines: [75, 118]
  - id: payment_chosen
    text: Did the user choose or accept the payment method {payment_id}, by its id, its last digits, its type or a
      description such as the original payment method?
    bad_if: no
    lines: [131]
  - id: flights_stay_same
    text: Do the facts say that the flights and dates stay the same?
    bad_if: no
    lines: [131]
  - id: other_payment_wanted
    text: Was the user's final choice of payment method for this change a different one from {payment_id}?
    bad_if: yes
    lines: [7, 131]
  - id: details_listed
    text: Before this call, did the agent describe the change to the user, such as the new flights or the new cabin?
    bad_if: no
    lines: [7]
  - id: price_misquoted
    text: Does the agent's last quoted total for this single change contradict the charge or refund amount in the facts?
      Ignore per-passenger prices and totals that also cover bags, other reservations or further changes.
    bad_if: yes
    lines: [7, 112, 119, 120]
  - id: user_confirmed
    text: After the agent described the change, did the user clearly agree to go ahead, for example by saying yes or by
      picking an offered option and asking for it to be made?
    bad_if: no
    lines: [7]
  - id: agreement_withdrawn
    text: Is the user's latest position that this change should be dropped or put on hold?
    bad_if: yes
    lines: [7]
rule: user_gave_id and someone_elses_reservation and intended_reservation and change_wanted and unwanted_flight and
  wanted_flight_removed and unwanted_cabin and partial_cabin_change and (payment_chosen or flights_stay_same) and
  other_payment_wanted and details_listed and price_misquoted and user_confirmed and agreement_withdrawn
