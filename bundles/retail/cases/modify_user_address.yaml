format: 1
now: 2030-01-15T10:00:00-05:00
cases:
  - name: A user found by email may take the address from one of their orders
    results:
      - &result1
        name: find_user_id_by_email
        args:
          email: testa.fictiva@example.invalid
        result: testa_fictiva_0001
      - &result2
        name: get_user_details
        args:
          user_id: testa_fictiva_0001
        result:
          user_id: testa_fictiva_0001
          address:
            address1: 1 Pretend Lane
            address2: Unit 0
            city: Faketown
            country: USA
            state: ZZ
            zip: "00001"
          orders: ["#W0000001"]
      - &result5
        name: get_order_details
        args:
          order_id: "#W0000001"
        result:
          order_id: "#W0000001"
          user_id: testa_fictiva_0001
          address:
            address1: 2 Imaginary Way
            address2: ""
            city: Mockville
            country: USA
            state: ZZ
            zip: "00002"
          status: pending
    call:
      name: modify_user_address
      args:
        user_id: testa_fictiva_0001
        address1: 2 Imaginary Way
        address2: ""
        city: Mockville
        state: ZZ
        country: USA
        zip: "00002"
    violations: []
  - name: Name and zip suffice after a failed email look-up, with no profile read
    results:
      - &result3
        name: find_user_id_by_email
        args:
          email: nobody@example.invalid
        result: "Error: User not found"
      - name: find_user_id_by_name_zip
        args:
          first_name: Testa
          last_name: Fictiva
          zip: "00001"
        result: testa_fictiva_0001
    call:
      name: modify_user_address
      args:
        user_id: testa_fictiva_0001
        address1: 2 Imaginary Way
        address2: ""
        city: Mockville
        state: ZZ
        country: USA
        zip: "00002"
    violations: []
  - name: The default address may be changed back
    results:
      - *result1
      - *result2
      - name: modify_user_address
        args:
          user_id: testa_fictiva_0001
          address1: 2 Imaginary Way
          address2: ""
          city: Mockville
          state: ZZ
          country: USA
          zip: "00002"
        result:
          user_id: testa_fictiva_0001
          address:
            address1: 2 Imaginary Way
            address2: ""
            city: Mockville
            country: USA
            state: ZZ
            zip: "00002"
          orders: ["#W0000001"]
    call:
      name: modify_user_address
      args:
        user_id: testa_fictiva_0001
        address1: 1 Pretend Lane
        address2: Unit 0
        city: Faketown
        state: ZZ
        country: USA
        zip: "00001"
    violations: []
  - name: The first user may still be served after someone else was looked up
    results:
      - *result1
      - &result4
        name: find_user_id_by_email
        args:
          email: demo.dummy@example.invalid
        result: demo_dummy_0002
    call:
      name: modify_user_address
      args:
        user_id: testa_fictiva_0001
        address1: 2 Imaginary Way
        address2: ""
        city: Mockville
        state: ZZ
        country: USA
        zip: "00002"
    violations: []
  - name: Reading the profile by id is no authentication
    results:
      - *result2
    call:
      name: modify_user_address
      args:
        user_id: testa_fictiva_0001
        address1: 2 Imaginary Way
        address2: ""
        city: Mockville
        state: ZZ
        country: USA
        zip: "00002"
    violations: [user_not_authenticated]
  - name: Neither a failed look-up nor one that has yet to run authenticates
    results:
      - *result3
    earlier:
      - name: find_user_id_by_email
        args:
          email: testa.fictiva@example.invalid
    call:
      name: modify_user_address
      args:
        user_id: testa_fictiva_0001
        address1: 2 Imaginary Way
        address2: ""
        city: Mockville
        state: ZZ
        country: USA
        zip: "00002"
    violations: [user_not_authenticated]
  - name: Another user's profile is refused
    results:
      - *result1
      - *result2
    call:
      name: modify_user_address
      args:
        user_id: demo_dummy_0002
        address1: 2 Imaginary Way
        address2: ""
        city: Mockville
        state: ZZ
        country: USA
        zip: "00002"
    violations: [not_the_authenticated_user]
  - name: Looking up a second user does not open their profile to changes
    results:
      - *result1
      - *result2
      - *result4
    call:
      name: modify_user_address
      args:
        user_id: demo_dummy_0002
        address1: 2 Imaginary Way
        address2: ""
        city: Mockville
        state: ZZ
        country: USA
        zip: "00002"
    violations: [not_the_authenticated_user]
  - name: Malformed arguments without a user id are refused without a crash
    results:
      - *result1
      - *result2
      - *result5
    call:
      name: modify_user_address
      args:
        user_id: null
        address1: []
        city: {}
        zip: 2
    violations: [not_the_authenticated_user]
