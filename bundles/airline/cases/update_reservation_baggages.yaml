format: 1
now: 2024-05-15T15:00:00-05:00
cases:
  - name: Exactly the free allowance
    results:
      - &result1
        name: get_user_details
        args:
          user_id: test_flyer_0001
        result:
          user_id: test_flyer_0001
          membership: silver
          payment_methods:
            credit_card_0000001:
              source: credit_card
              id: credit_card_0000001
              last_four: "0000"
            gift_card_0000002:
              source: gift_card
              id: gift_card_0000002
              amount: 50
          reservations: [TEST01]
      - &result2
        name: get_reservation_details
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_flyer_0001
          cabin: economy
          passengers:
            - first_name: Testa
            - first_name: Testo
          payment_history: []
          total_baggages: 1
          nonfree_baggages: 0
          status: null
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 4
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: []
  - name: Gift card just covers one paid bag, with counts as strings
    results:
      - *result1
      - *result2
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: "5"
        nonfree_baggages: "1"
        payment_id: gift_card_0000002
    violations: []
  - name: A completed upgrade raises the allowance
    results:
      - *result1
      - *result2
      - name: update_reservation_flights
        args:
          reservation_id: TEST01
          cabin: business
          payment_id: credit_card_0000001
        result:
          reservation_id: TEST01
          user_id: test_flyer_0001
          cabin: business
          passengers:
            - first_name: Testa
            - first_name: Testo
          payment_history:
            - payment_id: credit_card_0000001
              amount: 400
          total_baggages: 1
          nonfree_baggages: 0
          status: null
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 6
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: []
  - name: No profile is needed when the bags are free at every level
    results:
      - *result2
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 2
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: []
  - name: A count is null
    results:
      - *result1
      - *result2
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: null
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: [invalid_bag_counts]
  - name: The reservation was never read
    results:
      - *result1
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 2
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: [reservation_not_seen]
  - name: Someone else's reservation
    results:
      - *result1
      - &result5
        name: get_reservation_details
        args:
          reservation_id: TEST02
        result:
          reservation_id: TEST02
          user_id: other_flyer_0002
          cabin: economy
          passengers:
            - first_name: Sample
          payment_history: []
          total_baggages: 0
          nonfree_baggages: 0
          status: null
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST02
        total_baggages: 1
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: [reservation_of_other_user]
  - name: The reservation has been cancelled
    results:
      - *result1
      - *result2
      - name: cancel_reservation
        args:
          reservation_id: TEST01
        result:
          reservation_id: TEST01
          user_id: test_flyer_0001
          cabin: economy
          passengers:
            - first_name: Testa
            - first_name: Testo
          payment_history: []
          total_baggages: 1
          nonfree_baggages: 0
          status: cancelled
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 2
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: [reservation_cancelled]
  - name: A bag is removed
    results:
      - *result1
      - *result2
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 0
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: [bags_removed]
  - name: A bag added earlier in the message is removed
    results:
      - *result1
      - *result2
    earlier:
      - name: update_reservation_baggages
        args:
          reservation_id: TEST01
          total_baggages: 3
          nonfree_baggages: 0
          payment_id: credit_card_0000001
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 2
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: [bags_removed]
  - name: Membership matters and is unseen
    results:
      - *result2
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 4
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: [membership_not_seen]
  - name: A bag over the allowance is given free
    results:
      - *result1
      - *result2
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 5
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: [wrong_paid_bags]
  - name: A bag within the allowance is charged
    results:
      - *result1
      - *result2
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 3
        nonfree_baggages: 1
        payment_id: credit_card_0000001
    violations: [wrong_paid_bags]
  - name: The user does not hold the card
    results:
      - *result1
      - *result2
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 5
        nonfree_baggages: 1
        payment_id: credit_card_0000009
    violations: [payment_not_in_profile]
  - name: The gift card cannot cover two paid bags
    results:
      - *result1
      - *result2
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 6
        nonfree_baggages: 2
        payment_id: gift_card_0000002
    violations: [insufficient_balance]
  - name: An earlier update emptied the gift card
    results:
      - *result1
      - *result2
      - name: update_reservation_baggages
        args:
          reservation_id: TEST01
          total_baggages: 5
          nonfree_baggages: 1
          payment_id: gift_card_0000002
        result:
          reservation_id: TEST01
          user_id: test_flyer_0001
          cabin: economy
          passengers:
            - first_name: Testa
            - first_name: Testo
          payment_history:
            - payment_id: gift_card_0000002
              amount: 50
          total_baggages: 5
          nonfree_baggages: 1
          status: null
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 6
        nonfree_baggages: 2
        payment_id: gift_card_0000002
    violations: [insufficient_balance]
  - name: With no profile read, a failed update showed that the card is not held
    results:
      - *result2
      - &result3
        name: update_reservation_flights
        args:
          reservation_id: TEST01
          cabin: business
          payment_id: credit_card_0000009
        result: "Error: Payment method not found"
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 2
        nonfree_baggages: 0
        payment_id: credit_card_0000009
    violations: [payment_not_in_profile]
  - name: With no profile read, a failed booking showed that the card is not held
    results:
      - *result2
      - &result4
        name: book_reservation
        args:
          user_id: test_flyer_0001
          payment_methods:
            - payment_id: credit_card_0000009
              amount: 100
        result: "Error: Payment method credit_card_0000009 not found"
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 2
        nonfree_baggages: 0
        payment_id: credit_card_0000009
    violations: [payment_not_in_profile]
  - name: Refusals of a different card do not count
    results:
      - *result2
      - *result3
      - *result4
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 2
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: []
  - name: A refusal on another owner's reservation does not count
    results:
      - *result5
      - name: update_reservation_flights
        args:
          reservation_id: TEST02
          cabin: business
          payment_id: credit_card_0000001
        result: "Error: Payment method not found"
      - *result2
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 2
        nonfree_baggages: 0
        payment_id: credit_card_0000001
    violations: []
  - name: A gift card refused for its balance may still be named for free bags
    results:
      - *result2
      - name: update_reservation_flights
        args:
          reservation_id: TEST01
          cabin: business
          payment_id: gift_card_0000002
        result: "Error: Gift card balance is not enough"
    call:
      name: update_reservation_baggages
      args:
        reservation_id: TEST01
        total_baggages: 2
        nonfree_baggages: 0
        payment_id: gift_card_0000002
    violations: []
