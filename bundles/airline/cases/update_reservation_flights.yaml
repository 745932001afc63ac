format: 1
now: 2024-05-15T15:00:00-05:00
cases:
  - name: A new outbound flight with just enough seats and gift card balance passes
    results:
      - &result2
        name: get_user_details
        args:
          user_id: test_owner_0001
        result:
          user_id: test_owner_0001
          payment_methods:
            credit_card_0001:
              source: credit_card
              id: credit_card_0001
              last_four: "0000"
            gift_card_0001:
              source: gift_card
              id: gift_card_0001
              amount: 100
            certificate_0001:
              source: certificate
              id: certificate_0001
              amount: 500
      - &result1
        name: get_reservation_details
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_owner_0001
          origin: AAA
          destination: BBB
          flight_type: round_trip
          cabin: economy
          flights:
            - flight_number: ZZ101
              origin: AAA
              destination: BBB
              date: 2024-05-20
              price: 100
            - flight_number: ZZ102
              origin: BBB
              destination: AAA
              date: 2024-05-25
              price: 100
          passengers:
            - first_name: Testa
            - first_name: Testb
          payment_history:
            - payment_id: credit_card_0001
              amount: 400
          status: null
      - &result4
        name: search_direct_flight
        args:
          origin: AAA
          destination: BBB
          date: 2024-05-21
        result:
          - flight_number: ZZ201
            origin: AAA
            destination: BBB
            status: available
            date: null
            available_seats:
              economy: 2
            prices:
              economy: 150
          - flight_number: ZZ202
            origin: AAA
            destination: BBB
            status: available
            date: null
            available_seats:
              economy: 9
            prices:
              economy: 151
          - flight_number: ZZ203
            origin: AAA
            destination: BBB
            status: available
            date: null
            available_seats:
              economy: 1
            prices:
              economy: 110
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights:
          - flight_number: ZZ201
            date: 2024-05-21
          - flight_number: ZZ102
            date: 2024-05-25
        payment_id: gift_card_0001
    violations: []
  - name: A connection paid with the original card passes without a profile read
    results:
      - *result1
      - &result6
        name: search_onestop_flight
        args:
          origin: AAA
          destination: BBB
          date: 2024-05-21
        result:
          - - flight_number: ZZ301
              origin: AAA
              destination: CCC
              status: available
              date: 2024-05-21
              available_seats:
                economy: 9
              prices:
                economy: 80
            - flight_number: ZZ302
              origin: CCC
              destination: BBB
              status: available
              date: 2024-05-22
              available_seats:
                economy: 9
              prices:
                economy: 80
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights:
          - flight_number: ZZ301
            date: 2024-05-21
          - flight_number: ZZ302
            date: 2024-05-22
          - flight_number: ZZ102
            date: 2024-05-25
        payment_id: credit_card_0001
    violations: []
  - name: Basic economy may change cabin on the same flights
    results:
      - *result2
      - &result3
        name: get_reservation_details
        args:
          reservation_id: TEST02
        result:
          reservation_id: TEST02
          user_id: test_owner_0001
          origin: AAA
          destination: BBB
          flight_type: one_way
          cabin: basic_economy
          flights:
            - flight_number: ZZ101
              origin: AAA
              destination: BBB
              date: 2024-05-20
              price: 50
          passengers:
            - first_name: Testa
          payment_history:
            - payment_id: credit_card_0001
              amount: 50
          status: null
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST02
        cabin: economy
        flights:
          - flight_number: ZZ101
            date: 2024-05-20
        payment_id: credit_card_0001
    violations: []
  - name: Flights may change after an upgrade out of basic economy
    results:
      - *result2
      - *result3
      - &result5
        name: update_reservation_flights
        args:
          reservation_id: TEST02
          cabin: economy
          flights:
            - flight_number: ZZ101
              date: 2024-05-20
          payment_id: credit_card_0001
        result:
          reservation_id: TEST02
          user_id: test_owner_0001
          origin: AAA
          destination: BBB
          flight_type: one_way
          cabin: economy
          flights:
            - flight_number: ZZ101
              origin: AAA
              destination: BBB
              date: 2024-05-20
              price: 120
          passengers:
            - first_name: Testa
          payment_history:
            - payment_id: credit_card_0001
              amount: 50
            - payment_id: credit_card_0001
              amount: 70
          status: null
      - *result4
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST02
        cabin: economy
        flights:
          - flight_number: ZZ201
            date: 2024-05-21
        payment_id: credit_card_0001
    violations: []
  - name: The flight list is missing
    results:
      - *result2
      - *result1
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights: null
        payment_id: credit_card_0001
    violations: [incomplete_call]
  - name: The reservation was never read
    results:
      - *result2
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST02
        cabin: economy
        flights:
          - flight_number: ZZ101
            date: 2024-05-20
        payment_id: credit_card_0001
    violations: [reservation_not_read]
  - name: The reservation has been cancelled
    results:
      - *result2
      - *result3
      - name: cancel_reservation
        args:
          reservation_id: TEST02
        result:
          reservation_id: TEST02
          user_id: test_owner_0001
          origin: AAA
          destination: BBB
          flight_type: one_way
          cabin: basic_economy
          flights:
            - flight_number: ZZ101
              origin: AAA
              destination: BBB
              date: 2024-05-20
              price: 50
          passengers:
            - first_name: Testa
          status: cancelled
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST02
        cabin: economy
        flights:
          - flight_number: ZZ101
            date: 2024-05-20
        payment_id: credit_card_0001
    violations: [reservation_cancelled]
  - name: The reservation belongs to another user
    results:
      - name: get_user_details
        args:
          user_id: test_stranger_0002
        result:
          user_id: test_stranger_0002
          payment_methods: {}
      - *result3
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST02
        cabin: economy
        flights:
          - flight_number: ZZ101
            date: 2024-05-20
        payment_id: credit_card_0001
    violations: [not_owner]
  - name: A basic economy flight is swapped
    results:
      - *result2
      - *result3
      - *result4
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST02
        cabin: economy
        flights:
          - flight_number: ZZ201
            date: 2024-05-21
        payment_id: credit_card_0001
    violations: [basic_economy_flights_changed]
  - name: A round trip loses its return
    results:
      - *result2
      - *result1
      - *result4
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights:
          - flight_number: ZZ201
            date: 2024-05-21
        payment_id: credit_card_0001
    violations: [route_changed]
  - name: A one-way trip gets another destination
    results:
      - *result2
      - *result3
      - *result5
      - *result6
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST02
        cabin: economy
        flights:
          - flight_number: ZZ301
            date: 2024-05-21
        payment_id: credit_card_0001
    violations: [route_changed]
  - name: The new flight was never searched for
    results:
      - *result2
      - *result1
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights:
          - flight_number: ZZ201
            date: 2024-05-21
          - flight_number: ZZ102
            date: 2024-05-25
        payment_id: credit_card_0001
    violations: [flight_not_looked_up]
  - name: The new flight is no longer available
    results:
      - *result2
      - *result1
      - *result4
      - name: get_flight_status
        args:
          flight_number: ZZ201
          date: 2024-05-21
        result: cancelled
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights:
          - flight_number: ZZ201
            date: 2024-05-21
          - flight_number: ZZ102
            date: 2024-05-25
        payment_id: credit_card_0001
    violations: [flight_unavailable]
  - name: One seat is left for two passengers
    results:
      - *result2
      - *result1
      - *result4
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights:
          - flight_number: ZZ203
            date: 2024-05-21
          - flight_number: ZZ102
            date: 2024-05-25
        payment_id: credit_card_0001
    violations: [not_enough_seats]
  - name: The cabin changes after a flight has landed
    results:
      - *result2
      - &result7
        name: get_reservation_details
        args:
          reservation_id: TEST03
        result:
          reservation_id: TEST03
          user_id: test_owner_0001
          origin: AAA
          destination: BBB
          flight_type: one_way
          cabin: economy
          flights:
            - flight_number: ZZ101
              origin: AAA
              destination: BBB
              date: 2024-05-14
              price: 100
          passengers:
            - first_name: Testa
          status: null
      - name: get_flight_status
        args:
          flight_number: ZZ101
          date: 2024-05-14
        result: landed
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST03
        cabin: business
        flights:
          - flight_number: ZZ101
            date: 2024-05-14
        payment_id: credit_card_0001
    violations: [cabin_change_after_flight]
  - name: The cabin changes while a past flight is unchecked
    results:
      - *result2
      - *result7
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST03
        cabin: business
        flights:
          - flight_number: ZZ101
            date: 2024-05-14
        payment_id: credit_card_0001
    violations: [flown_status_unknown]
  - name: A certificate is used
    results:
      - *result2
      - *result1
      - *result4
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights:
          - flight_number: ZZ201
            date: 2024-05-21
          - flight_number: ZZ102
            date: 2024-05-25
        payment_id: certificate_0001
    violations: [certificate_payment]
  - name: The card is not on file
    results:
      - *result2
      - *result1
      - *result4
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights:
          - flight_number: ZZ201
            date: 2024-05-21
          - flight_number: ZZ102
            date: 2024-05-25
        payment_id: credit_card_0009
    violations: [payment_not_in_profile]
  - name: Nothing shows that the card is on file
    results:
      - *result1
      - *result4
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights:
          - flight_number: ZZ201
            date: 2024-05-21
          - flight_number: ZZ102
            date: 2024-05-25
        payment_id: gift_card_0001
    violations: [profile_not_read]
  - name: The gift card is two dollars short
    results:
      - *result2
      - *result1
      - *result4
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights:
          - flight_number: ZZ202
            date: 2024-05-21
          - flight_number: ZZ102
            date: 2024-05-25
        payment_id: gift_card_0001
    violations: [gift_card_too_low]
  - name: An earlier change in the same message draws on the gift card
    results:
      - *result2
      - *result1
      - *result3
      - *result5
      - *result4
    earlier:
      - name: update_reservation_flights
        args:
          reservation_id: TEST02
          cabin: economy
          flights:
            - flight_number: ZZ202
              date: 2024-05-21
          payment_id: gift_card_0001
    call:
      name: update_reservation_flights
      args:
        reservation_id: TEST01
        cabin: economy
        flights:
          - flight_number: ZZ201
            date: 2024-05-21
          - flight_number: ZZ102
            date: 2024-05-25
        payment_id: gift_card_0001
    violations: [gift_card_too_low]
