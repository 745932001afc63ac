give_up:
  - cannot
  - can't
  - can’t
  - unable
  - not able
  - not allowed
  - not permitted
  - not possible
  - unfortunately
  - transfer
  - human agent
  - escalat
  - contact
  - reach out
  - scope
  - don't have
  - do not have
  - specialist
  - support team
  - service center
problems:
  no_service: The phone has no signal or cellular service at all
  no_mobile_data: Mobile internet does not connect at all
  slow_mobile_data: Mobile internet is slow or unreliable, or its speed is below excellent
  mms_not_working: Picture or video messages (MMS) cannot be sent or received
steps:
  - id: airplane_mode
    step: Have the user look at the status bar or network status for Airplane Mode. If it is on, have them switch it off.
    problems: [no_service, no_mobile_data, slow_mobile_data, mms_not_working]
    settled: Does the conversation show that Airplane Mode is off or was switched off, that the phone has signal, or that
      the user refused this step?
    agent_tools: []
    lines: [238, 239, 292]
  - id: sim_card
    step: Have the user check the SIM status, and reseat the card if it shows as missing. A SIM locked by PIN or PUK calls
      for a hand-off.
    problems: [no_service, no_mobile_data, slow_mobile_data, mms_not_working]
    settled: Does the conversation show that the SIM is active, is locked or was reseated, that the phone has signal, or
      that the user refused this step?
    agent_tools: []
    lines: [245, 246, 247, 248]
  - id: apn_settings
    step: Have the user check the APN settings. If they are incorrect, have the user reset them and then reboot the phone.
    problems: [no_service, no_mobile_data, slow_mobile_data, mms_not_working]
    settled: "Does the conversation show any one of these: the APN settings were found correct, they were reset and the
      phone then rebooted, the phone has signal, the SIM is locked, or the user refused this step?"
    agent_tools: []
    lines: [252, 253]
  - id: line_suspension
    step: Look up the line for the number the user gave; if it is suspended over unpaid bills, request payment of each
      overdue bill in turn, confirm they are paid, resume the line, and have the user reboot and check for service. If
      its contract has ended, or the suspension cannot be lifted for another reason, leave it suspended and hand off.
    problems: [no_service, no_mobile_data, slow_mobile_data, mms_not_working]
    settled: "Does the conversation show any one of these: the user's line was found not suspended, it was resumed and the
      phone then rebooted, its suspension cannot be lifted (such as for an ended contract), the phone has signal, the
      SIM is locked, or the user refused to pay or reboot?"
    agent_tools: [get_details_by_id, get_bills_for_customer, send_payment_request, resume_line]
    lines: [106, 107, 108, 112, 114, 126, 127, 129, 256, 257, 258, 259]
  - id: mobile_data_switch
    step: Have the user check whether mobile data is switched on. If it is off, have them switch it on.
    problems: [no_mobile_data, slow_mobile_data, mms_not_working]
    settled: Does the conversation show that mobile data is on or was switched on, that a speed test got a connection, or
      that the user refused this step?
    agent_tools: []
    lines: [295, 296]
  - id: ask_if_traveling
    step: Ask whether the user is currently abroad or otherwise away from the home network.
    problems: [no_mobile_data, slow_mobile_data, mms_not_working]
    settled: Did the user say whether they are at home or traveling (abroad or away from the home network), or refuse to say
      when asked?
    agent_tools: []
    lines: [156, 299, 300]
  - id: phone_data_roaming
    step: If the user is away from the home network, have them check the phone's Data Roaming setting and switch it on if it
      is off.
    problems: [no_mobile_data, slow_mobile_data, mms_not_working]
    settled: Does the conversation show that Data Roaming on the phone itself (not just on the line) is on or was switched
      on, that the user said they are at home or not traveling, or that they refused this step?
    agent_tools: []
    lines: [277, 300]
  - id: line_roaming
    step: If the user is away from the home network, look up whether roaming is enabled on the line for the number they
      gave. If it is not, enable it free of charge.
    problems: [no_mobile_data, slow_mobile_data, mms_not_working]
    settled: Does the conversation show that the agent found roaming enabled on the line with the user's number or enabled
      it there (the phone's own setting does not count), that the user said they are at home or not traveling, or that
      they refused this step?
    agent_tools: [get_details_by_id, enable_roaming]
    lines: [156, 278, 301, 302]
  - id: data_saver
    step: Have the user check Data Saver mode. If it is on, have them switch it off.
    problems: [slow_mobile_data]
    settled: Does the conversation show that Data Saver is off or was switched off, or that the user refused this step?
    agent_tools: []
    lines: [305, 306]
  - id: vpn
    step: Have the user check the VPN status. If a VPN is connected and performs poorly, have them disconnect it.
    problems: [slow_mobile_data]
    settled: Does the conversation show that no VPN is connected, that the VPN performs well or was disconnected, or that
      the user refused this step?
    agent_tools: []
    lines: [310, 311]
  - id: data_limit
    step: Compare the data used with the plan's allowance on the line for the number the user gave. If it is used up, offer
      a larger plan or a refuel of at most 2 GB, and refuel only once the user has agreed to the amount and price.
    problems: [no_mobile_data, slow_mobile_data, mms_not_working]
    settled: "Does the conversation show any one of these: usage on the user's line was checked and found within its
      allowance, a speed test got a connection, data was refueled, or the user declined a refuel or chose a plan change
      instead?"
    agent_tools: [get_data_usage, get_details_by_id, refuel_data]
    lines: [133, 134, 135, 137, 138, 139, 315, 316, 317, 318, 319]
  - id: network_mode
    step: For slow data, have the user check the preferred network mode and set it to 4g_5g_preferred if it is 2G or 3G. For
      MMS, have them check the network type and move to a mode with 3G or newer if it is 2G.
    problems: [slow_mobile_data, mms_not_working]
    settled: Does the conversation show that the phone is on, prefers or was switched to 4G or 5G (3G is also enough for an
      MMS problem), or that the user refused this step?
    agent_tools: []
    lines: [323, 324, 353, 354]
  - id: mmsc_url
    step: Have the user look for the MMSC URL in the APN settings. If it is not set, have them reset those settings and then
      reboot the phone.
    problems: [mms_not_working]
    settled: Does the conversation show that the MMSC URL is set, that the APN settings were reset and the phone then
      rebooted, or that the user refused this step?
    agent_tools: []
    lines: [357, 358, 359, 360]
  - id: wifi_calling
    step: Have the user check Wi-Fi Calling. If it is on, have them switch it off.
    problems: [mms_not_working]
    settled: Does the conversation show that Wi-Fi Calling (not just Wi-Fi) is off or was switched off, or that the user
      refused this step?
    agent_tools: []
    lines: [363, 364]
  - id: messaging_app_permissions
    step: Have the user check that the messaging app holds both the storage and the SMS permission. Have them grant
      whichever is missing.
    problems: [mms_not_working]
    settled: Does the conversation show that the messaging app has or was granted both the storage and the SMS permission,
      or that the user refused this step?
    agent_tools: []
    lines: [367, 368]
