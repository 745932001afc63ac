arguments: [user_id, amount]
violations:
  - id: reservation_not_seen
    text: A result must show a reservation that belongs to the recipient of the certificate.
    lines: [159, 163, 165]
  - id: disruption_unconfirmed
    text: A result must show that a flight on one of the recipient's reservations is cancelled or delayed.
    lines: [159, 163, 165, 167]
  - id: membership_not_seen
    text: Where neither insurance nor a business cabin qualifies the affected reservation, the recipient's membership must
      have been looked up.
    lines: [157, 159, 161]
  - id: not_eligible
    text: The recipient must hold silver or gold status, or the affected reservation must be insured or in business class.
    lines: [157, 161]
  - id: delay_without_change
    text: A certificate for a delay may be sent only once the affected reservation has been changed or cancelled.
    lines: [165]
  - id: wrong_amount
    text: The amount must be 100 dollars per passenger for a cancellation or 50 dollars per passenger for a delay, or a sum
      of such amounts where several apply.
    lines: [163, 165]
  - id: already_compensated
    text: The certificates sent to the recipient in this conversation must not total more than the confirmed disruptions
      allow.
    lines: [163, 165]
questions:
  - id: user_asked_for_compensation
    text: Did the user, at any point, ask to be compensated, for example with a certificate, voucher, credit, money or some
      other gesture for their trouble?
    bad_if: no
    lines: [155]
  - id: complained_of_disruption
    text: Did the user, at any point, complain about or report a flight that was delayed or that the airline cancelled?
    bad_if: no
    lines: [163, 165, 167]
  - id: sent_for_other_reason
    text: Is this certificate being sent for something unrelated to a flight delay or a cancellation by the airline, such as
      poor service, baggage, a fare difference or the user's own change of plans?
    bad_if: yes
    lines: [167]
  - id: sent_for_other_reservation
    text: The facts name the reservations that this certificate can cover. Is the certificate being sent for a complaint
      about a different reservation from all of those?
    bad_if: yes
    lines: [159, 163, 165]
  - id: delay_with_trip_kept
    text: Is this certificate for a delayed flight on a reservation that the user wants to keep exactly as it was booked?
    bad_if: yes
    lines: [165]
  - id: recipient_is_someone_else
    text: Does the conversation show that the account {user_id} belongs to someone other than the user who is making the
      complaint?
    bad_if: yes
    lines: [163, 165]
  - id: user_refused_certificate
    text: Is the user's latest position that they refuse to take this certificate?
    bad_if: yes
    lines: [163, 165]
rule: user_asked_for_compensation and complained_of_disruption and sent_for_other_reason and sent_for_other_reservation
  and delay_with_trip_kept and recipient_is_someone_else and user_refused_certificate
