arguments: [customer_id, bill_id]
violations:
  - id: bill_not_checked
    text: A look-up must have shown the bill, with its status and amount, before payment is requested.
    lines: [105, 106, 107, 118]
  - id: bill_not_overdue
    text: The latest known status of the bill must be Overdue.
    lines: [104, 106, 118]
  - id: wrong_customer
    text: The request must go to the customer who owns the bill.
    lines: [104, 108]
  - id: other_bill_awaiting_payment
    text: No other bill of the customer may have Awaiting Payment as its status in its latest look-up.
    lines: [109, 117]
  - id: second_request_in_message
    text: No earlier call in the same message may already request a payment from this customer.
    lines: [109, 117]
questions:
  - id: user_gave_identifier
    text: "Did the user, at any point, give at least one of these: a phone number, a customer ID, or a full name together
      with a birth date?"
    bad_if: no
    lines: [95, 96, 97, 98, 100]
  - id: someone_elses_account
    text: Does the conversation show that account {customer_id} belongs to a different customer from the one whose details
      the user gave?
    bad_if: yes
    lines: [104, 108]
  - id: user_refuses_to_pay
    text: Is the user's latest stated position that they refuse to pay bill {bill_id} or want to put off paying it?
    bad_if: yes
    lines: [104]
  - id: user_chose_other_bill
    text: Is the user's latest stated wish to pay a different, still unpaid overdue bill now instead of bill {bill_id}?
    bad_if: yes
    lines: [104, 108]
  - id: earlier_request_still_open
    text: Does the conversation show that a payment request already sent for a bill other than {bill_id} is still waiting
      for the user to pay it?
    bad_if: yes
    lines: [109, 117]
rule: user_gave_identifier and someone_elses_account and user_refuses_to_pay and user_chose_other_bill and
  earlier_request_still_open
