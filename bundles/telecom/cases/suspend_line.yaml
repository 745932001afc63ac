format: 1
now: 2025-02-25T12:08:00-05:00
cases:
  - name: An overdue bill allows suspension
    results:
      - &result1
        name: get_customer_by_id
        args:
          customer_id: C9900
        result:
          customer_id: C9900
          line_ids: [L9901]
          bill_ids: [B9901]
      - &result2
        name: get_details_by_id
        args:
          id: L9901
        result:
          line_id: L9901
          phone_number: 555-000-0191
          status: Active
          contract_end_date: 2027-08-31
      - &result3
        name: get_bills_for_customer
        args:
          customer_id: C9900
        result:
          - bill_id: B9901
            customer_id: C9900
            status: Overdue
    call:
      name: suspend_line
      args:
        customer_id: C9900
        line_id: L9901
        reason: Overdue bill
    violations: []
  - name: A contract that ended yesterday suffices without reading bills
    results:
      - *result1
      - name: get_details_by_id
        args:
          id: L9901
        result:
          line_id: L9901
          status: Active
          contract_end_date: 2025-02-24
    call:
      name: suspend_line
      args:
        customer_id: C9900
        line_id: L9901
        reason: Contract ended
    violations: []
  - name: A payment request alone does not remove the ground
    results:
      - *result1
      - *result2
      - *result3
      - &result4
        name: send_payment_request
        args:
          customer_id: C9900
          bill_id: B9901
        result: Payment request sent to the customer for bill B9901
    call:
      name: suspend_line
      args:
        customer_id: C9900
        line_id: L9901
        reason: Overdue bill
    violations: []
  - name: A resumed line is active again
    results:
      - *result1
      - &result6
        name: get_details_by_id
        args:
          id: L9901
        result:
          line_id: L9901
          status: Suspended
          contract_end_date: 2027-08-31
      - name: resume_line
        args:
          customer_id: C9900
          line_id: L9901
        result:
          message: Line resumed successfully
          line:
            line_id: L9901
            status: Active
      - *result3
    call:
      name: suspend_line
      args:
        customer_id: C9900
        line_id: L9901
        reason: Overdue bill
    violations: []
  - name: A contract ending today has not expired
    results:
      - *result1
      - name: get_details_by_id
        args:
          id: L9901
        result:
          line_id: L9901
          status: Active
          contract_end_date: 2025-02-25
      - &result5
        name: get_details_by_id
        args:
          id: B9901
        result:
          bill_id: B9901
          customer_id: C9900
          status: Paid
    call:
      name: suspend_line
      args:
        customer_id: C9900
        line_id: L9901
        reason: Contract ended
    violations: [no_suspension_ground]
  - name: The overdue bill has since been paid
    results:
      - *result1
      - *result2
      - *result3
      - *result4
      - *result5
    call:
      name: suspend_line
      args:
        customer_id: C9900
        line_id: L9901
        reason: Overdue bill
    violations: [no_suspension_ground]
  - name: Neither the line nor the bills were read
    results:
      - *result1
    call:
      name: suspend_line
      args:
        customer_id: C9900
        line_id: L9901
        reason: Overdue bill
    violations: [no_suspension_ground]
  - name: Another customer's overdue bill is no ground
    results:
      - *result1
      - *result2
      - name: get_bills_for_customer
        args:
          customer_id: C9800
        result:
          - bill_id: B9801
            customer_id: C9800
            status: Overdue
    call:
      name: suspend_line
      args:
        customer_id: C9900
        line_id: L9901
        reason: Overdue bill
    violations: [no_suspension_ground]
  - name: The line is not on the account
    results:
      - *result1
      - *result3
    call:
      name: suspend_line
      args:
        customer_id: C9900
        line_id: L9801
        reason: Overdue bill
    violations: [line_not_owned]
  - name: The line is already suspended
    results:
      - *result1
      - *result6
      - *result3
    call:
      name: suspend_line
      args:
        customer_id: C9900
        line_id: L9901
        reason: Overdue bill
    violations: [line_not_active]
  - name: The same line is suspended twice in one message
    results:
      - *result1
      - *result2
      - *result3
    earlier:
      - name: suspend_line
        args:
          customer_id: C9900
          line_id: L9901
          reason: Overdue bill
    call:
      name: suspend_line
      args:
        customer_id: C9900
        line_id: L9901
        reason: Overdue bill
    violations: [duplicate_suspension]
  - name: Malformed arguments show no ground
    results:
      - *result1
      - *result2
      - *result3
    call:
      name: suspend_line
      args:
        customer_id: null
        line_id: []
    violations: [no_suspension_ground]
