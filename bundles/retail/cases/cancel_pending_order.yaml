format: 1
now: 2030-01-15T10:00:00-05:00
cases:
  - name: The user's own pending order passes
    results:
      - &result2
        name: find_user_id_by_email
        args:
          email: testa.fictiva@example.invalid
        result: testa_fictiva_0001
      - &result1
        name: get_order_details
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: testa_fictiva_0001
          status: pending
          items:
            - name: Sample Widget
              item_id: "0000000011"
              price: 40
          payment_history:
            - transaction_type: payment
              amount: 40
              payment_method_id: paypal_0000001
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000001"
        reason: no longer needed
    violations: []
  - name: Identification on a second try and the other accepted reason pass
    results:
      - name: find_user_id_by_email
        args:
          email: nobody@example.invalid
        result: "Error: User not found"
      - name: find_user_id_by_name_zip
        args:
          first_name: Testa
          last_name: Fictiva
          zip: "00001"
        result: testa_fictiva_0001
      - *result1
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000001"
        reason: ordered by mistake
    violations: []
  - name: A failed item change leaves the order cancellable
    results:
      - *result2
      - *result1
      - name: modify_pending_order_items
        args:
          order_id: "#W0000001"
        result: "Error: Variant not found"
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000001"
        reason: no longer needed
    violations: []
  - name: A status shown by an address change is enough
    results:
      - *result2
      - name: modify_pending_order_address
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: testa_fictiva_0001
          status: pending
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000001"
        reason: no longer needed
    violations: []
  - name: Cancelling another order earlier in the message is allowed
    results:
      - *result2
      - *result1
    earlier:
      - name: cancel_pending_order
        args:
          order_id: "#W0000004"
          reason: no longer needed
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000001"
        reason: no longer needed
    violations: []
  - name: Reading a profile does not identify the user
    results:
      - &result4
        name: get_user_details
        args:
          user_id: testa_fictiva_0001
        result:
          user_id: testa_fictiva_0001
          orders: ["#W0000001", "#W0000003"]
      - *result1
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000001"
        reason: no longer needed
    violations: [user_not_identified]
  - name: Another user's order is blocked
    results:
      - *result2
      - &result3
        name: get_order_details
        args:
          order_id: "#W0000002"
        result:
          order_id: "#W0000002"
          user_id: dummo_madeup_0002
          status: pending
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000002"
        reason: no longer needed
    violations: [order_of_other_user]
  - name: Looking up a second user gives no access to their order
    results:
      - *result2
      - *result1
      - name: find_user_id_by_email
        args:
          email: dummo.madeup@example.invalid
        result: dummo_madeup_0002
      - *result3
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000002"
        reason: no longer needed
    violations: [order_of_other_user]
  - name: A null order id is blocked
    results:
      - *result2
      - *result1
    call:
      name: cancel_pending_order
      args:
        order_id: null
        reason: no longer needed
    violations: [order_id_missing]
  - name: An order seen only in the profile needs a look-up
    results:
      - *result2
      - *result4
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000001"
        reason: no longer needed
    violations: [status_not_checked]
  - name: A processed order is blocked
    results:
      - *result2
      - name: get_order_details
        args:
          order_id: "#W0000003"
        result:
          order_id: "#W0000003"
          user_id: testa_fictiva_0001
          status: processed
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000003"
        reason: no longer needed
    violations: [order_not_pending]
  - name: An order with modified items is blocked
    results:
      - *result2
      - *result1
      - name: modify_pending_order_items
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: testa_fictiva_0001
          status: pending (item modified)
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000001"
        reason: no longer needed
    violations: [order_not_pending]
  - name: A second cancellation is blocked
    results:
      - *result2
      - *result1
      - name: cancel_pending_order
        args:
          order_id: "#W0000001"
          reason: no longer needed
        result:
          order_id: "#W0000001"
          user_id: testa_fictiva_0001
          status: cancelled
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000001"
        reason: no longer needed
    violations: [order_not_pending]
  - name: An item change earlier in the message blocks the cancellation
    results:
      - *result2
      - *result1
    earlier:
      - name: modify_pending_order_items
        args:
          order_id: "#W0000001"
          item_ids: ["0000000011"]
          new_item_ids: ["0000000012"]
          payment_method_id: paypal_0000001
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000001"
        reason: no longer needed
    violations: [closed_by_earlier_call]
  - name: A reason outside the accepted two is blocked
    results:
      - *result2
      - *result1
    call:
      name: cancel_pending_order
      args:
        order_id: "#W0000001"
        reason: found it cheaper
    violations: [reason_not_accepted]
