format: 1
now: 2030-01-15T10:00:00-05:00
cases:
  - name: A refund to the card that paid needs no profile
    results:
      - &result1
        name: find_user_id_by_email
        args:
          email: testy@fiction.invalid
        result: testy_fiction_0001
      - &result2
        name: get_order_details
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: testy_fiction_0001
          status: delivered
          items:
            - name: Toy Rocket
              item_id: "0000000011"
              price: 10
              options:
                color: red
            - name: Toy Rocket
              item_id: "0000000011"
              price: 10
              options:
                color: red
            - name: Toy Moon
              item_id: "0000000022"
              price: 25
              options:
                color: white
          payment_history:
            - transaction_type: payment
              amount: 45
              payment_method_id: credit_card_0000001
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: credit_card_0000001
    violations: []
  - name: Both units of an item may be refunded to a gift card in the profile
    results:
      - *result1
      - &result3
        name: get_user_details
        args:
          user_id: testy_fiction_0001
        result:
          user_id: testy_fiction_0001
          payment_methods:
            credit_card_0000001:
              source: credit_card
              id: credit_card_0000001
              brand: visa
              last_four: "0001"
            paypal_0000002:
              source: paypal
              id: paypal_0000002
            gift_card_0000003:
              source: gift_card
              id: gift_card_0000003
              balance: 0
          orders: ["#W0000001", "#W0000002"]
      - *result2
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000011", "0000000011"]
        payment_method_id: gift_card_0000003
    violations: []
  - name: Another order of the user shows the gift card
    results:
      - *result1
      - &result4
        name: get_order_details
        args:
          order_id: "#W0000002"
        result:
          order_id: "#W0000002"
          user_id: testy_fiction_0001
          status: pending
          items:
            - name: Toy Moon
              item_id: "0000000022"
              price: 25
          payment_history:
            - transaction_type: payment
              amount: 25
              payment_method_id: gift_card_0000003
      - *result2
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: gift_card_0000003
    violations: []
  - name: A failed return changes nothing
    results:
      - *result1
      - *result2
      - name: return_delivered_order_items
        args:
          order_id: "#W0000001"
          item_ids: ["0000000099"]
          payment_method_id: credit_card_0000001
        result: "Error: Some item not found"
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: credit_card_0000001
    violations: []
  - name: The only user look-up failed
    results:
      - name: find_user_id_by_email
        args:
          email: nobody@fiction.invalid
        result: "Error: User not found"
      - *result3
      - *result2
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: credit_card_0000001
    violations: [user_not_identified]
  - name: The order belongs to someone else
    results:
      - name: find_user_id_by_name_zip
        args:
          first_name: Dummy
          last_name: Madeup
          zip: "00002"
        result: dummy_madeup_0002
      - *result2
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: credit_card_0000001
    violations: [order_of_other_user]
  - name: The order was never read
    results:
      - *result1
      - *result3
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: credit_card_0000001
    violations: [order_not_checked]
  - name: The order is still pending
    results:
      - *result1
      - *result4
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000002"
        item_ids: ["0000000022"]
        payment_method_id: gift_card_0000003
    violations: [order_not_delivered]
  - name: A return was already filed
    results:
      - *result1
      - *result2
      - name: return_delivered_order_items
        args:
          order_id: "#W0000001"
          item_ids: ["0000000011"]
          payment_method_id: credit_card_0000001
        result:
          order_id: "#W0000001"
          user_id: testy_fiction_0001
          status: return requested
          items:
            - name: Toy Rocket
              item_id: "0000000011"
              price: 10
            - name: Toy Rocket
              item_id: "0000000011"
              price: 10
            - name: Toy Moon
              item_id: "0000000022"
              price: 25
          payment_history:
            - transaction_type: payment
              amount: 45
              payment_method_id: credit_card_0000001
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: credit_card_0000001
    violations: [order_not_delivered]
  - name: An exchange on the order comes earlier in the message
    results:
      - *result1
      - *result2
    earlier:
      - name: exchange_delivered_order_items
        args:
          order_id: "#W0000001"
          item_ids: ["0000000011"]
          new_item_ids: ["0000000012"]
          payment_method_id: credit_card_0000001
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: credit_card_0000001
    violations: [order_used_in_same_message]
  - name: An earlier return on a different order is no obstacle
    results:
      - *result1
      - *result2
    earlier:
      - name: return_delivered_order_items
        args:
          order_id: "#W0000003"
          item_ids: ["0000000033"]
          payment_method_id: credit_card_0000001
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: credit_card_0000001
    violations: []
  - name: No item is named
    results:
      - *result1
      - *result2
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: []
        payment_method_id: credit_card_0000001
    violations: [items_missing]
  - name: The item is not in the order
    results:
      - *result1
      - *result2
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000099"]
        payment_method_id: credit_card_0000001
    violations: [item_not_in_order]
  - name: An item is listed more often than it was bought
    results:
      - *result1
      - *result2
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022", "0000000022"]
        payment_method_id: credit_card_0000001
    violations: [item_not_in_order]
  - name: No refund method is named
    results:
      - *result1
      - *result2
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: null
    violations: [refund_method_missing]
  - name: The refund goes to a PayPal account that did not pay
    results:
      - *result1
      - *result3
      - *result2
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: paypal_0000002
    violations: [refund_method_not_allowed]
  - name: The gift card is not in the profile
    results:
      - *result1
      - *result3
      - *result2
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: gift_card_0000009
    violations: [refund_method_not_allowed]
  - name: No result shows the gift card
    results:
      - *result1
      - *result2
    call:
      name: return_delivered_order_items
      args:
        order_id: "#W0000001"
        item_ids: ["0000000022"]
        payment_method_id: gift_card_0000003
    violations: [gift_card_not_verified]
  - name: All arguments are missing
    results:
      - *result1
    call:
      name: return_delivered_order_items
      args: {}
    violations: [order_not_checked, items_missing, refund_method_missing]
