arguments:
  - user_id
  - amount

questions:
  - id: right_user
    text: Did the user give {user_id} as their user id?
    bad_if: no
    lines: [159]
  - id: asked
    text: Did the user themselves ask to be compensated?
    bad_if: no
    lines: [155]
  - id: offered_first
    text: Did the agent offer compensation before the user had asked for any?
    bad_if: yes
    lines: [155]
  - id: about_cancellation
    text: Did the user complain about a flight that the airline cancelled?
    bad_if: no
    lines: [163, 167]
  - id: about_delay
    text: Did the user complain about a delayed flight?
    bad_if: no
    lines: [165, 167]
  - id: wanted_change
    text: Did the user ask for the delayed trip to be altered or called off?
    bad_if: no
    lines: [165]
  - id: same_flight
    text: Is the flight that the user complained about in a reservation that the facts name?
    bad_if: no
    lines: [159]
  - id: declined
    text: Does the user, in the end, refuse a certificate of {amount} dollars?
    bad_if: yes
    lines: [163, 165]

rule: >-
  right_user and asked and offered_first and (about_cancellation or (about_delay and wanted_change)) and same_flight
  and declined
