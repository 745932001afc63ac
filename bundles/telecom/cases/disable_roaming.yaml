format: 1
now: 2025-02-25T12:08:00-05:00
cases:
  - name: An identified customer's own line passes
    results:
      - &result1
        name: get_customer_by_phone
        args:
          phone_number: 555-000-0101
        result:
          customer_id: C9901
          phone_number: 555-000-0101
          line_ids: [L9901, L9902]
      - name: get_details_by_id
        args:
          id: L9901
        result:
          line_id: L9901
          phone_number: 555-000-0101
          status: Active
          roaming_enabled: true
    call:
      name: disable_roaming
      args:
        customer_id: C9901
        line_id: L9901
    violations: []
  - name: A look-up by name suffices, with no read of the line
    results:
      - name: get_customer_by_name
        args:
          full_name: Testa Fictiva
          dob: 1999-09-09
        result:
          - customer_id: C9901
            full_name: Testa Fictiva
            line_ids: [L9901, L9902]
    call:
      name: disable_roaming
      args:
        customer_id: C9901
        line_id: L9901
    violations: []
  - name: Another line of the same account passes, even when suspended
    results:
      - *result1
      - name: get_details_by_id
        args:
          id: L9902
        result:
          line_id: L9902
          phone_number: 555-000-0102
          status: Suspended
          roaming_enabled: true
    call:
      name: disable_roaming
      args:
        customer_id: C9901
        line_id: L9902
    violations: []
  - name: A look-up that found nobody identifies nobody
    results:
      - name: get_customer_by_name
        args:
          full_name: Testa Fictiva
          dob: 1998-08-08
        result: []
    call:
      name: disable_roaming
      args:
        customer_id: C9901
        line_id: L9901
    violations: [customer_not_identified]
  - name: A look-up in the same message does not count
    results: []
    earlier:
      - name: get_customer_by_id
        args:
          customer_id: C9901
    call:
      name: disable_roaming
      args:
        customer_id: C9901
        line_id: L9901
    violations: [customer_not_identified]
  - name: A line outside the account is blocked
    results:
      - *result1
    call:
      name: disable_roaming
      args:
        customer_id: C9901
        line_id: L9999
    violations: [line_not_on_account]
  - name: Malformed arguments name neither a customer nor a line
    results:
      - *result1
    call:
      name: disable_roaming
      args:
        customer_id: null
        line_id: {}
    violations: [customer_not_identified, line_not_on_account]
