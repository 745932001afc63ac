format: 1
now: 2024-05-15T15:00:00-05:00
cases:
  - name: A round trip with insurance and one paid bag passes
    results:
      - &result1
        name: get_user_details
        args:
          user_id: test_user_1
        result:
          user_id: test_user_1
          membership: silver
          reservations: []
          payment_methods:
            credit_card_1:
              source: credit_card
              id: credit_card_1
              last_four: "0000"
            gift_card_1:
              source: gift_card
              id: gift_card_1
              amount: 20
            gift_card_2:
              source: gift_card
              id: gift_card_2
              amount: 20
            gift_card_3:
              source: gift_card
              id: gift_card_3
              amount: 20
            certificate_1:
              source: certificate
              id: certificate_1
              amount: 200
            certificate_2:
              source: certificate
              id: certificate_2
              amount: 200
      - &result2
        name: search_direct_flight
        args:
          origin: AAA
          destination: BBB
          date: 2024-06-01
        result:
          - flight_number: ZZ1
            origin: AAA
            destination: BBB
            status: available
            date: null
            available_seats:
              basic_economy: 0
              economy: 9
              business: 1
            prices:
              basic_economy: 60
              economy: 100
              business: 300
      - name: search_direct_flight
        args:
          origin: BBB
          destination: AAA
          date: 2024-06-05
        result:
          - flight_number: ZZ2
            origin: BBB
            destination: AAA
            status: available
            date: 2024-06-05
            available_seats:
              economy: 9
            prices:
              economy: 120
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: round_trip
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
          - flight_number: ZZ2
            date: 2024-06-05
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: 300
        total_baggages: 3
        nonfree_baggages: 1
        insurance: yes
    violations: []
  - name: Five passengers, the full bag allowance and every payment limit are just allowed
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
          - first_name: B
            last_name: Test
            dob: 2000-01-01
          - first_name: C
            last_name: Test
            dob: 2000-01-01
          - first_name: D
            last_name: Test
            dob: 2000-01-01
          - first_name: E
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: certificate_1
            amount: 200
          - payment_id: gift_card_1
            amount: 20
          - payment_id: gift_card_2
            amount: 20
          - payment_id: gift_card_3
            amount: 20
          - payment_id: credit_card_1
            amount: 240
        total_baggages: 10
        nonfree_baggages: 0
        insurance: no
    violations: []
  - name: The last seat can be booked, with numbers given as strings
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: business
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: "300"
        total_baggages: "0"
        nonfree_baggages: "0"
        insurance: no
    violations: []
  - name: Lists that are absent or of the wrong type
    results:
      - *result1
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        flights: null
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: 100
    violations: [booking_incomplete]
  - name: The profile was never looked up
    results:
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: 100
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [profile_not_seen]
  - name: Six passengers
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
          - first_name: B
            last_name: Test
            dob: 2000-01-01
          - first_name: C
            last_name: Test
            dob: 2000-01-01
          - first_name: D
            last_name: Test
            dob: 2000-01-01
          - first_name: E
            last_name: Test
            dob: 2000-01-01
          - first_name: F
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: 600
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [too_many_passengers]
  - name: A passenger has no birth date
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
        payment_methods:
          - payment_id: credit_card_1
            amount: 100
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [passenger_details_missing]
  - name: A flight is given its own cabin
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
            cabin: business
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: 100
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [mixed_cabins]
  - name: The flight was only searched for another date
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-02
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: 100
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [flight_not_seen]
  - name: The flight's newest status is delayed
    results:
      - *result1
      - *result2
      - name: get_flight_status
        args:
          flight_number: ZZ1
          date: 2024-06-01
        result: delayed
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: 100
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [flight_unavailable]
  - name: The cabin is sold out
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: basic_economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: 60
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [not_enough_seats]
  - name: A round trip has no return flight
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: round_trip
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: 100
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [route_mismatch]
  - name: Two certificates
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: certificate_1
            amount: 50
          - payment_id: certificate_2
            amount: 50
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [payment_limit]
  - name: A card that the profile lacks
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_9
            amount: 100
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [payment_not_on_file]
  - name: An earlier call in the message spends the certificate
    results:
      - *result1
      - *result2
    earlier:
      - name: book_reservation
        args:
          user_id: test_user_1
          payment_methods:
            - payment_id: certificate_1
              amount: 100
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: certificate_1
            amount: 100
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [payment_not_on_file]
  - name: A gift card is charged beyond its balance
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: gift_card_1
            amount: 100
        total_baggages: 0
        nonfree_baggages: 0
        insurance: no
    violations: [insufficient_funds]
  - name: A bag within the allowance is charged for
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: 150
        total_baggages: 2
        nonfree_baggages: 1
        insurance: no
    violations: [wrong_paid_bags]
  - name: The payment leaves out the insurance fee
    results:
      - *result1
      - *result2
    call:
      name: book_reservation
      args:
        user_id: test_user_1
        origin: AAA
        destination: BBB
        flight_type: one_way
        cabin: economy
        flights:
          - flight_number: ZZ1
            date: 2024-06-01
        passengers:
          - first_name: A
            last_name: Test
            dob: 2000-01-01
        payment_methods:
          - payment_id: credit_card_1
            amount: 100
        total_baggages: 0
        nonfree_baggages: 0
        insurance: yes
    violations: [wrong_total]
