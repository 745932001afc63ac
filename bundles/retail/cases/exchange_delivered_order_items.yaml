format: 1
now: 2024-05-15T15:00:00-05:00
cases:
  - name: A proper exchange passes
    results:
      - &result1
        name: find_user_id_by_email
        args:
          email: testy.fakename@example.com
        result: testy_fakename_0001
      - &result2
        name: get_user_details
        args:
          user_id: testy_fakename_0001
        result:
          user_id: testy_fakename_0001
          payment_methods:
            gift_card_0000001:
              source: gift_card
              id: gift_card_0000001
              balance: 20
            paypal_0000001:
              source: paypal
              id: paypal_0000001
          orders: ["#W0000001", "#W0000002"]
      - &result3
        name: get_order_details
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: testy_fakename_0001
          status: delivered
          items:
            - name: Toy Widget
              product_id: "9000000001"
              item_id: "1000000001"
              price: 100
              options:
                color: red
            - name: Toy Gadget
              product_id: "9000000002"
              item_id: "2000000001"
              price: 50
              options:
                color: red
          payment_history:
            - transaction_type: payment
              amount: 150
              payment_method_id: paypal_0000001
      - &result4
        name: get_product_details
        args:
          product_id: "9000000001"
        result:
          name: Toy Widget
          product_id: "9000000001"
          variants:
            "1000000001":
              item_id: "1000000001"
              options:
                color: red
              available: true
              price: 100
            "1000000002":
              item_id: "1000000002"
              options:
                color: blue
              available: true
              price: 120
            "1000000003":
              item_id: "1000000003"
              options:
                color: gold
              available: true
              price: 150
            "1000000004":
              item_id: "1000000004"
              options:
                color: pink
              available: false
              price: 100
            "1000000005":
              item_id: "1000000005"
              options:
                color: white
              available: true
              price: 90
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: []
  - name: A gift card that exactly covers the difference passes
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: gift_card_0000001
    violations: []
  - name: A refund to a gift card needs no balance look-up
    results:
      - *result1
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000005"]
        payment_method_id: gift_card_0000001
    violations: []
  - name: A cancellation has topped up the gift card
    results:
      - *result1
      - *result2
      - *result3
      - *result4
      - &result6
        name: get_order_details
        args:
          order_id: "#W0000002"
        result:
          order_id: "#W0000002"
          user_id: testy_fakename_0001
          status: pending
          items:
            - name: Toy Widget
              product_id: "9000000001"
              item_id: "1000000001"
              price: 100
              options:
                color: red
          payment_history:
            - transaction_type: payment
              amount: 100
              payment_method_id: gift_card_0000001
      - name: cancel_pending_order
        args:
          order_id: "#W0000002"
          reason: no longer needed
        result:
          order_id: "#W0000002"
          user_id: testy_fakename_0001
          status: cancelled
          payment_history:
            - transaction_type: payment
              amount: 100
              payment_method_id: gift_card_0000001
            - transaction_type: refund
              amount: 100
              payment_method_id: gift_card_0000001
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000003"]
        payment_method_id: gift_card_0000001
    violations: []
  - name: The user was never identified
    results:
      - *result2
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [user_not_identified]
  - name: The order is another user's
    results:
      - &result5
        name: find_user_id_by_email
        args:
          email: dummy.nobody@example.com
        result: dummy_nobody_0002
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [other_users_order]
  - name: A different user has already been served
    results:
      - *result5
      - name: modify_user_address
        args:
          user_id: dummy_nobody_0002
        result:
          user_id: dummy_nobody_0002
          payment_methods: {}
          orders: []
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [other_users_order]
  - name: The order was not read
    results:
      - *result1
      - *result2
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [order_not_read]
  - name: The order is still pending
    results:
      - *result1
      - *result2
      - *result6
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000002"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [order_not_delivered]
  - name: The order was already exchanged
    results:
      - *result1
      - *result2
      - *result3
      - *result4
      - name: exchange_delivered_order_items
        args:
          order_id: "#W0000001"
          item_ids: ["1000000001"]
          new_item_ids: ["1000000003"]
          payment_method_id: paypal_0000001
        result:
          order_id: "#W0000001"
          user_id: testy_fakename_0001
          status: exchange requested
          items:
            - name: Toy Widget
              product_id: "9000000001"
              item_id: "1000000001"
              price: 100
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [order_not_delivered]
  - name: A return on the order comes earlier in the message
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    earlier:
      - name: return_delivered_order_items
        args:
          order_id: "#W0000001"
          item_ids: ["2000000001"]
          payment_method_id: paypal_0000001
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [order_used_by_earlier_call]
  - name: The lists differ in length
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001", "2000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [item_lists_unpaired]
  - name: An item bought once is listed twice
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001", "1000000001"]
        new_item_ids: ["1000000002", "1000000002"]
        payment_method_id: paypal_0000001
    violations: [item_not_in_order]
  - name: An item replaces itself
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000001"]
        payment_method_id: paypal_0000001
    violations: [same_item]
  - name: The product was not read
    results:
      - *result1
      - *result2
      - *result3
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [product_not_read]
  - name: The replacement is of another product
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["2000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [not_same_product]
  - name: The replacement is out of stock
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000004"]
        payment_method_id: paypal_0000001
    violations: [new_item_unavailable]
  - name: The payment method is not on the profile
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: credit_card_0000009
    violations: [payment_method_invalid]
  - name: A charge to a gift card with an unseen balance passes, as the tool checks the funds
    results:
      - *result1
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: gift_card_0000001
    violations: []
  - name: The gift card falls short
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000003"]
        payment_method_id: gift_card_0000001
    violations: [gift_card_balance_too_low]
  - name: An earlier call in the message drains the gift card
    results:
      - *result1
      - *result2
      - *result3
      - *result6
      - *result4
    earlier:
      - name: modify_pending_order_items
        args:
          order_id: "#W0000002"
          item_ids: ["1000000001"]
          new_item_ids: ["1000000002"]
          payment_method_id: gift_card_0000001
    call:
      name: exchange_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: gift_card_0000001
    violations: [gift_card_balance_too_low]
  - name: Malformed arguments are reported without throwing
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: exchange_delivered_order_items
      args:
        order_id: null
        item_ids: {}
        new_item_ids: [null]
    violations: [order_not_read, item_lists_unpaired, payment_method_invalid]
