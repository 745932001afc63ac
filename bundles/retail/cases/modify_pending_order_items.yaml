format: 1
now: 2030-01-15T12:00:00-05:00
cases:
  - name: A proper change passes
    results:
      - &result1
        name: find_user_id_by_email
        args:
          email: testy.fictional@example.com
        result: testy_fictional_0001
      - &result2
        name: get_user_details
        args:
          user_id: testy_fictional_0001
        result:
          user_id: testy_fictional_0001
          payment_methods:
            gift_card_0000001:
              source: gift_card
              id: gift_card_0000001
              balance: 20
            paypal_0000001:
              source: paypal
              id: paypal_0000001
          orders: ["#W0000001", "#W0000002", "#W0000003", "#W0000004"]
      - &result3
        name: get_order_details
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: testy_fictional_0001
          status: pending
          items:
            - name: Toy Rocket
              product_id: "9000000001"
              item_id: "1000000001"
              price: 50
              options:
                color: red
          payment_history:
            - transaction_type: payment
              amount: 50
              payment_method_id: paypal_0000001
      - &result4
        name: get_product_details
        args:
          product_id: "9000000001"
        result:
          name: Toy Rocket
          product_id: "9000000001"
          variants:
            "1000000001":
              item_id: "1000000001"
              options:
                color: red
              available: true
              price: 50
            "1000000002":
              item_id: "1000000002"
              options:
                color: blue
              available: true
              price: 70
            "1000000003":
              item_id: "1000000003"
              options:
                color: gold
              available: true
              price: 70.5
            "1000000004":
              item_id: "1000000004"
              options:
                color: green
              available: false
              price: 55
            "1000000005":
              item_id: "1000000005"
              options:
                color: white
              available: true
              price: 40
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000003"]
        payment_method_id: paypal_0000001
    violations: []
  - name: A gift card that holds exactly the amount passes
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: modify_pending_order_items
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
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000005"]
        payment_method_id: gift_card_0000001
    violations: []
  - name: A failed attempt does not use up the one change
    results:
      - *result1
      - *result2
      - *result3
      - *result4
      - name: modify_pending_order_items
        args:
          order_id: "#W0000001"
          item_ids: ["1000000001"]
          new_item_ids: ["1000000002"]
          payment_method_id: paypal_0000009
        result: "Error: Payment method not found"
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: []
  - name: An address change earlier in the message is allowed
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    earlier:
      - name: modify_pending_order_address
        args:
          order_id: "#W0000001"
          address1: 1 Pretend Way
          address2: ""
          city: Nowhere
          state: ZZ
          country: USA
          zip: "00000"
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: []
  - name: The only identity look-up failed
    results:
      - name: find_user_id_by_email
        args:
          email: nobody@example.com
        result: "Error: User not found"
      - *result2
      - *result3
      - *result4
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [user_not_identified]
  - name: The order belongs to a second user who was looked up later
    results:
      - *result1
      - *result2
      - name: find_user_id_by_email
        args:
          email: other.madeup@example.com
        result: other_madeup_0002
      - name: get_order_details
        args:
          order_id: "#W0000009"
        result:
          order_id: "#W0000009"
          user_id: other_madeup_0002
          status: pending
          items:
            - product_id: "9000000001"
              item_id: "1000000001"
              price: 50
      - *result4
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000009"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [other_users_order]
  - name: The order was never read
    results:
      - *result1
      - *result2
      - *result4
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [order_not_checked]
  - name: The order is delivered
    results:
      - *result1
      - *result2
      - name: get_order_details
        args:
          order_id: "#W0000003"
        result:
          order_id: "#W0000003"
          user_id: testy_fictional_0001
          status: delivered
          items:
            - product_id: "9000000001"
              item_id: "1000000001"
              price: 50
      - *result4
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000003"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [order_not_pending]
  - name: The items were changed before
    results:
      - *result1
      - *result2
      - &result6
        name: get_order_details
        args:
          order_id: "#W0000002"
        result:
          order_id: "#W0000002"
          user_id: testy_fictional_0001
          status: pending
          items:
            - name: Toy Rocket
              product_id: "9000000001"
              item_id: "1000000001"
              price: 50
              options:
                color: red
          payment_history:
            - transaction_type: payment
              amount: 50
              payment_method_id: paypal_0000001
      - *result4
      - &result7
        name: modify_pending_order_items
        args:
          order_id: "#W0000002"
          item_ids: ["1000000001"]
          new_item_ids: ["1000000002"]
          payment_method_id: gift_card_0000001
        result:
          order_id: "#W0000002"
          user_id: testy_fictional_0001
          status: pending (item modified)
          items:
            - name: Toy Rocket
              product_id: "9000000001"
              item_id: "1000000002"
              price: 70
              options:
                color: blue
          payment_history:
            - transaction_type: payment
              amount: 50
              payment_method_id: paypal_0000001
            - transaction_type: payment
              amount: 20
              payment_method_id: gift_card_0000001
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000002"
        item_ids: ["1000000002"]
        new_item_ids: ["1000000005"]
        payment_method_id: paypal_0000001
    violations: [items_already_modified]
  - name: The same message already changes the order's items
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    earlier:
      - name: modify_pending_order_items
        args:
          order_id: "#W0000001"
          item_ids: ["1000000001"]
          new_item_ids: ["1000000005"]
          payment_method_id: paypal_0000001
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: [items_already_modified]
  - name: An item has no replacement
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: null
        payment_method_id: paypal_0000001
    violations: [items_not_paired]
  - name: An item is listed twice but was ordered once
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001", "1000000001"]
        new_item_ids: ["1000000002", "1000000005"]
        payment_method_id: paypal_0000001
    violations: [item_not_in_order]
  - name: An item is replaced by itself
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000001"]
        payment_method_id: paypal_0000001
    violations: [same_item]
  - name: The replacement is another product
    results:
      - *result1
      - *result2
      - *result3
      - name: get_product_details
        args:
          product_id: "9000000002"
        result:
          name: Toy Boat
          product_id: "9000000002"
          variants:
            "2000000001":
              item_id: "2000000001"
              options:
                color: red
              available: true
              price: 45
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["2000000001"]
        payment_method_id: paypal_0000001
    violations: [not_variant_of_product]
  - name: The replacement does not exist
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000099"]
        payment_method_id: paypal_0000001
    violations: [not_variant_of_product]
  - name: A product that was never read is no violation
    results:
      - *result1
      - *result2
      - *result3
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: paypal_0000001
    violations: []
  - name: An unread product passes with a gift card after an address change
    results:
      - *result1
      - *result2
      - *result3
      - name: modify_pending_order_address
        args:
          order_id: "#W0000001"
          address1: 1 Pretend Way
          address2: ""
          city: Nowhere
          state: ZZ
          country: USA
          zip: "00000"
        result:
          order_id: "#W0000001"
          user_id: testy_fictional_0001
          status: pending
          items:
            - name: Toy Rocket
              product_id: "9000000001"
              item_id: "1000000001"
              price: 50
              options:
                color: red
          payment_history:
            - transaction_type: payment
              amount: 50
              payment_method_id: paypal_0000001
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: gift_card_0000001
    violations: []
  - name: Two unread products pass after a failed exchange
    results:
      - *result1
      - *result2
      - &result5
        name: get_order_details
        args:
          order_id: "#W0000004"
        result:
          order_id: "#W0000004"
          user_id: testy_fictional_0001
          status: pending
          items:
            - name: Toy Rocket
              product_id: "9000000001"
              item_id: "1000000001"
              price: 50
              options:
                color: red
            - name: Toy Train
              product_id: "9000000003"
              item_id: "3000000001"
              price: 30
              options:
                color: black
          payment_history:
            - transaction_type: payment
              amount: 80
              payment_method_id: paypal_0000001
      - name: exchange_delivered_order_items
        args:
          order_id: "#W0000004"
          item_ids: ["1000000001", "3000000001"]
          new_item_ids: ["1000000002", "3000000002"]
          payment_method_id: gift_card_0000001
        result: "Error: Non-delivered order cannot be exchanged"
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000004"
        item_ids: ["1000000001", "3000000001"]
        new_item_ids: ["1000000002", "3000000002"]
        payment_method_id: gift_card_0000001
    violations: []
  - name: An unread product does not hide another replacement that is out of stock
    results:
      - *result1
      - *result2
      - *result5
      - *result4
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000004"
        item_ids: ["1000000001", "3000000001"]
        new_item_ids: ["1000000004", "3000000002"]
        payment_method_id: paypal_0000001
    violations: [new_item_unavailable]
  - name: The replacement is out of stock
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: modify_pending_order_items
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
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: credit_card_0000009
    violations: [payment_method_invalid]
  - name: A gift card is charged with its balance unseen
    results:
      - *result1
      - *result3
      - *result4
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: gift_card_0000001
    violations: [gift_card_not_checked]
  - name: The gift card is fifty cents short
    results:
      - *result1
      - *result2
      - *result3
      - *result4
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000003"]
        payment_method_id: gift_card_0000001
    violations: [gift_card_insufficient]
  - name: An earlier write emptied the gift card
    results:
      - *result1
      - *result2
      - *result3
      - *result6
      - *result4
      - *result7
    call:
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: gift_card_0000001
    violations: [gift_card_insufficient]
  - name: An earlier call in the message empties the gift card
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
      name: modify_pending_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["1000000001"]
        new_item_ids: ["1000000002"]
        payment_method_id: gift_card_0000001
    violations: [gift_card_insufficient]
