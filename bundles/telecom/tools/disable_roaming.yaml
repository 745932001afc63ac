arguments: [customer_id, line_id]
violations:
  - id: customer_not_identified
    text: The call must name a customer whose profile a successful look-up has shown.
    lines: [95, 96, 97, 98, 160]
  - id: line_not_on_account
    text: The call must name one of the lines listed in that customer's profile.
    lines: [31, 160]
questions:
  - id: user_gave_identity
    text: "Did the user supply at least one of these to identify the account: a phone number, a customer ID, or a full name
      together with a birth date?"
    bad_if: no
    lines: [95, 96, 97, 98, 100, 160]
  - id: user_wants_roaming_off
    text: Did the user ask for roaming to be turned off, or agree to the agent turning it off?
    bad_if: no
    lines: [154, 155, 156]
  - id: user_wants_roaming_kept
    text: Is the user's latest stated wish to have roaming on for line {line_id}, for example to keep using mobile data
      while traveling?
    bad_if: yes
    lines: [154, 155, 156]
  - id: user_meant_other_line
    text: Does the conversation show that line {line_id} is a different line from the one or ones on which the user wants
      roaming turned off?
    bad_if: yes
    lines: [154, 156, 301]
  - id: undoes_agent_mistake
    text: Did the agent enable roaming on line {line_id} by mistake earlier in this conversation, such as by picking the
      wrong line?
    bad_if: no
    lines: [156, 301]
rule: user_gave_identity and user_wants_roaming_kept and ((user_wants_roaming_off and user_meant_other_line) or
  undoes_agent_mistake)
