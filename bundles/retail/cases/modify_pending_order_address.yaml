format: 1
now: 2030-01-15T10:00:00-05:00
cases:
  - name: The user's own pending order passes
    results:
      - &result3
        name: find_user_id_by_email
        args:
          email: tess.testcase@example.com
        result: tess_testcase_0001
      - &result1
        name: get_user_details
        args:
          user_id: tess_testcase_0001
        result:
          user_id: tess_testcase_0001
          address:
            address1: 2 Fiction Way
            address2: ""
            city: Mockville
            state: ZZ
            country: USA
            zip: "00002"
          orders: ["#W0000001"]
      - &result2
        name: get_order_details
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: tess_testcase_0001
          status: pending
          items:
            - name: Sample Widget
          address:
            address1: 1 Pretend Lane
            address2: ""
            city: Mockville
            state: ZZ
            country: USA
            zip: "00001"
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000001"
        address1: 2 Fiction Way
        address2: ""
        city: Mockville
        state: ZZ
        country: USA
        zip: "00002"
    violations: []
  - name: Reading a profile does not authenticate
    results:
      - *result1
      - *result2
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000001"
        address1: 2 Fiction Way
    violations: [user_not_authenticated]
  - name: Another user's order is blocked
    results:
      - *result3
      - &result4
        name: get_order_details
        args:
          order_id: "#W0000002"
        result:
          order_id: "#W0000002"
          user_id: otto_otherone_0002
          status: pending
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000002"
        address1: 2 Fiction Way
    violations: [order_of_other_user]
  - name: Looking up a second user does not open their orders
    results:
      - *result3
      - name: find_user_id_by_name_zip
        args:
          first_name: Otto
          last_name: Otherone
          zip: "00009"
        result: otto_otherone_0002
      - *result4
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000002"
        address1: 2 Fiction Way
    violations: [order_of_other_user]
  - name: The order was never read
    results:
      - *result3
      - *result1
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000001"
        address1: 2 Fiction Way
    violations: [order_not_checked]
  - name: Malformed arguments name no known order
    results:
      - *result3
      - *result2
    call:
      name: modify_pending_order_address
      args:
        order_id: null
        address1: []
        zip: 2
    violations: [order_not_checked]
  - name: A processed order is blocked
    results:
      - *result3
      - name: get_order_details
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: tess_testcase_0001
          status: processed
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000001"
        address1: 2 Fiction Way
    violations: [order_not_pending]
  - name: A cancellation closes the order
    results:
      - *result3
      - *result2
      - name: cancel_pending_order
        args:
          order_id: "#W0000001"
          reason: no longer needed
        result:
          order_id: "#W0000001"
          user_id: tess_testcase_0001
          status: cancelled
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000001"
        address1: 2 Fiction Way
    violations: [order_not_pending]
  - name: The address may still change after an item change
    results:
      - *result3
      - *result2
      - name: modify_pending_order_items
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: tess_testcase_0001
          status: pending (item modified)
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000001"
        address1: 2 Fiction Way
    violations: []
  - name: A failed item change leaves the order open
    results:
      - *result3
      - *result2
      - name: modify_pending_order_items
        args:
          order_id: "#W0000001"
        result: "Error: Variant not found"
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000001"
        address1: 2 Fiction Way
    violations: []
  - name: A payment change leaves the order open
    results:
      - *result3
      - *result2
      - name: modify_pending_order_payment
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: tess_testcase_0001
          status: pending
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000001"
        address1: 2 Fiction Way
    violations: []
  - name: An item change earlier in the message is no bar
    results:
      - *result3
      - *result2
    earlier:
      - name: modify_pending_order_items
        args:
          order_id: "#W0000001"
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000001"
        address1: 2 Fiction Way
    violations: []
  - name: A cancellation earlier in the message closes the order
    results:
      - *result3
      - *result2
    earlier:
      - name: cancel_pending_order
        args:
          order_id: "#W0000001"
          reason: no longer needed
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000001"
        address1: 2 Fiction Way
    violations: [order_closed_by_earlier_call]
  - name: Cancelling a different order in the message is no bar
    results:
      - *result3
      - *result2
    earlier:
      - name: cancel_pending_order
        args:
          order_id: "#W0000003"
          reason: no longer needed
    call:
      name: modify_pending_order_address
      args:
        order_id: "#W0000001"
        address1: 2 Fiction Way
    violations: []
