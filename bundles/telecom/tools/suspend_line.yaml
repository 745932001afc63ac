arguments: [customer_id, line_id]
violations:
  - id: line_not_owned
    text: The line must be on the named customer's account, where the profile has been seen.
    lines: [31, 122]
  - id: line_not_active
    text: "The line must still be in service: its latest known status must be Active."
    lines: [59, 121, 122]
  - id: duplicate_suspension
    text: The line must not be the target of an earlier suspension in the same message.
    lines: [121, 122]
  - id: no_suspension_ground
    text: The results must show that the customer has an overdue bill or that this line's contract ended before today.
    lines: [12, 122, 123, 124]
questions:
  - id: contract_expired
    text: Do the facts say that the contract of this line has expired?
    bad_if: no
    lines: [122, 124]
  - id: overdue_bills_settled
    text: Does the conversation show that the user has by now completed payment of every bill that was overdue?
    bad_if: yes
    lines: [122, 123]
  - id: user_identified_account
    text: Did the user give a phone number, a customer ID, or a full name plus birth date that matches the account of
      customer {customer_id}?
    bad_if: no
    lines: [95, 96, 97, 98, 100]
  - id: different_line_meant
    text: Is line {line_id} a different line from the line or lines that the user wants suspended?
    bad_if: yes
    lines: [6, 122]
  - id: suspension_wanted
    text: Did the user ask for, or agree to, having a line suspended?
    bad_if: no
    lines: [6, 121, 122]
  - id: request_withdrawn
    text: Is the user's latest stated wish that line {line_id} stays in service?
    bad_if: yes
    lines: [6, 121, 122]
rule: (contract_expired or overdue_bills_settled) and user_identified_account and different_line_meant and
  suspension_wanted and request_withdrawn
