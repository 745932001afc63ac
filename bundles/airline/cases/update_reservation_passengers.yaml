format: 1
now: 2024-05-15T15:00:00-05:00
cases:
  - name: Replacing one of two passengers is allowed
    results:
      - &result1
        name: get_user_details
        args:
          user_id: tess_example_0001
        result:
          user_id: tess_example_0001
          reservations: [TEST01, TEST02]
      - &result3
        name: get_reservation_details
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: tess_example_0001
          cabin: economy
          passengers:
            - first_name: Tess
              last_name: Example
              dob: 1980-01-01
            - first_name: Sam
              last_name: Sample
              dob: 1982-02-02
          status: null
    call:
      name: update_reservation_passengers
      args:
        reservation_id: TEST01
        passengers:
          - first_name: Tess
            last_name: Example
            dob: 1980-01-01
          - first_name: Dee
            last_name: Demo
            dob: 1983-03-03
    violations: []
  - name: A basic economy passenger can be replaced, with no profile look-up
    results:
      - &result2
        name: get_reservation_details
        args:
          reservation_id: TEST02
        result:
          reservation_id: TEST02
          user_id: tess_example_0001
          cabin: basic_economy
          passengers:
            - first_name: Sam
              last_name: Sample
              dob: 1982-02-02
          status: null
    call:
      name: update_reservation_passengers
      args:
        reservation_id: TEST02
        passengers:
          - first_name: Dee
            last_name: Demo
            dob: 1983-03-03
    violations: []
  - name: A reservation shown by a write needs no further look-up
    results:
      - *result1
      - name: update_reservation_baggages
        args:
          reservation_id: TEST02
          total_baggages: 1
          nonfree_baggages: 1
          payment_id: credit_card_0000001
        result:
          reservation_id: TEST02
          user_id: tess_example_0001
          cabin: basic_economy
          passengers:
            - first_name: Sam
              last_name: Sample
              dob: 1982-02-02
          total_baggages: 1
          status: null
    call:
      name: update_reservation_passengers
      args:
        reservation_id: TEST02
        passengers:
          - first_name: Dee
            last_name: Demo
            dob: 1983-03-03
    violations: []
  - name: A look-up in the same message does not yet show the reservation
    results:
      - *result1
    earlier:
      - name: get_reservation_details
        args:
          reservation_id: TEST02
    call:
      name: update_reservation_passengers
      args:
        reservation_id: TEST02
        passengers:
          - first_name: Dee
            last_name: Demo
            dob: 1983-03-03
    violations: [reservation_not_seen]
  - name: The reservation belongs to someone else
    results:
      - name: get_user_details
        args:
          user_id: otto_fictional_0002
        result:
          user_id: otto_fictional_0002
          reservations: [TEST09]
      - *result2
    call:
      name: update_reservation_passengers
      args:
        reservation_id: TEST02
        passengers:
          - first_name: Dee
            last_name: Demo
            dob: 1983-03-03
    violations: [reservation_of_another_user]
  - name: Removing a passenger is blocked
    results:
      - *result1
      - *result3
    call:
      name: update_reservation_passengers
      args:
        reservation_id: TEST01
        passengers:
          - first_name: Tess
            last_name: Example
            dob: 1980-01-01
    violations: [passenger_count_changed]
  - name: Adding a passenger is blocked
    results:
      - *result1
      - *result2
    call:
      name: update_reservation_passengers
      args:
        reservation_id: TEST02
        passengers:
          - first_name: Sam
            last_name: Sample
            dob: 1982-02-02
          - first_name: Dee
            last_name: Demo
            dob: 1983-03-03
    violations: [passenger_count_changed]
  - name: A passenger has no birth date
    results:
      - *result1
      - *result2
    call:
      name: update_reservation_passengers
      args:
        reservation_id: TEST02
        passengers:
          - first_name: Dee
            last_name: Demo
    violations: [passenger_details_missing]
  - name: The passenger list is null
    results:
      - *result1
      - *result2
    call:
      name: update_reservation_passengers
      args:
        reservation_id: TEST02
        passengers: null
    violations: [passenger_details_missing]
  - name: The call has no arguments
    results: []
    call:
      name: update_reservation_passengers
      args: {}
    violations: [reservation_not_seen, passenger_details_missing]
