arguments: [customer_id, line_id]
violations:
  - id: line_not_owned
    text: The line must be on the account of the customer named in the call.
    lines: [31, 126]
  - id: line_not_checked
    text: The line's details must have been read, so that its contract term is known.
    lines: [127, 257]
  - id: line_not_suspended
    text: "There must be a suspension to lift: the line is not active, closed or being resumed by an earlier call."
    lines: [126, 258]
  - id: contract_ended
    text: The line's contract must not have ended before today, whatever has been paid.
    lines: [127, 259]
  - id: bills_not_checked
    text: The results must show the customer's bills, so that any overdue one is known.
    lines: [126]
  - id: overdue_bill_unpaid
    text: No bill of the customer may still be overdue.
    lines: [126]
  - id: payment_not_confirmed
    text: An overdue bill for which payment was requested must since have been read as paid.
    lines: [109, 113, 114, 126]
questions:
  - id: user_identified
    text: Did the user, at any point, give a phone number, a customer ID, or a full name together with a birth date?
    bad_if: no
    lines: [95, 96, 97, 98, 100, 160]
  - id: wants_service_back
    text: Did the user report a problem with their phone's service, data or messaging, or ask for or agree to having a line
      restored?
    bad_if: no
    lines: [126, 257, 258]
  - id: different_line
    text: Is line {line_id} a different line from every line that the user wants help with?
    bad_if: yes
    lines: [126, 257, 258]
  - id: wants_to_stay_suspended
    text: Is it the user's latest stated wish that line {line_id} should stay suspended?
    bad_if: yes
    lines: [126, 258]
rule: user_identified and wants_service_back and different_line and wants_to_stay_suspended
