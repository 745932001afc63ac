const ADDRESS_FIELDS = ['address1', 'address2', 'city', 'state', 'country', 'zip'];

function identityViolations(results, userId) {
  // A later look-up of someone else does not change whom the conversation serves (line 14).
  const [authenticatedId] = identifiedUserIds(results);
  if (authenticatedId === undefined) {
    return [{
      id: 'user_not_authenticated',
      text: `No look-up has identified the user. Call ${USER_LOOKUP_TOOLS.join(' or ')} ` +
        'with details that the user gives. A user id alone is not enough.',
    }];
  }
  if (userId === authenticatedId) return [];
  return [{
    id: 'not_the_authenticated_user',
    text: `Only the profile of the authenticated user, ${authenticatedId}, may be changed in this conversation, ` +
      `but the call names ${userId || 'no usable user id'}.`,
  }];
}

function differingFields(address, proposed) {
  return ADDRESS_FIELDS.filter(
    (field) => asText(address[field]).toLowerCase() !== asText(proposed[field]).toLowerCase(),
  );
}

function changeFacts(results, proposed) {
  const address = currentUser(results, proposed.user_id)?.address;
  if (!isObject(address)) return [];
  const changes = differingFields(address, proposed).map(
    (field) => `${field} from '${asText(address[field])}' to '${asText(proposed[field])}'`,
  );
  if (changes.length === 0) return ['The proposed address is the same as the current default address.'];
  return [`In the default address, the call changes only: ${changes.join(', ')}.`];
}

function matchingOrderFacts(results, proposed) {
  const orderIds = results
    .filter((result) => isSuccessOf(result, ORDER_TOOLS) && isObject(result.json?.address))
    .filter((result) => differingFields(result.json.address, proposed).length === 0)
    .map((result) => asText(result.json.order_id));
  if (orderIds.length === 0) return [];
  return [`The proposed address matches a shipping address shown for: ${[...new Set(orderIds)].join(', ')}.`];
}

function derive(args, { results }) {
  const proposed = asObject(args);
  return {
    facts: [...changeFacts(results, proposed), ...matchingOrderFacts(results, proposed)],
    violations: identityViolations(results, asText(proposed.user_id)),
  };
}
