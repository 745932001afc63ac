format: 1
now: 2025-02-25T12:08:00-05:00
cases:
  - name: Own line with roaming off passes
    results:
      - &result2
        name: get_customer_by_phone
        args:
          phone_number: 555-000-0101
        result:
          customer_id: C9001
          phone_number: 555-000-0101
          line_ids: [L9001, L9002]
      - &result1
        name: get_details_by_id
        args:
          id: L9001
        result:
          line_id: L9001
          phone_number: 555-000-0101
          status: Active
          roaming_enabled: false
    call:
      name: enable_roaming
      args:
        customer_id: C9001
        line_id: L9001
    violations: []
  - name: Customer found by name passes
    results:
      - name: get_customer_by_name
        args:
          full_name: Testy Fictional
          dob: 1999-09-09
        result:
          - customer_id: C9001
            line_ids: [L9001, L9002]
      - *result1
    call:
      name: enable_roaming
      args:
        customer_id: C9001
        line_id: L9001
    violations: []
  - name: Another line on the account is left to the judge
    results:
      - *result2
      - name: get_details_by_id
        args:
          id: L9002
        result:
          line_id: L9002
          phone_number: 555-000-0102
          status: Active
          roaming_enabled: false
    call:
      name: enable_roaming
      args:
        customer_id: C9001
        line_id: L9002
    violations: []
  - name: Roaming turned off since the read passes
    results:
      - *result2
      - &result3
        name: get_details_by_id
        args:
          id: L9001
        result:
          line_id: L9001
          phone_number: 555-000-0101
          status: Active
          roaming_enabled: true
      - name: disable_roaming
        args:
          customer_id: C9001
          line_id: L9001
        result: Roaming disabled successfully
    call:
      name: enable_roaming
      args:
        customer_id: C9001
        line_id: L9001
    violations: []
  - name: Line id is null
    results:
      - *result2
      - *result1
    call:
      name: enable_roaming
      args:
        customer_id: C9001
        line_id: null
    violations: [missing_id]
  - name: Customer was never looked up
    results:
      - *result1
    call:
      name: enable_roaming
      args:
        customer_id: C9001
        line_id: L9001
    violations: [customer_not_identified]
  - name: Line is not on the account
    results:
      - *result2
    call:
      name: enable_roaming
      args:
        customer_id: C9001
        line_id: L9999
    violations: [line_not_owned]
  - name: Usage alone does not show the roaming setting
    results:
      - *result2
      - name: get_data_usage
        args:
          customer_id: C9001
          line_id: L9001
        result:
          line_id: L9001
          data_used_gb: "1.0"
          data_limit_gb: "9.0"
          data_refueling_gb: "0.0"
    call:
      name: enable_roaming
      args:
        customer_id: C9001
        line_id: L9001
    violations: [roaming_not_checked]
  - name: Line record shows roaming on
    results:
      - *result2
      - *result3
    call:
      name: enable_roaming
      args:
        customer_id: C9001
        line_id: L9001
    violations: [roaming_already_enabled]
  - name: Roaming was turned on since the read
    results:
      - *result2
      - *result1
      - name: enable_roaming
        args:
          customer_id: C9001
          line_id: L9001
        result: Roaming enabled successfully
    call:
      name: enable_roaming
      args:
        customer_id: C9001
        line_id: L9001
    violations: [roaming_already_enabled]
  - name: Same call twice in one message
    results:
      - *result2
      - *result1
    earlier:
      - name: enable_roaming
        args:
          customer_id: C9001
          line_id: L9001
    call:
      name: enable_roaming
      args:
        customer_id: C9001
        line_id: L9001
    violations: [duplicate_call]
