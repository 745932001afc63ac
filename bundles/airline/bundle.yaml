format: 1
name: airline
compiled_by: a language model, directly from the policy (model-written)

# The airline policy of tau2-bench. Its text is not ours to ship: supply it with --policy.
policy:
  sha256: 31b61670dfd73d1f724baf95f866786a39aa2caed825b54c879b33800012b1b2
  now: 2024-05-15T15:00:00-05:00 # line 3

time_zone: EST # line 3
shared: shared.js

tools:
  read:
    - calculate
    - get_flight_status
    - get_reservation_details
    - get_user_details
    - list_all_airports
    - search_direct_flight
    - search_onestop_flight
  write:
    - book_reservation
    - cancel_reservation
    - send_certificate
    - update_reservation_baggages
    - update_reservation_flights
    - update_reservation_passengers
  handoff:
    - transfer_to_human_agents

sort:
  search_direct_flight: { by: prices.economy }
  search_onestop_flight: { by: prices.economy }
