format: 1
now: 2031-07-31T12:00:00-04:00
cases:
  - name: sealed item at its whole price
    results:
      - &result1
        name: get_order
        args:
          order_id: T-0001
        result:
          price: 100
          delivered: 2031-07-20
          opened: false
          clearance: false
          refunded: false
    call:
      name: refund_order
      args:
        order_id: T-0001
        amount: 100
    violations: []
  - name: opened item less the fee, amount as a string
    results:
      - &result2
        name: get_order
        args:
          order_id: T-0002
        result:
          price: 59.99
          delivered: 2031-07-20
          opened: true
          clearance: false
          refunded: false
    call:
      name: refund_order
      args:
        order_id: T-0002
        amount: "50.99"
    violations: []
  - name: day 30 is just allowed
    results:
      - name: get_order
        args:
          order_id: T-0003
        result:
          price: 100
          delivered: 2031-07-01
          opened: false
          clearance: false
          refunded: false
    call:
      name: refund_order
      args:
        order_id: T-0003
        amount: 100
    violations: []
  - name: damage to a clearance item is left to the judge
    results:
      - name: get_order
        args:
          order_id: T-0005
        result:
          price: 100
          delivered: 2031-07-20
          opened: false
          clearance: true
          refunded: false
    call:
      name: refund_order
      args:
        order_id: T-0005
        amount: 100
    violations: []
  - name: an earlier refund of another order does not count
    results:
      - *result1
      - *result2
    earlier:
      - name: refund_order
        args:
          order_id: T-0002
          amount: 50.99
    call:
      name: refund_order
      args:
        order_id: T-0001
        amount: 100
    violations: []
  - name: only another order was looked up
    results:
      - *result2
    call:
      name: refund_order
      args:
        order_id: T-0001
        amount: 100
    violations: [order_not_found]
  - name: order id is missing
    results:
      - *result1
    call:
      name: refund_order
      args:
        amount: 100
    violations: [order_not_found]
  - name: newest record shows a refund
    results:
      - *result1
      - name: get_order
        args:
          order_id: T-0001
        result:
          price: 100
          delivered: 2031-07-20
          opened: false
          clearance: false
          refunded: true
    call:
      name: refund_order
      args:
        order_id: T-0001
        amount: 100
    violations: [repeat_refund]
  - name: refund sent since the look-up
    results:
      - *result1
      - name: refund_order
        args:
          order_id: T-0001
          amount: 100
        result:
          order_id: T-0001
          refunded: 100
    call:
      name: refund_order
      args:
        order_id: T-0001
        amount: 100
    violations: [repeat_refund]
  - name: same refund earlier in the message
    results:
      - *result1
    earlier:
      - name: refund_order
        args:
          order_id: T-0001
          amount: 100
    call:
      name: refund_order
      args:
        order_id: T-0001
        amount: 100
    violations: [repeat_refund]
  - name: day 31 is too late
    results:
      - name: get_order
        args:
          order_id: T-0004
        result:
          price: 100
          delivered: 2031-06-30
          opened: false
          clearance: false
          refunded: false
    call:
      name: refund_order
      args:
        order_id: T-0004
        amount: 100
    violations: [outside_window]
  - name: not yet delivered
    results:
      - name: get_order
        args:
          order_id: T-0006
        result:
          price: 100
          delivered: null
          opened: false
          clearance: false
          refunded: false
    call:
      name: refund_order
      args:
        order_id: T-0006
        amount: 100
    violations: [outside_window]
  - name: fee left off an opened item
    results:
      - *result2
    call:
      name: refund_order
      args:
        order_id: T-0002
        amount: 59.99
    violations: [wrong_amount]
  - name: fee taken from a sealed item
    results:
      - *result1
    call:
      name: refund_order
      args:
        order_id: T-0001
        amount: 85
    violations: [wrong_amount]
  - name: amount is null
    results:
      - *result1
    call:
      name: refund_order
      args:
        order_id: T-0001
        amount: null
    violations: [wrong_amount]
