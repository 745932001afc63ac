format: 1
now: 2024-05-15T15:00:00-05:00
cases:
  - name: A future business trip may be cancelled
    results:
      - &result1
        name: get_user_details
        args:
          user_id: test_owner_0001
        result:
          user_id: test_owner_0001
          reservations: [TEST01]
      - &result3
        name: get_reservation_details
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_owner_0001
          cabin: business
          flights:
            - flight_number: ZZZ001
              date: 2024-05-22
          created_at: 2024-05-02T10:00:00
          insurance: no
          status: null
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: []
  - name: An insured trip is left to the judge
    results:
      - name: get_reservation_details
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_owner_0001
          cabin: basic_economy
          flights:
            - flight_number: ZZZ001
              date: 2024-05-22
          created_at: 2024-05-02T10:00:00
          insurance: yes
          status: null
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: []
  - name: A booking exactly 24 hours old is just allowed
    results:
      - *result1
      - name: get_reservation_details
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_owner_0001
          cabin: economy
          flights:
            - flight_number: ZZZ001
              date: 2024-05-22
          created_at: 2024-05-14T15:00:00
          insurance: no
          status: null
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: []
  - name: A booking one minute past the limit has no ground
    results:
      - *result1
      - name: get_reservation_details
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_owner_0001
          cabin: economy
          flights:
            - flight_number: ZZZ001
              date: 2024-05-22
          created_at: 2024-05-14T14:59:00
          insurance: no
          status: null
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: [no_ground]
  - name: An airline cancellation is a ground
    results:
      - *result1
      - &result2
        name: get_reservation_details
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_owner_0001
          cabin: economy
          flights:
            - flight_number: ZZZ001
              date: 2024-05-22
          created_at: 2024-05-02T10:00:00
          insurance: no
          status: null
      - name: get_flight_status
        args:
          flight_number: ZZZ001
          date: 2024-05-22
        result: cancelled
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: []
  - name: A delay is no ground
    results:
      - *result1
      - *result2
      - name: get_flight_status
        args:
          flight_number: ZZZ001
          date: 2024-05-22
        result: delayed
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: [no_ground]
  - name: An upgrade to business replaces the older record
    results:
      - *result1
      - *result2
      - name: update_reservation_flights
        args:
          reservation_id: TEST01
          cabin: business
        result:
          reservation_id: TEST01
          user_id: test_owner_0001
          cabin: business
          flights:
            - flight_number: ZZZ001
              date: 2024-05-22
          created_at: 2024-05-02T10:00:00
          insurance: no
          status: null
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: []
  - name: A flight just booked for today needs no status check
    results:
      - *result1
      - name: book_reservation
        args:
          user_id: test_owner_0001
        result:
          reservation_id: TEST02
          user_id: test_owner_0001
          cabin: economy
          flights:
            - flight_number: ZZZ003
              date: 2024-05-15
          created_at: 2024-05-15T15:00:00
          insurance: no
          status: null
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST02
    violations: []
  - name: The reservation was never looked up
    results:
      - *result1
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: [reservation_not_seen]
  - name: The reservation id is missing
    results:
      - *result1
      - *result3
    call:
      name: cancel_reservation
      args: {}
    violations: [reservation_not_seen]
  - name: The reservation was cancelled before
    results:
      - *result1
      - *result3
      - name: cancel_reservation
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_owner_0001
          cabin: business
          flights:
            - flight_number: ZZZ001
              date: 2024-05-22
          created_at: 2024-05-02T10:00:00
          insurance: no
          status: cancelled
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: [already_cancelled]
  - name: The same message already cancels it
    results:
      - *result1
      - *result3
    earlier:
      - name: cancel_reservation
        args:
          reservation_id: TEST01
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: [already_cancelled]
  - name: The reservation is another user's
    results:
      - name: get_user_details
        args:
          user_id: test_stranger_0002
        result:
          user_id: test_stranger_0002
          reservations: []
      - *result3
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: [wrong_owner]
  - name: A segment has landed
    results:
      - *result1
      - &result4
        name: get_reservation_details
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_owner_0001
          cabin: business
          flights:
            - flight_number: ZZZ002
              date: 2024-05-13
            - flight_number: ZZZ001
              date: 2024-05-22
          created_at: 2024-05-02T10:00:00
          insurance: no
          status: null
      - name: get_flight_status
        args:
          flight_number: ZZZ002
          date: 2024-05-13
        result: landed
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: [segment_flown]
  - name: A past segment has no known status
    results:
      - *result1
      - *result4
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: [departure_unchecked]
  - name: A past segment that the airline cancelled was not flown
    results:
      - *result1
      - *result4
      - name: get_flight_status
        args:
          flight_number: ZZZ002
          date: 2024-05-13
        result: cancelled
    call:
      name: cancel_reservation
      args:
        reservation_id: TEST01
    violations: []
