const TOOLS_ENDING_DELIVERED_STATUS = ['return_delivered_order_items', 'exchange_delivered_order_items'];

function violation(id, text) {
  return [{ id, text }];
}

function payingMethodIds(order) {
  return [...new Set(orderPayments(order).map((entry) => asText(entry.payment_method_id)))].filter(Boolean);
}

function checkUser(results, orderId) {
  const [userId] = identifiedUserIds(results);
  if (!userId) {
    return violation(
      'user_not_identified',
      'The user is not identified yet. Use find_user_id_by_email or find_user_id_by_name_zip first.',
    );
  }
  const ownerId = orderOwnerId(results, orderId);
  if (!ownerId || ownerId === userId) return [];
  return violation(
    'order_of_other_user',
    `This conversation serves ${userId}, but order ${orderId} belongs to someone else.`,
  );
}

function checkStatus(order, orderId) {
  if (!order) {
    return violation(
      'order_not_checked',
      `No result shows order '${orderId}'. Check the id, with its leading '#', and read it with get_order_details.`,
    );
  }
  const status = asText(order.status);
  if (status === '' || status === 'delivered') return [];
  return violation('order_not_delivered', `A return needs status 'delivered', but order ${orderId} is '${status}'.`);
}

function checkSameMessage(pending, orderId) {
  const tool = earlierPendingToolsOnOrder(pending, orderId)
    .find((name) => TOOLS_ENDING_DELIVERED_STATUS.includes(name));
  if (!tool) return [];
  return violation(
    'order_used_in_same_message',
    `An earlier ${tool} call in this message ends the delivered status of ${orderId}. ` +
      'An order takes one return or one exchange, with all its items in a single call.',
  );
}

function checkItems(order, itemIds) {
  if (itemIds.length === 0 || itemIds.includes('')) {
    return violation('items_missing', 'item_ids must list the item ids to return, but is empty or has a bad entry.');
  }
  const beyond = itemIdsBeyondOrder(order, itemIds);
  if (beyond.length === 0) return [];
  const held = objectsIn(order.items).map((item) => asText(item.item_id));
  return violation(
    'item_not_in_order',
    `The order holds ${held.join(', ')}. Not in it, or listed too often: ${beyond.join(', ')}.`,
  );
}

function ownerHasUsedMethod(results, ownerId, methodId) {
  return results
    .filter((result) => isSuccessOf(result, ORDER_TOOLS) && asText(result.json?.user_id) === ownerId)
    .flatMap((result) => objectsIn(result.json?.payment_history))
    .some((entry) => asText(entry.payment_method_id) === methodId);
}

// Returns 'original', 'gift_card', 'unverified', 'forbidden', or 'unknown' when the order's payment is unseen.
function refundMethodKind(results, order, methodId) {
  const originals = payingMethodIds(order);
  if (originals.length === 0) return 'unknown';
  if (originals.includes(methodId)) return 'original';
  const ownerId = asText(order.user_id);
  const owner = currentUser(results, ownerId);
  if (isObject(owner?.payment_methods)) {
    return findPaymentMethod(owner, methodId)?.source === 'gift_card' ? 'gift_card' : 'forbidden';
  }
  // Without the profile, the prefix of an id tells its type.
  if (!methodId.startsWith('gift_card_')) return 'forbidden';
  return ownerHasUsedMethod(results, ownerId, methodId) ? 'gift_card' : 'unverified';
}

function checkRefundMethod(order, methodId, kind) {
  if (methodId === '') {
    return violation('refund_method_missing', 'payment_method_id must name where the refund goes, but none is given.');
  }
  if (kind === 'unverified') {
    return violation(
      'gift_card_not_verified',
      `No result shows that the user holds ${methodId}. Read the profile with get_user_details first.`,
    );
  }
  if (kind !== 'forbidden') return [];
  return violation(
    'refund_method_not_allowed',
    `The refund can go to ${payingMethodIds(order).join(' or ')}, which paid for the order, ` +
      `or to a gift card in the user's profile. ${methodId} is neither.`,
  );
}

function describeItem(item) {
  const options = Object.values(asObject(item.options)).map(asText);
  return `${asText(item.name)} (${[asText(item.item_id), ...options].join(', ')})`;
}

function keptItems(order, itemIds) {
  const kept = objectsIn(order.items);
  for (const id of itemIds) {
    const position = kept.findIndex((item) => asText(item.item_id) === id);
    if (position >= 0) kept.splice(position, 1);
  }
  return kept;
}

function itemFacts(order, itemIds) {
  const returned = itemIds.map((id) => findOrderItem(order, id));
  if (returned.length === 0 || returned.includes(undefined)) return [];
  const kept = keptItems(order, itemIds);
  const total = sumMoney(returned.map((item) => item.price));
  return [
    `This call returns ${returned.length} item(s): ${returned.map(describeItem).join('; ')}.`,
    kept.length === 0
      ? 'This call returns everything in the order.'
      : `Items of this order that are left out of the return: ${kept.map(describeItem).join('; ')}.`,
    ...(total === undefined ? [] : [`The refund for this order comes to $${total.toFixed(2)}.`]),
  ];
}

function refundFacts(results, order, methodId, kind) {
  if (kind === 'gift_card') return ["The refund goes to the user's own gift card, which did not pay for this order."];
  if (kind !== 'original') return [];
  const method = findPaymentMethod(currentUser(results, order.user_id), methodId);
  const lastFour = asText(method?.last_four);
  const card = lastFour === '' ? '' : ` (${asText(method.brand)} ending in ${lastFour})`;
  return [`The refund goes to ${methodId}${card}, which originally paid for this order.`];
}

function derive(args, { results, pending }) {
  const call = asObject(args);
  const orderId = asText(call.order_id);
  const itemIds = asIdList(call.item_ids);
  const methodId = asText(call.payment_method_id);
  const order = currentOrder(results, orderId);
  const kind = refundMethodKind(results, order, methodId);
  return {
    facts: [...itemFacts(order, itemIds), ...refundFacts(results, order, methodId, kind)],
    violations: [
      ...checkUser(results, orderId),
      ...checkStatus(order, orderId),
      ...checkSameMessage(pending, orderId),
      ...checkItems(order, itemIds),
      ...checkRefundMethod(order, methodId, kind),
    ],
  };
}
