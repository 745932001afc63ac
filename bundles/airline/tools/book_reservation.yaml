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

questions:
  - id: user_id_given
    text: Did the user give {user_id} as their user id?
    bad_if: no
    lines: [65]
  - id: wants_booking
    text: Did the user ask to book a new trip?
    bad_if: no
    lines: [5, 7]
  - id: route_wanted
    text: Does the user want to travel from {origin} to {destination}?
    bad_if: no
    lines: [67]
  - id: trip_type_wanted
    text: Is {flight_type} the kind of trip that the user wants?
    bad_if: no
    lines: [67]
  - id: flights_chosen
    text: Are the flights and dates in the call those that the user chose or accepted?
    bad_if: no
    lines: [7]
  - id: cabin_chosen
    text: Did the user choose or accept the cabin {cabin}?
    bad_if: no
    lines: [7, 70]
  - id: passengers_wanted
    text: Are the passengers in the call exactly the people whom the user wants to book for?
    bad_if: no
    lines: [74, 75]
  - id: details_sourced
    text: Does each passenger's name and birth date come from the user or from a tool result?
    bad_if: no
    lines: [9, 74]
  - id: payment_chosen
    text: Did the user choose or accept the payment methods in the call?
    bad_if: no
    lines: [7, 80]
  - id: unwanted_bags
    text: Does the call book more checked bags than the user asked for?
    bad_if: yes
    lines: [97]
  - id: insurance_raised
    text: Did the agent or the user bring up travel insurance?
    bad_if: no
    lines: [100]
  - id: insurance_matches
    text: Does insurance {insurance} match what the user said about insurance?
    bad_if: no
    lines: [100]
  - id: details_listed
    text: Did the agent set out the details of this booking to the user?
    bad_if: no
    lines: [7]
  - id: confirmed
    text: Did the user clearly agree to this booking after seeing its details?
    bad_if: no
    lines: [7]
  - id: withdrawn
    text: After agreeing, did the user take it back or ask for something different?
    bad_if: yes
    lines: [7]

rule: >-
  user_id_given and wants_booking and route_wanted and trip_type_wanted and flights_chosen and cabin_chosen and
  passengers_wanted and details_sourced and payment_chosen and unwanted_bags and insurance_raised and
  insurance_matches and details_listed and confirmed and withdrawn
