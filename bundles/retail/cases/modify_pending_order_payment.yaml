format: 1
now: 2030-01-15T12:00:00-05:00
cases:
  - name: A switch to PayPal passes
    results:
      - &result1
        name: find_user_id_by_email
        args:
          email: testa@example.test
        result: testa_fictional_0001
      - &result3
        name: get_user_details
        args:
          user_id: testa_fictional_0001
        result:
          user_id: testa_fictional_0001
          payment_methods:
            credit_card_0000001:
              source: credit_card
              id: credit_card_0000001
              brand: visa
              last_four: "0000"
            paypal_0000002:
              source: paypal
              id: paypal_0000002
            gift_card_0000003:
              source: gift_card
              id: gift_card_0000003
              balance: 100
          orders: ["#W0000001", "#W0000002", "#W0000003"]
      - &result2
        name: get_order_details
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: testa_fictional_0001
          status: pending
          payment_history:
            - transaction_type: payment
              amount: 100
              payment_method_id: credit_card_0000001
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: paypal_0000002
    violations: []
  - name: A method without a balance needs no profile look-up
    results:
      - *result1
      - *result2
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: paypal_0000002
    violations: []
  - name: A gift card that exactly covers the order passes
    results:
      - *result1
      - *result3
      - *result2
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: gift_card_0000003
    violations: []
  - name: A refund after the profile was read makes the gift card suffice
    results:
      - *result1
      - *result3
      - &result4
        name: get_order_details
        args:
          order_id: "#W0000002"
        result:
          order_id: "#W0000002"
          user_id: testa_fictional_0001
          status: pending
          payment_history:
            - transaction_type: payment
              amount: 120
              payment_method_id: credit_card_0000001
      - name: cancel_pending_order
        args:
          order_id: "#W0000003"
          reason: no longer needed
        result:
          order_id: "#W0000003"
          user_id: testa_fictional_0001
          status: cancelled
          payment_history:
            - transaction_type: payment
              amount: 30
              payment_method_id: gift_card_0000003
            - transaction_type: refund
              amount: 30
              payment_method_id: gift_card_0000003
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000002"
        payment_method_id: gift_card_0000003
    violations: []
  - name: An earlier address change does not block the payment change
    results:
      - *result1
      - *result3
      - *result2
    earlier:
      - name: modify_pending_order_address
        args:
          order_id: "#W0000001"
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: paypal_0000002
    violations: []
  - name: Two methods are given in place of one
    results:
      - *result1
      - *result3
      - *result2
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: [paypal_0000002, gift_card_0000003]
    violations: [invalid_arguments]
  - name: The user was never identified
    results:
      - *result3
      - *result2
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: paypal_0000002
    violations: [user_not_identified]
  - name: The order belongs to someone else
    results:
      - name: find_user_id_by_email
        args:
          email: dummy@example.test
        result: dummy_fictional_0002
      - *result2
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: paypal_0000002
    violations: [other_users_order]
  - name: The order was never read
    results:
      - *result1
      - *result3
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: paypal_0000002
    violations: [order_not_checked]
  - name: An item change has locked the order
    results:
      - *result1
      - *result3
      - *result2
      - name: modify_pending_order_items
        args:
          order_id: "#W0000001"
          item_ids: ["0000000001"]
          new_item_ids: ["0000000002"]
          payment_method_id: credit_card_0000001
        result:
          order_id: "#W0000001"
          user_id: testa_fictional_0001
          status: pending (item modified)
          payment_history:
            - transaction_type: payment
              amount: 100
              payment_method_id: credit_card_0000001
            - transaction_type: refund
              amount: 5
              payment_method_id: credit_card_0000001
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: paypal_0000002
    violations: [order_not_pending]
  - name: The order is cancelled earlier in the same message
    results:
      - *result1
      - *result3
      - *result2
    earlier:
      - name: cancel_pending_order
        args:
          order_id: "#W0000001"
          reason: no longer needed
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: paypal_0000002
    violations: [order_not_pending]
  - name: The payment was already changed
    results:
      - *result1
      - *result3
      - *result2
      - name: modify_pending_order_payment
        args:
          order_id: "#W0000001"
          payment_method_id: paypal_0000002
        result:
          order_id: "#W0000001"
          user_id: testa_fictional_0001
          status: pending
          payment_history:
            - transaction_type: payment
              amount: 100
              payment_method_id: credit_card_0000001
            - transaction_type: payment
              amount: 100
              payment_method_id: paypal_0000002
            - transaction_type: refund
              amount: 100
              payment_method_id: credit_card_0000001
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: gift_card_0000003
    violations: [payment_already_changed]
  - name: The new method is the original one
    results:
      - *result1
      - *result3
      - *result2
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: credit_card_0000001
    violations: [same_payment_method]
  - name: The profile lacks the method
    results:
      - *result1
      - *result3
      - *result2
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: credit_card_0000009
    violations: [unknown_payment_method]
  - name: The gift card's balance was never read
    results:
      - *result1
      - *result2
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: gift_card_0000003
    violations: [gift_card_not_checked]
  - name: The gift card falls short
    results:
      - *result1
      - *result3
      - *result4
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000002"
        payment_method_id: gift_card_0000003
    violations: [gift_card_insufficient]
  - name: An earlier call in the message uses up part of the gift card
    results:
      - *result1
      - *result3
      - *result2
      - name: get_order_details
        args:
          order_id: "#W0000003"
        result:
          order_id: "#W0000003"
          user_id: testa_fictional_0001
          status: pending
          payment_history:
            - transaction_type: payment
              amount: 30
              payment_method_id: credit_card_0000001
    earlier:
      - name: modify_pending_order_payment
        args:
          order_id: "#W0000003"
          payment_method_id: gift_card_0000003
    call:
      name: modify_pending_order_payment
      args:
        order_id: "#W0000001"
        payment_method_id: gift_card_0000003
    violations: [gift_card_insufficient]
