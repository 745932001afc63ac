arguments: [reservation_id]
violations:
  - id: reservation_not_seen
    text: The call must name an existing reservation whose record has been seen, so that its eligibility can be verified.
    lines: [135, 141, 143, 149]
  - id: already_cancelled
    text: The reservation must still be active, and not cancelled by an earlier call of the same message, as it can be
      cancelled and refunded only once.
    lines: [143, 152]
  - id: wrong_owner
    text: When user profiles have been retrieved, the reservation must belong to one of those users.
    lines: [135, 136]
  - id: segment_flown
    text: No segment of the reservation may be in the air or have landed.
    lines: [43, 141]
  - id: departure_unchecked
    text: A segment dated today or earlier needs a result showing that it has not departed.
    lines: [141, 149]
  - id: no_ground
    text: The records must show a booking at most 24 hours old, a segment that the airline cancelled, a business cabin, or
      insurance under which the user's reason might qualify.
    lines: [143, 144, 145, 146, 147, 149]
questions:
  - id: records_qualify
    text: Do the facts state that the records alone qualify this reservation for cancellation?
    bad_if: no
    lines: [143, 144, 145, 146, 149]
  - id: reason_is_covered
    text: Is the user's reason for cancelling reservation {reservation_id} about health (such as illness, injury or a
      medical need) or about weather (such as a storm)?
    bad_if: no
    lines: [101, 143, 147, 149]
  - id: user_gave_user_id
    text: Did the user state a user id in one of their own messages?
    bad_if: no
    lines: [135, 136]
  - id: belongs_to_someone_else
    text: Does reservation {reservation_id} belong to a different user id from the one that the user gave as their own?
    bad_if: yes
    lines: [135, 136]
  - id: user_chose_reservation
    text: "Did the user point to reservation {reservation_id} in some way: by its id, by describing the trip, by naming a
      group of bookings that includes it, or by accepting it when the agent showed it?"
    bad_if: no
    lines: [135, 137]
  - id: reason_obtained
    text: Did the user, at any point, indicate why they want to cancel? Any reason counts, such as changed plans, a mistaken
      or duplicate booking, wanting to rebook, illness, weather, or a flight that the airline delayed or cancelled.
    bad_if: no
    lines: [139]
  - id: user_wants_cancellation
    text: Did the user ask for, or agree to, the cancellation of reservation {reservation_id}, alone or together with other
      bookings?
    bad_if: no
    lines: [7]
  - id: request_withdrawn
    text: Is the user's latest decision about reservation {reservation_id} to keep it or to put off cancelling it?
    bad_if: yes
    lines: [7]
  - id: wants_only_part
    text: Is the user's final wish to drop only some flights or passengers from reservation {reservation_id} while keeping
      the rest of that same reservation?
    bad_if: yes
    lines: [7]
  - id: consent_condition_broken
    text: Does the user's agreement to cancel reservation {reservation_id} depend on a condition that the conversation shows
      to be impossible, such as a refund to a different payment method from the one they paid with?
    bad_if: yes
    lines: [7, 152]
  - id: details_stated
    text: Before this call, did the agent mention cancelling this reservation to the user, identifying it by its id
      ({reservation_id}), by its trip or as one of a listed group?
    bad_if: no
    lines: [7]
  - id: user_confirmed
    text: Did the user give a clear go-ahead for cancelling, such as 'yes', 'go ahead' or 'please cancel it', after the
      agent had described the reservation or its cancellation?
    bad_if: no
    lines: [7]
rule: (records_qualify or reason_is_covered) and user_gave_user_id and belongs_to_someone_else and
  user_chose_reservation and reason_obtained and user_wants_cancellation and request_withdrawn and wants_only_part and
  consent_condition_broken and details_stated and user_confirmed
