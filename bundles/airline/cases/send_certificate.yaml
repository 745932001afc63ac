format: 1
now: 2024-05-15T15:00:00-05:00
cases:
  - name: Silver member with a cancelled flight gets 100 per passenger
    results:
      - &result2
        name: get_user_details
        args:
          user_id: test_user_0001
        result:
          user_id: test_user_0001
          membership: silver
          reservations: [TEST01, TEST02]
      - &result3
        name: get_reservation_details
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_user_0001
          cabin: economy
          insurance: no
          flights:
            - flight_number: ZZZ001
              date: 2024-05-15
          passengers:
            - first_name: Alpha
            - first_name: Beta
          status: null
      - &result1
        name: get_flight_status
        args:
          flight_number: ZZZ001
          date: 2024-05-15
        result: cancelled
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 200
    violations: []
  - name: Insurance qualifies a regular member, with the amount given as text
    results:
      - &result8
        name: get_user_details
        args:
          user_id: test_user_0001
        result:
          user_id: test_user_0001
          membership: regular
          reservations: [TEST01, TEST02]
      - name: get_reservation_details
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_user_0001
          cabin: economy
          insurance: yes
          flights:
            - flight_number: ZZZ001
              date: 2024-05-15
          passengers:
            - first_name: Alpha
            - first_name: Beta
          status: null
      - *result1
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: "200"
    violations: []
  - name: Business cabin makes the profile look-up needless
    results:
      - &result5
        name: get_reservation_details
        args:
          reservation_id: TEST02
        result:
          reservation_id: TEST02
          user_id: test_user_0001
          cabin: business
          insurance: no
          flights:
            - flight_number: ZZZ002
              date: 2024-05-12
          passengers:
            - first_name: Alpha
          status: null
      - &result6
        name: get_flight_status
        args:
          flight_number: ZZZ002
          date: 2024-05-12
        result: cancelled
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 100
    violations: []
  - name: Delay is compensated after the delayed flight was replaced
    results:
      - *result2
      - *result3
      - &result4
        name: get_flight_status
        args:
          flight_number: ZZZ001
          date: 2024-05-15
        result: delayed
      - &result9
        name: update_reservation_flights
        args:
          reservation_id: TEST01
          cabin: economy
          flights:
            - flight_number: ZZZ003
              date: 2024-05-17
          payment_id: credit_card_0000001
        result:
          reservation_id: TEST01
          user_id: test_user_0001
          cabin: economy
          insurance: no
          flights:
            - flight_number: ZZZ003
              date: 2024-05-17
          passengers:
            - first_name: Alpha
            - first_name: Beta
          status: null
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 100
    violations: []
  - name: Delay is compensated after the reservation was cancelled
    results:
      - *result2
      - *result3
      - *result4
      - &result7
        name: cancel_reservation
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_user_0001
          cabin: economy
          insurance: no
          flights:
            - flight_number: ZZZ001
              date: 2024-05-15
          passengers:
            - first_name: Alpha
            - first_name: Beta
          status: cancelled
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 100
    violations: []
  - name: One certificate covers two affected reservations
    results:
      - *result2
      - *result3
      - *result5
      - *result1
      - *result6
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 300
    violations: []
  - name: Second certificate is for a second affected reservation
    results:
      - *result2
      - *result3
      - *result5
      - *result1
      - *result6
      - &result10
        name: send_certificate
        args:
          user_id: test_user_0001
          amount: 200
        result: Certificate certificate_0000001 added to user test_user_0001 with amount 200.
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 100
    violations: []
  - name: No reservation was looked up
    results:
      - *result2
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 200
    violations: [reservation_not_seen]
  - name: Recipient does not own the affected reservation
    results:
      - *result2
      - *result3
      - *result1
    call:
      name: send_certificate
      args:
        user_id: test_user_0002
        amount: 200
    violations: [reservation_not_seen]
  - name: Flight status was never checked
    results:
      - *result2
      - *result3
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 200
    violations: [disruption_unconfirmed]
  - name: Flight landed normally
    results:
      - *result2
      - *result3
      - name: get_flight_status
        args:
          flight_number: ZZZ001
          date: 2024-05-15
        result: landed
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 200
    violations: [disruption_unconfirmed]
  - name: Cancelling the booking is not an airline cancellation
    results:
      - *result2
      - *result3
      - *result7
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 200
    violations: [disruption_unconfirmed]
  - name: Only membership could qualify and it was not looked up
    results:
      - *result3
      - *result1
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 200
    violations: [membership_not_seen]
  - name: Regular member in uninsured economy
    results:
      - *result8
      - *result3
      - *result1
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 200
    violations: [not_eligible]
  - name: Delay with the reservation left untouched
    results:
      - *result2
      - *result3
      - *result4
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 100
    violations: [delay_without_change]
  - name: Amount covers only one of two passengers
    results:
      - *result2
      - *result3
      - *result1
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 100
    violations: [wrong_amount]
  - name: Delay paid at the cancellation rate
    results:
      - *result2
      - *result3
      - *result4
      - *result9
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 200
    violations: [wrong_amount]
  - name: Amount is null
    results:
      - *result2
      - *result3
      - *result1
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: null
    violations: [wrong_amount]
  - name: Same disruption compensated twice
    results:
      - *result2
      - *result3
      - *result1
      - *result10
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 200
    violations: [already_compensated]
  - name: Duplicate certificate in the same message
    results:
      - *result2
      - *result3
      - *result1
    earlier:
      - name: send_certificate
        args:
          user_id: test_user_0001
          amount: 200
    call:
      name: send_certificate
      args:
        user_id: test_user_0001
        amount: 200
    violations: [already_compensated]
