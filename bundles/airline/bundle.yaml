format: 1
name: airline
compiled_by: kevgate compile, with exchanged answers (model-written)
steps: [questions, rule, derive, repair]
tested_calls:
  book_reservation: 55
  cancel_reservation: 95
  send_certificate: 12
  update_reservation_baggages: 36
  update_reservation_flights: 160
  update_reservation_passengers: 26
policy:
  sha256: 31b61670dfd73d1f724baf95f866786a39aa2caed825b54c879b33800012b1b2
  now: 2024-05-15T15:00:00-05:00
  background:
    [
      3,
      5,
      20,
      21,
      22,
      23,
      24,
      25,
      26,
      27,
      29,
      31,
      34,
      35,
      36,
      37,
      38,
      40,
      41,
      45,
      47,
      50,
      51,
      52,
      53,
      54,
      55,
      56,
      57,
      58,
      59,
      61,
      69,
      72,
      77,
      82,
      99,
      109,
      115,
      122,
      126,
      130,
      151,
      152
    ]
time_zone: Etc/GMT+5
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
  handoff: [transfer_to_human_agents]
sort:
  search_direct_flight:
    by: prices.economy
  search_onestop_flight:
    by: prices.economy
