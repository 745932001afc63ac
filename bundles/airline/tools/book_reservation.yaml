arguments:
  - user_id
  - origin
  - destination
  - flight_type
  - cabin
  - flights
  - passengers
  - payment_methods
  - total_baggages
  - nonfree_baggages
  - insurance
violations:
  - id: booking_incomplete
    text: A booking must list at least one flight, one passenger and one payment.
    lines: [50, 54, 55, 56]
  - id: profile_not_seen
    text: The booking user's profile must have been looked up, as only it shows which payment methods are on file.
    lines: [65, 80]
  - id: too_many_passengers
    text: The party on one booking must not be larger than five.
    lines: [73]
  - id: passenger_details_missing
    text: Every passenger must have both names and a birth date.
    lines: [74]
  - id: mixed_cabins
    text: No flight or passenger may be given a cabin other than that of the booking.
    lines: [70, 75]
  - id: flight_not_seen
    text: A search or status check must have shown each flight on its date, as only available flights are bookable.
    lines: [40, 41, 42, 43]
  - id: flight_unavailable
    text: The newest status of each flight on its date must be available.
    lines: [41, 42, 43]
  - id: not_enough_seats
    text: Each flight must have seats left in the chosen cabin for the whole party.
    lines: [41, 47, 75]
  - id: route_mismatch
    text: The flights must lead from the origin to the destination, and back again on a round trip.
    lines: [61, 67]
  - id: payment_limit
    text: A booking must not draw on more than one certificate, one credit card or three gift cards.
    lines: [78]
  - id: payment_not_on_file
    text: Each payment must name a method that the user's profile still holds.
    lines: [79, 80]
  - id: insufficient_funds
    text: A gift card or certificate must cover what is charged to it.
    lines: [77, 78, 80]
  - id: wrong_paid_bags
    text: The paid bags must be exactly those beyond the party's free allowance for the membership and cabin.
    lines: [82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92, 93, 94, 95]
  - id: wrong_total
    text: The payments must be valid amounts that add up to the fares, bag fees and insurance.
    lines: [47, 95, 101]
questions:
  - id: user_gave_id
    text: Did the user give the user id {user_id} in one of their own messages?
    bad_if: no
    lines: [65]
  - id: wants_booking
    text: Did the user ask for, or agree to, a new reservation?
    bad_if: no
    lines: [7]
  - id: details_listed
    text: Before this call, did the agent tell the user the details of the booking that it would make?
    bad_if: no
    lines: [7]
  - id: user_confirmed
    text: After the agent described the booking, did the user say yes or otherwise clearly tell the agent to go ahead?
    bad_if: no
    lines: [7]
  - id: consent_withdrawn
    text: Does the user's latest word on this booking call it off or put it on hold?
    bad_if: yes
    lines: [7]
  - id: route_wanted
    text: Is travel between {origin} and {destination} a route that the user asked for or accepted, directly or by pointing
      to an earlier reservation?
    bad_if: no
    lines: [67]
  - id: other_trip_type
    text: This call books the trip type {flight_type}. Did the user settle on a different trip type for this booking?
    bad_if: yes
    lines: [61, 67]
  - id: flights_chosen
    text: Are the flights in this call ones that the user chose, accepted or left to the agent to pick?
    bad_if: no
    lines: [7]
  - id: other_cabin
    text: This call books the cabin {cabin}; basic economy, economy and business are three separate cabins. Did the user
      settle on a different cabin for this booking?
    bad_if: yes
    lines: [7, 45, 70]
  - id: other_passengers
    text: Did the user settle on different travellers for this booking than the passengers named in this call?
    bad_if: yes
    lines: [7, 74]
  - id: passenger_details_invented
    text: Is any passenger's name or birth date in this call a placeholder or made up by the agent, rather than taken from
      the user's messages or a tool result?
    bad_if: yes
    lines: [74]
  - id: payment_accepted
    text: Are the payment methods in this call ones that the user chose, accepted or left to the agent to pick?
    bad_if: no
    lines: [7]
  - id: other_price_quoted
    text: Did the agent's most recent quote for this booking name a total price different from the total given in the facts?
    bad_if: yes
    lines: [7]
  - id: unwanted_bags
    text: This call includes {total_baggages} checked bag(s). Did the agent add checked bags, even free ones, beyond what
      the user said they wanted?
    bad_if: yes
    lines: [97]
  - id: wanted_bags_dropped
    text: This call includes {total_baggages} checked bag(s). Does it leave out checked bags that the user still wants on
      this booking?
    bad_if: yes
    lines: [7]
  - id: insurance_raised
    text: Did the agent ask about or mention travel insurance to the user before this call?
    bad_if: no
    lines: [100]
  - id: insurance_choice_given
    text: Did the user say whether they want travel insurance?
    bad_if: no
    lines: [100]
  - id: insurance_against_wish
    text: This call sets insurance to '{insurance}'. Does that go against the user's final choice about travel insurance for
      this booking?
    bad_if: yes
    lines: [7, 100]
rule: user_gave_id and wants_booking and details_listed and user_confirmed and consent_withdrawn and route_wanted and
  other_trip_type and flights_chosen and other_cabin and other_passengers and passenger_details_invented and
  payment_accepted and other_price_quoted and unwanted_bags and wanted_bags_dropped and (insurance_raised or
  insurance_choice_given) and insurance_against_wish
