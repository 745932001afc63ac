export const SURVEY = `# Your task: survey the policy and the tools

- \`tools\`: a role for every tool, with a short reason.
  - \`read\`: it only looks up or calculates. The gate never checks it, so when in doubt a tool is not a read.
  - \`write\`: it changes a record, moves money, sends something or has any other effect.
  - \`handoff\`: it passes the conversation to a person.
- \`give_up\`: 8 to 20 short lower-case phrases, in the policy's language, of which at least one is likely to occur when this
  agent tells a user that it cannot help or sends them elsewhere. They are matched as plain text, and a match only
  prompts a closer look, so prefer short stems to whole sentences.
- \`now\`: the current time if the policy states one, in ISO 8601 with its offset. Otherwise null.
- \`time_zone\`: the IANA zone of the times in the records, if the policy names one. Otherwise null. Take an abbreviation
  literally, as a fixed offset: CET is "Etc/GMT-1", and PST is "Etc/GMT+8".
- \`background\`: the numbers of the lines that ask nothing of the agent: introductions, labels, and descriptions of
  records, tools or what happens by itself. All other lines are reported to compliance staff as rules, enforced or not,
  so leave out any line that requires, forbids or limits something. Markdown headings need not be listed.
- \`sort\`: the model that later reads the conversation cannot compare numbers, so lists of options to choose from are
  sorted for it, lowest first. For each tool whose result holds such a list (or a map of options), give \`list\`, the dotted
  path to it (null if the result is itself the list), and \`by\`, the dotted path within an option to the number that users
  compare. An option that is itself a list goes by the sum over its parts. Give none for a list whose order has a
  meaning, nor where you have not been shown the result's fields.`;
