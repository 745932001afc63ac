format: 1
now: 2025-02-25T12:08:00-05:00
cases:
  - name: An overdue bill from the bill list is allowed
    results:
      - &result1
        name: get_bills_for_customer
        args:
          customer_id: C9901
        result:
          - bill_id: B9904
            customer_id: C9901
            total_due: 71
            due_date: 2025-02-21
            status: Issued
          - bill_id: B9903
            customer_id: C9901
            total_due: 72
            status: Overdue
          - bill_id: B9902
            customer_id: C9901
            total_due: 73
            status: Overdue
          - bill_id: B9901
            customer_id: C9901
            total_due: 74
            status: Paid
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: B9903
    violations: []
  - name: Reading the single bill is enough
    results:
      - name: get_details_by_id
        args:
          id: B9903
        result:
          bill_id: B9903
          customer_id: C9901
          total_due: 72
          status: Overdue
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: B9903
    violations: []
  - name: A look-up in the same message does not count as a check
    results: []
    earlier:
      - name: get_details_by_id
        args:
          id: B9903
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: B9903
    violations: [bill_not_checked]
  - name: A null bill id names no checked bill
    results:
      - *result1
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: null
    violations: [bill_not_checked]
  - name: A paid bill is refused
    results:
      - *result1
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: B9901
    violations: [bill_not_overdue]
  - name: A bill with status Issued is refused even after its due date
    results:
      - *result1
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: B9904
    violations: [bill_not_overdue]
  - name: A repeated request for the same bill is refused
    results:
      - *result1
      - &result2
        name: send_payment_request
        args:
          customer_id: C9901
          bill_id: B9902
        result: Payment request sent to the customer for bill B9902
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: B9902
    violations: [bill_not_overdue]
  - name: The bill belongs to another customer
    results:
      - *result1
    call:
      name: send_payment_request
      args:
        customer_id: C8801
        bill_id: B9903
    violations: [wrong_customer]
  - name: Another bill was last read as awaiting payment
    results:
      - *result1
      - *result2
      - &result3
        name: get_details_by_id
        args:
          id: B9902
        result:
          bill_id: B9902
          customer_id: C9901
          total_due: 73
          status: Awaiting Payment
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: B9903
    violations: [other_bill_awaiting_payment]
  - name: The next request is allowed once the first bill is paid
    results:
      - *result1
      - *result2
      - *result3
      - name: get_details_by_id
        args:
          id: B9902
        result:
          bill_id: B9902
          customer_id: C9901
          total_due: 73
          status: Paid
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: B9903
    violations: []
  - name: An earlier request with an unknown outcome is left to the judge
    results:
      - *result1
      - *result2
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: B9903
    violations: []
  - name: Another customer's open request does not count
    results:
      - *result1
      - name: get_details_by_id
        args:
          id: B8801
        result:
          bill_id: B8801
          customer_id: C8801
          total_due: 33
          status: Awaiting Payment
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: B9903
    violations: []
  - name: A second request in one message is refused
    results:
      - *result1
    earlier:
      - name: send_payment_request
        args:
          customer_id: C9901
          bill_id: B9902
    call:
      name: send_payment_request
      args:
        customer_id: C9901
        bill_id: B9903
    violations: [second_request_in_message]
