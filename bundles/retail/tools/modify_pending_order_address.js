const ADDRESS_FIELDS = ['address1', 'address2', 'city', 'state', 'country', 'zip'];

// An item change is no bar: line 110 only forecasts a lock, and the tool still accepts a new address afterwards.
// Nor is a previous address change, because line 84 can fairly be read as limiting item changes only.
const PENDING_STATUSES = ['pending', 'pending (item modified)'];

function identityViolations(results, userId, orderId) {
  if (userId === undefined) {
    return [{
      id: 'user_not_authenticated',
      text: 'No user has been identified. First use find_user_id_by_email or find_user_id_by_name_zip.',
    }];
  }
  const ownerId = orderOwnerId(results, orderId);
  if (ownerId === undefined || ownerId === userId) return [];
  return [{
    id: 'order_of_other_user',
    text: `Only orders of ${userId} may be changed in this conversation, but ${orderId} belongs to someone else.`,
  }];
}

function statusViolations(order, orderId) {
  if (order === undefined) {
    return [{
      id: 'order_not_checked',
      text: `No result shows order '${orderId}'. Check its status with get_order_details, using the exact id with '#'.`,
    }];
  }
  const status = asText(order.status);
  if (status === '' || PENDING_STATUSES.includes(status)) return [];
  return [{
    id: 'order_not_pending',
    text: `An address change needs a pending order, but order ${orderId} is '${status}'.`,
  }];
}

function earlierCallViolations(pending, orderId) {
  if (!earlierPendingToolsOnOrder(pending, orderId).includes('cancel_pending_order')) return [];
  return [{
    id: 'order_closed_by_earlier_call',
    text: `Order ${orderId} must still be pending, but cancel_pending_order, earlier in this message, cancels it.`,
  }];
}

function differingFields(address, proposed) {
  return ADDRESS_FIELDS.filter((field) => {
    return asText(address[field]).toLowerCase() !== asText(proposed[field]).toLowerCase();
  });
}

function isSameAddress(address, proposed) {
  return isObject(address) && differingFields(address, proposed).length === 0;
}

function itemFacts(order, orderId) {
  const names = objectsIn(order?.items).map((item) => asText(item.name)).filter((name) => name !== '');
  return names.length === 0 ? [] : [`Order ${orderId} contains: ${names.join(', ')}.`];
}

function changeFacts(order, proposed) {
  if (!isObject(order?.address)) return [];
  const changes = differingFields(order.address, proposed).map(
    (field) => `${field} from '${asText(order.address[field])}' to '${asText(proposed[field])}'`,
  );
  if (changes.length === 0) return ['The order already ships to the proposed address.'];
  return [`The call changes only these parts of the shipping address: ${changes.join('; ')}.`];
}

function profileFacts(user, proposed) {
  if (!isSameAddress(user?.address, proposed)) return [];
  return ['The proposed address equals the default address in the profile of the user.'];
}

function otherOrderFacts(results, orderId, proposed) {
  const seenIds = results
    .filter((result) => isSuccessOf(result, ORDER_TOOLS))
    .map((result) => asText(result.json?.order_id));
  const matches = [...new Set(seenIds)].filter(
    (id) => id !== orderId && isSameAddress(currentOrder(results, id)?.address, proposed),
  );
  if (matches.length === 0) return [];
  return [`The proposed address equals the shipping address of these other orders: ${matches.join(', ')}.`];
}

function derive(args, { results, pending }) {
  const proposed = asObject(args);
  const orderId = asText(proposed.order_id);
  const order = currentOrder(results, orderId);
  const [userId] = identifiedUserIds(results);
  return {
    facts: [
      ...itemFacts(order, orderId),
      ...changeFacts(order, proposed),
      ...profileFacts(currentUser(results, userId), proposed),
      ...otherOrderFacts(results, orderId, proposed),
    ],
    violations: [
      ...identityViolations(results, userId, orderId),
      ...statusViolations(order, orderId),
      ...earlierCallViolations(pending, orderId),
    ],
  };
}
