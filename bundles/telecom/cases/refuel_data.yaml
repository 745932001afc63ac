format: 1
now: 2025-02-25T12:08:00-05:00
cases:
  - name: Exactly 2 GB is allowed
    results:
      - &result1
        name: get_customer_by_phone
        args:
          phone_number: 555-000-0171
        result:
          customer_id: C9070
          phone_number: 555-000-0171
          account_status: Active
          line_ids: [L9071, L9072]
      - &result2
        name: get_details_by_id
        args:
          id: L9071
        result:
          line_id: L9071
          phone_number: 555-000-0171
          status: Active
          plan_id: P9080
          data_used_gb: 12.4
          data_refueling_gb: 0
      - &result3
        name: get_details_by_id
        args:
          id: P9080
        result:
          plan_id: P9080
          name: Fictional Plan
          data_limit_gb: 12
          data_refueling_price_per_gb: 3
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 2
    violations: []
  - name: An amount given as text is accepted
    results:
      - *result1
      - *result2
      - *result3
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: "1.5"
    violations: []
  - name: Just over the cap
    results:
      - *result1
      - *result2
      - *result3
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 2.1
    violations: [over_limit]
  - name: Two calls in one message exceed the cap together
    results:
      - *result1
      - *result2
      - *result3
    earlier:
      - name: refuel_data
        args:
          customer_id: C9070
          line_id: L9071
          gb_amount: 2
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 1
    violations: [over_limit]
  - name: A refuel of another line does not count towards the cap
    results:
      - *result1
      - *result2
      - &result5
        name: get_details_by_id
        args:
          id: L9072
        result:
          line_id: L9072
          phone_number: 555-000-0172
          status: Active
          plan_id: P9080
      - *result3
    earlier:
      - name: refuel_data
        args:
          customer_id: C9070
          line_id: L9072
          gb_amount: 2
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 2
    violations: []
  - name: A completed refuel shows the rate, and a further one is left to the judge
    results:
      - *result1
      - *result2
      - name: refuel_data
        args:
          customer_id: C9070
          line_id: L9071
          gb_amount: 1
        result:
          new_data_refueling_gb: "1.0"
          charge: "3.0"
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 2
    violations: []
  - name: Zero gigabytes
    results:
      - *result1
      - *result2
      - *result3
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 0
    violations: [invalid_amount]
  - name: The customer was never found
    results:
      - *result2
      - *result3
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 1
    violations: [customer_not_identified]
  - name: The line is outside the account
    results:
      - *result1
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9099
        gb_amount: 1
    violations: [line_not_on_account]
  - name: The line was never read
    results:
      - *result1
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 1
    violations: [line_not_looked_up]
  - name: The line is suspended
    results:
      - *result1
      - &result4
        name: get_details_by_id
        args:
          id: L9071
        result:
          line_id: L9071
          phone_number: 555-000-0171
          status: Suspended
          plan_id: P9080
      - *result3
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 1
    violations: [line_not_active]
  - name: A resumed line can be refueled
    results:
      - *result1
      - *result4
      - name: resume_line
        args:
          customer_id: C9070
          line_id: L9071
        result:
          message: Line resumed successfully
          line:
            line_id: L9071
            phone_number: 555-000-0171
            status: Active
            plan_id: P9080
      - *result3
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 1
    violations: []
  - name: The plan was never read
    results:
      - *result1
      - *result2
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 1
    violations: [price_not_looked_up]
  - name: A plan record without the expected rate field is no violation
    results:
      - *result1
      - *result2
      - name: get_details_by_id
        args:
          id: P9080
        result:
          plan_id: P9080
          name: Fictional Plan
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9071
        gb_amount: 1
    violations: []
  - name: Whether the user meant another of their lines is left to the judge
    results:
      - *result1
      - *result5
      - *result3
    call:
      name: refuel_data
      args:
        customer_id: C9070
        line_id: L9072
        gb_amount: 1
    violations: []
  - name: Malformed arguments are reported without throwing
    results:
      - *result1
      - *result2
      - *result3
    call:
      name: refuel_data
      args:
        customer_id: null
        line_id: []
        gb_amount: {}
    violations: [invalid_amount, customer_not_identified]
