arguments: [customer_id, line_id]
violations:
  - id: missing_id
    text: The call must name one customer and one line.
    lines: [156, 160]
  - id: customer_not_identified
    text: A look-up must have found the customer named in the call.
    lines: [95, 96, 97, 98, 160]
  - id: line_not_owned
    text: The line must be on that customer's account.
    lines: [31, 156, 301]
  - id: roaming_not_checked
    text: The line's roaming setting must have been looked up first.
    lines: [156, 301]
  - id: roaming_already_enabled
    text: Roaming must currently be off for the line.
    lines: [156]
  - id: duplicate_call
    text: No earlier call in the same message may already be turning on roaming for the line.
    lines: [156]
questions:
  - id: user_is_traveling
    text: Has the user indicated at any point that they, or the person using the line, are or will be abroad, traveling or
      outside the home network?
    bad_if: no
    lines: [155, 156]
  - id: user_gave_identity
    text: Did the user supply a phone number, a customer ID, or a full name and birth date, by which customer {customer_id}
      was found?
    bad_if: no
    lines: [95, 96, 97, 98, 100, 160]
  - id: number_differs
    text: Do the facts say that the phone number of this line differs from the number used to look up the customer?
    bad_if: yes
    lines: [301]
  - id: user_named_line
    text: Did the user themselves point to line {line_id}, by giving its phone number or ID, describing it, or asking for
      roaming on all their lines?
    bad_if: no
    lines: [301]
  - id: user_meant_other_line
    text: Did the user say that the phone needing roaming is on some other number or line, instead of line {line_id}?
    bad_if: yes
    lines: [156, 301]
  - id: user_declined
    text: Is the user's latest stated wish that the agent leave roaming off on their line?
    bad_if: yes
    lines: [155, 156]
rule: user_is_traveling and user_gave_identity and (number_differs or user_named_line) and user_meant_other_line and
  user_declined
