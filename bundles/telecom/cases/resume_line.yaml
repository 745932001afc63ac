format: 1
now: 2025-02-25T12:08:00-05:00
cases:
  - name: overdue bill paid and confirmed
    results:
      - &result1
        name: get_customer_by_phone
        args:
          phone_number: 555-000-0171
        result:
          customer_id: C9070
          line_ids: [L9071]
          bill_ids: [B9081, B9082]
      - &result2
        name: get_details_by_id
        args:
          id: L9071
        result:
          line_id: L9071
          phone_number: 555-000-0171
          status: Suspended
          contract_end_date: 2027-04-30
      - &result6
        name: get_bills_for_customer
        args:
          customer_id: C9070
        result:
          - bill_id: B9082
            customer_id: C9070
            due_date: 2025-02-17
            status: Issued
          - bill_id: B9081
            customer_id: C9070
            due_date: 2025-01-17
            status: Overdue
      - &result7
        name: send_payment_request
        args:
          customer_id: C9070
          bill_id: B9081
        result: Payment request sent to the customer for bill B9081
      - &result4
        name: get_details_by_id
        args:
          id: B9081
        result:
          bill_id: B9081
          customer_id: C9070
          status: Paid
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: []
  - name: contract ending today is allowed
    results:
      - *result1
      - name: get_details_by_id
        args:
          id: L9071
        result:
          line_id: L9071
          status: Suspended
          contract_end_date: 2025-02-25
      - &result3
        name: get_bills_for_customer
        args:
          customer_id: C9070
        result:
          - bill_id: B9082
            customer_id: C9070
            due_date: 2025-02-17
            status: Issued
          - bill_id: B9081
            customer_id: C9070
            due_date: 2025-01-17
            status: Paid
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: []
  - name: open request for a bill that was never overdue is allowed
    results:
      - *result1
      - *result2
      - *result3
      - name: send_payment_request
        args:
          customer_id: C9070
          bill_id: B9082
        result: Payment request sent to the customer for bill B9082
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: []
  - name: all bills seen across separate look-ups
    results:
      - *result1
      - *result2
      - &result5
        name: get_bills_for_customer
        args:
          customer_id: C9070
          limit: 1
        result:
          - bill_id: B9082
            customer_id: C9070
            status: Issued
      - *result4
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: []
  - name: contract ended yesterday
    results:
      - *result1
      - name: get_details_by_id
        args:
          id: L9071
        result:
          line_id: L9071
          status: Suspended
          contract_end_date: 2025-02-24
      - *result3
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: [contract_ended]
  - name: line of another account
    results:
      - *result1
      - name: get_details_by_id
        args:
          id: L9099
        result:
          line_id: L9099
          status: Suspended
          contract_end_date: 2027-04-30
      - *result3
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9099
    violations: [line_not_owned]
  - name: line never read
    results:
      - *result1
      - *result3
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: [line_not_checked]
  - name: line already resumed
    results:
      - *result1
      - *result2
      - *result3
      - name: resume_line
        args:
          customer_id: C9070
          line_id: L9071
        result:
          line:
            line_id: L9071
            status: Active
            contract_end_date: 2027-04-30
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: [line_not_suspended]
  - name: line resumed twice in one message
    results:
      - *result1
      - *result2
      - *result3
    earlier:
      - name: resume_line
        args:
          customer_id: C9070
          line_id: L9071
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: [line_not_suspended]
  - name: bills never read
    results:
      - *result1
      - *result2
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: [bills_not_checked]
  - name: limit leaves a bill unread
    results:
      - *result1
      - *result2
      - *result5
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: [bills_not_checked]
  - name: bill still overdue
    results:
      - *result1
      - *result2
      - *result6
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: [overdue_bill_unpaid]
  - name: payment requested but not confirmed
    results:
      - *result1
      - *result2
      - *result6
      - *result7
    call:
      name: resume_line
      args:
        customer_id: C9070
        line_id: L9071
    violations: [payment_not_confirmed]
  - name: malformed arguments
    results:
      - *result1
      - *result2
      - *result3
    call:
      name: resume_line
      args:
        customer_id: null
        line_id: []
    violations: [line_not_checked, bills_not_checked]
